#include "cli/gate/exceptions.h"

#include "base/json/json_write.h"
#include "base/system/clock.h"
#include "policy/load/layers.h"
#include "policy/rules/pattern.h"
#include "policy/rules/rules.h"
#include "policy/schema/value.h"
#include "policy/schema/yaml.h"

enum { MOST_EXCEPTIONS_A_RULE = 16 };

Str exception_term(Arena *arena, const char *key, Str value)
{
    Buf json = buf_new(arena);
    json_put_str(&json, NULL, value);
    Str yaml = value_text(arena, &(Key){.type = KEY_TEXT}, json_written(&json));
    return arena_format(arena, ", %s: %.*s", key, STR_ARG(yaml));
}

/* The narrowest exception that would let this finding through; empty if the user can make none. */
static Str exception_for(const Policy *policy, const Subject *subject, const Finding *finding,
                         Str terms)
{
    Arena *arena = subject->world->arena;
    if (finding->action < DECISION_HOLD || finding->always ||
        str_is(finding->rule, "policy.invalid") || str_starts(finding->rule, STR("claims.")) ||
        (finding->layer == LAYER_BUILT_IN && policy_locks(policy, "packs")))
        return STR("");
    const char *key = finding->subject.len ? "path" : "tool";
    for (size_t i = 0; i < subject->effects.commands.count; i++)
        key = str_eq(subject->effects.commands.items[i].text, finding->subject) ? "command" : key;
    Str text = pattern_escape(arena, finding->subject.len ? finding->subject : subject->call->tool);
    return arena_format(arena, "{rule: %.*s%s%.*s}", STR_ARG(finding->rule),
                        exception_term(arena, key, arena_format(arena, "^%s$", text.ptr)).ptr,
                        STR_ARG(terms));
}

/* The call without the path or command that reads `text`. Paths name their command by position,
 * so a command is blanked and not taken out. */
static Subject without(const Subject *subject, Str text)
{
    Arena *arena = subject->world->arena;
    const Effects *all = &subject->effects;
    Subject rest = *subject;
    rest.effects = (Effects){0};
    for (size_t i = 0; i < all->commands.count; i++) {
        Command command = all->commands.items[i];
        if (str_eq(command.text, text))
            command = (Command){.words = command.words};
        *LIST_PUSH(arena, &rest.effects.commands) = command;
    }
    for (size_t i = 0; i < all->paths.count; i++)
        if (!str_eq(all->paths.items[i].path, text))
            *LIST_PUSH(arena, &rest.effects.paths) = all->paths.items[i];
    return rest;
}

/* Moves `finding` on to its rule's next hit in `rest`; false if there is none. */
static bool next_hit(const Policy *policy, Subject *rest, Finding *finding)
{
    Ruling ruling = {0};
    Error error;
    *rest = without(rest, finding->subject);
    if (!rules_judge(policy, rest, clock_now_ms(), &ruling, &error))
        return false;
    for (size_t i = 0; i < ruling.findings.count; i++) {
        const Finding *next = &ruling.findings.items[i];
        if (str_eq(next->rule, finding->rule) && next->layer == finding->layer &&
            next->subject.len && !str_eq(next->subject, finding->subject)) {
            *finding = *next;
            return true;
        }
    }
    return false;
}

/* A finding names its rule's first hit, and an exception covers only one. */
bool exceptions_suggest(const Policy *policy, Subject subject, Finding finding, Str terms,
                        StrList *list)
{
    size_t added = 0;
    do {
        Str exception = exception_for(policy, &subject, &finding, terms);
        if (exception.len == 0)
            return false;
        str_list_add(subject.world->arena, list, exception);
    } while (++added < MOST_EXCEPTIONS_A_RULE && next_hit(policy, &subject, &finding));
    return true;
}

/* Where line `number` starts. */
static size_t line_offset(Str text, int number)
{
    Str rest = text, line;
    while (--number > 0 && str_next(&rest, '\n', &line))
        continue;
    return text.len - rest.len;
}

