#include "policy/schema/lint.h"

#include "base/system/path.h"
#include "base/text/suggestion.h"
#include "base/text/text.h"
#include "policy/rules/pattern.h"
#include "policy/schema/mistakes.h"

enum { LONGEST_ID = 80 };

#define FILE_TOOLS "Read Write Edit MultiEdit NotebookEdit Glob Grep"
#define KNOWN_TOOLS "Bash WebFetch WebSearch Agent Skill " FILE_TOOLS

/* Every field that a tool has on some host. An `Edit` answers for its `new_string` as `content`. */
static const struct {
    const char *tool;
    const char *fields;
} tool_fields[] = {
    {"Bash",
     "command description timeout run_in_background dangerouslyDisableSandbox dir_path "
     "is_background workdir working_directory timeout_ms yield_time_ms max_output_tokens shell "
     "login tty sandbox_permissions justification prefix_rule mode initial_wait shellId detach"},
    {"Read", "file_path offset limit pages start_line end_line view_range paths include exclude"},
    {"Write", "file_path content patch"},
    {"Edit", "file_path content old_string new_string replace_all patch instruction allow_multiple "
             "expected_replacements"},
    {"MultiEdit", "file_path edits"},
    {"NotebookEdit", "notebook_path new_source cell_id cell_type edit_mode"},
    {"Glob", "pattern path case_sensitive"},
    {"Grep", "pattern path paths glob type include include_pattern output_mode multiline "
             "head_limit offset context -A -B -C -i -n"},
    {"WebFetch", "url prompt raw max_length start_index"},
    {"WebSearch", "query allowed_domains blocked_domains"},
    {"Agent", "prompt description subagent_type model name mode resume run_in_background isolation "
              "team_name task_name"},
    {"Skill", "skill args"}};

bool rule_has_any(Json rule, const char *keys)
{
    for (JsonCursor at = json_each(rule); json_next(&at);)
        if (str_in(json_raw_string(at.key), keys))
            return true;
    return false;
}

static Str remark_on(const Document *document, const YamlNode *rule, const char *key,
                     const char *message)
{
    const YamlNode *member = node_get(rule, key);
    Str path = arena_format(document->arena, "rules%s%s", member ? "." : "", member ? key : "");
    return document_remark(document, member ? member : rule, path, message);
}

static bool refuse(const Document *document, const YamlNode *rule, const char *key,
                   const char *message, Error *error)
{
    return fail(error, "%s", remark_on(document, rule, key, message).ptr);
}

static void warn(Document *document, const YamlNode *rule, const char *key, const char *why)
{
    Str message = arena_format(document->arena, "may never fire: %s", why);
    str_list_add(document->arena, &document->warnings, remark_on(document, rule, key, message.ptr));
}

static bool lint_id(const Document *document, const YamlNode *node, Json rule, Map *ids,
                    Error *error)
{
    Str id = json_get_string(document->arena, rule, "id");
    bool plain = id.len > 0 && id.len <= LONGEST_ID;
    for (size_t i = 0; i < id.len; i++)
        plain = plain && (is_alnum(id.ptr[i]) || str_has_char(STR("._-/:"), id.ptr[i]));
    if (!plain)
        return refuse(document, node, "id", "use 1 to 80 letters, digits and . _ - / :", error);
    MapEntry *first = map_put(ids, id);
    if (first->number)
        return refuse(document, node, "id",
                      arena_format(document->arena, "\"%.*s\" is already used on line %d",
                                   STR_ARG(id), (int)first->number)
                          .ptr,
                      error);
    first->number = node->line;
    return true;
}

static Str intended_tool(Str name)
{
    if (str_in(name, KNOWN_TOOLS))
        return STR("");
    if (str_in(name, "shell exec_command run_shell_command"))
        return STR("Bash");
    if (str_in(name, "apply_patch write_file"))
        return STR("Write|Edit");
    if (str_eat(&name, STR("mcp__")))
        return str_contains(name, STR("__")) ? STR("") : STR("mcp__SERVER__.*");
    Suggestion suggestion = {.typed = name};
    for (Str rest = STR(KNOWN_TOOLS), tool; str_next(&rest, ' ', &tool);)
        suggestion_offer(&suggestion, tool);
    return suggestion.distance <= 1 ? suggestion.best : STR("");
}

static bool lint_tool(Document *document, const YamlNode *node, Json rule, Error *error)
{
    Arena *arena = document->arena;
    Str names = json_get_string(arena, rule, "tool"), meant = {0};
    if (!pattern_is_names(names))
        return true;
    bool may_run_commands = false;
    for (Str name; str_next(&names, '|', &name);) {
        Str intended = intended_tool(name);
        meant = intended.len ? intended : meant;
        may_run_commands |= str_is(name, "Bash") || !(intended.len || str_in(name, KNOWN_TOOLS));
    }
    Str hint =
        meant.len ? arena_format(arena, "; did you mean \"%.*s\"?", STR_ARG(meant)) : STR("");
    if (!may_run_commands && rule_has_any(rule, RULE_COMMAND_KEYS))
        return refuse(
            document, node, "tool",
            arena_format(arena, "could never fire: this tool runs no commands%s", hint.ptr).ptr,
            error);
    /* An application's own tool may have any name. */
    if (meant.len)
        warn(document, node, "tool", arena_format(arena, "no host has this tool%s", hint.ptr).ptr);
    return true;
}