/* Where the first character is that is no space, comment or document marker. */
static size_t content_offset(Str text, size_t from)
{
    Str rest = str_skip(text, from), line;
    for (;;) {
        if (rest.len && is_space(rest.ptr[0]))
            rest = str_skip(rest, 1);
        else if (str_starts(rest, STR("#")))
            str_next(&rest, '\n', &line);
        else if (!str_eat(&rest, STR("---")))
            return text.len - rest.len;
    }
}

/* The spaces that start the line which holds `offset`. */
static Str indent_at(Str text, size_t offset)
{
    Str line = str_skip(text, str_find_last_char(str_take(text, offset), '\n') + 1);
    return str_between(line.ptr, str_trim(line).ptr);
}

/* `removed` bytes at `at` give way to `before`, then each item between `lead` and `trail`, and
 * then `after`. */
typedef struct {
    size_t at, removed;
    Str before, lead, trail, after;
} Splice;

static Splice splice_new_list(Arena *arena, Str text, const YamlNode *root, Str newline)
{
    size_t start = content_offset(text, 0);
    if (str_starts(str_skip(text, start), STR("{")))
        return (Splice){start + 1, 0, STR("except: ["), STR(""), STR(", "), STR("], ")};
    Str indent = root->children.count ? indent_at(text, start) : STR("");
    bool ends_line = text.len == 0 || str_ends(text, STR("\n"));
    Str heading =
        arena_format(arena, "%s%s%s%.*sexcept:%s", ends_line ? "" : newline.ptr,
                     root->children.count ? "" : "version: 1",
                     root->children.count ? "" : newline.ptr, STR_ARG(indent), newline.ptr);
    return (Splice){text.len, 0,      heading, arena_format(arena, "%.*s  - ", STR_ARG(indent)),
                    newline,  STR("")};
}

static bool splice_into(Arena *arena, Str text, const YamlNode *list, Str newline, Splice *splice)
{
    size_t key = line_offset(text, list->line);
    key += str_find(str_skip(text, key), STR("except"));
    size_t colon = key + str_find_char(str_skip(text, key), ':');
    size_t value = content_offset(text, colon + 1);
    Str indent = indent_at(text, value);
    if (list->kind == YAML_NODE_EMPTY)
        *splice = (Splice){list->text.len ? value : colon + 1,
                           list->text.len,
                           STR(" ["),
                           STR(""),
                           STR(", "),
                           STR("]")};
    else if (str_starts(str_skip(text, value), STR("[")))
        *splice = (Splice){value + 1, 0, STR(""), STR(""), STR(", "), STR("")};
    else /* Ahead of the first item, and of any comment about that. */
        *splice = (Splice){line_offset(text, list->line + 1),
                           0,
                           STR(""),
                           arena_format(arena, "%.*s- ", STR_ARG(indent)),
                           newline,
                           STR("")};
    return list->kind == YAML_NODE_EMPTY || list->kind == YAML_NODE_LIST;
}

bool exceptions_insert(Arena *arena, Str file, Str *text, const StrList *exceptions, Error *error)
{
    YamlNode root;
    if (!yaml_read(arena, file, *text, &root, error))
        return false;
    Str plain = str_without_bom(*text);
    Str newline = str_contains(plain, STR("\r\n")) ? STR("\r\n") : STR("\n");
    const YamlNode *list = node_get(&root, "except");
    Splice splice = splice_new_list(arena, plain, &root, newline);
    if (list && !splice_into(arena, plain, list, newline, &splice))
        return fail(error, "%.*s:%d: `except` is not a list; make it one first", STR_ARG(file),
                    list->line);
    size_t at = text->len - plain.len + splice.at;
    Buf out = buf_new(arena);
    buf_add(&out, str_take(*text, at));
    buf_add(&out, splice.before);
    for (size_t i = 0; i < exceptions->count; i++) {
        buf_add(&out, splice.lead);
        buf_add(&out, exceptions->items[i]);
        buf_add(&out, splice.trail);
    }
    buf_add(&out, splice.after);
    buf_add(&out, str_skip(*text, at + splice.removed));
    *text = buf_str(&out);
    return true;
}