static bool lint_conditions(const Document *document, const YamlNode *node, Json rule, Error *error)
{
    if (!rule_has_any(rule, "tool operation agent host cwd input traits without " RULE_COMMAND_KEYS
                            " " RULE_PATH_KEYS))
        return refuse(document, node, "",
                      "the rule has no condition; give it a tool, command, path or input", error);
    for (JsonCursor at = json_each(rule); json_next(&at);) {
        Str key = arena_copy(document->arena, json_raw_string(at.key));
        if (str_in(key, "path cwd") &&
            mistake_starts_relative(json_string(document->arena, at.value)))
            return refuse(document, node, key.ptr,
                          "could never fire: paths are absolute, so write / in place of ^", error);
        if (str_in(key, "program operation access place input") && json_count(at.value) == 0)
            return refuse(document, node, key.ptr, "could never fire: it is empty", error);
    }
    for (JsonCursor has = json_each(json_get(rule, "traits")); json_next(&has);)
        for (JsonCursor lacks = json_each(json_get(rule, "without")); json_next(&lacks);)
            if (str_eq(json_source(has.value), json_source(lacks.value)))
                return refuse(document, node, "without",
                              "could never fire: it names one of the rule's own traits", error);
    for (JsonCursor at = json_each(json_get(rule, "program")); json_next(&at);)
        if (str_has_char(json_source(at.value), '/') || str_has_char(json_source(at.value), ' ') ||
            str_has_char(json_source(at.value), '|'))
            return refuse(document, node, "program",
                          "could never fire: list bare names, as in [git, hub]", error);
    return true;
}

static void warn_of_patterns(Document *document, const YamlNode *node, Json rule)
{
    Arena *arena = document->arena;
    const char *mistake = mistake_in_command(json_get_string(arena, rule, "command"));
    if (mistake)
        warn(document, node, "command", mistake);
    mistake = mistake_in_path(json_get_string(arena, rule, "path"));
    if (mistake)
        warn(document, node, "path", mistake);
    if (str_has_char(json_source(json_get(rule, "program")), '*'))
        warn(document, node, "program", "these are plain names; for a pattern, use `command`");
}

static void warn_of_field(Document *document, const YamlNode *node, const char *tool,
                          const char *fields, Str field)
{
    Suggestion suggestion = {.typed = field};
    for (Str rest = str_from(fields), known; str_next(&rest, ' ', &known);)
        suggestion_offer(&suggestion, known);
    if (str_in(field, "new_string new_source") && str_in(STR("content"), fields))
        suggestion.best = STR("content");
    else if (str_is(field, "path") && str_in(STR("file_path"), fields))
        suggestion.best = STR("file_path");
    Buf why = buf_new(document->arena);
    buf_format(&why, "%s has no field \"%.*s\"", tool,
               STR_ARG(text_line(document->arena, field, LONGEST_ID)));
    if (suggestion.best.len)
        buf_format(&why, "; did you mean \"%.*s\"?", STR_ARG(suggestion.best));
    warn(document, node, "input", buf_str(&why).ptr);
}

/* Only the hosts' own tools have fields that we know. The other edit tools amount to an `Edit`. */
static void warn_of_fields(Document *document, const YamlNode *node, Json rule)
{
    Arena *arena = document->arena;
    StrList tools = {0};
    Str names = json_get_string(arena, rule, "tool");
    for (Str rest = names, name; pattern_is_names(names) && str_next(&rest, '|', &name);)
        str_list_add(arena, &tools, name);
    for (size_t i = 0; i < COUNT_OF(tool_fields); i++) {
        Str tool = str_from(tool_fields[i].tool);
        if (!str_list_has(&tools, tool) ||
            (str_in(tool, "MultiEdit NotebookEdit") && str_list_has(&tools, STR("Edit"))))
            continue;
        for (JsonCursor at = json_each(json_get(rule, "input")); json_next(&at);) {
            Str field = json_string(arena, at.key);
            field = str_take(field, str_find_char(field, '.'));
            if (!str_is(field, "*") && !str_in(field, tool_fields[i].fields))
                warn_of_field(document, node, tool.ptr, tool_fields[i].fields, field);
        }
    }
}

bool lint_rule(Document *document, const YamlNode *node, Json rule, Map *ids, Error *error)
{
    warn_of_patterns(document, node, rule);
    warn_of_fields(document, node, rule);
    return lint_id(document, node, rule, ids, error) &&
           lint_conditions(document, node, rule, error) && lint_tool(document, node, rule, error);
}

bool lint_settings(Document *document, Error *error)
{
    Json home = json_get(document->json, "home");
    Str folder = json_raw_string(home);
    if (!json_exists(home) || path_is_absolute(folder) || str_starts(folder, STR("~/")))
        return true;
    return fail(error, "%s",
                document_remark(document, node_get(&document->tree, "home"), STR("home"),
                                "must start with / or ~/")
                    .ptr);
}
