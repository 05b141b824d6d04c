/* A call that changes a host's settings: would it take our hooks away, or otherwise matter? */
#include "base/system/file.h"
#include "base/system/path.h"
#include "hosts/settings.h"
#include "policy/protect/guards.h"
#include "policy/protect/settings_change.h"

/* Over what `install` takes, since a host would still read such a file. */
enum { LARGEST_JUDGED = 4 * SETTINGS_LIMIT };

Str guard_read_settings(Arena *arena, Str file)
{
    Str text = STR("");
    file_read(arena, arena_cstr(arena, file), LARGEST_JUDGED, &text, NULL);
    return text;
}

static Str replaced(Arena *arena, Str text, Str old, Str with)
{
    Buf out = buf_new(arena);
    for (size_t at; out.len < LARGEST_JUDGED && (at = str_find(text, old)) != STR_NOT_FOUND;
         text = str_skip(text, at + old.len)) {
        buf_add(&out, str_take(text, at));
        buf_add(&out, with);
    }
    buf_add(&out, text);
    return buf_str(&out);
}

static Guard gravest(Guard a, Guard b)
{
    return a > b ? a : b;
}

static Guard guard_for_change(Arena *arena, Str before, Str after)
{
    if (settings_change_weakens(arena, before, after))
        return GUARD_HOOKS_OFF;
    return settings_change_matters(arena, before, after) ? GUARD_SETTINGS : GUARD_NONE;
}

/* The host's own tools spell out each change. An MCP tool does so only if it writes the whole. */
static ToolFiles changes_to(const Matcher *matcher, Str written)
{
    const Subject *subject = matcher->subject;
    ToolFiles changes = {0};
    for (size_t i = 0; i < subject->files.count; i++)
        if (str_eq(subject->files.items[i].path, written) &&
            subject->files.items[i].use == FILE_WRITE)
            *LIST_PUSH(matcher->arena, &changes) = subject->files.items[i];
    for (size_t i = 0; i < subject->mcp.paths.count; i++) {
        const McpPath *path = &subject->mcp.paths.items[i];
        if (str_eq(path->path, written) && json_kind(path->content) == JSON_STRING)
            *LIST_PUSH(matcher->arena, &changes) =
                (ToolFile){.whole = true, .new_text = json_string(matcher->arena, path->content)};
    }
    return changes;
}

static Guard guard_for_tool(const Matcher *matcher, const PathEffect *effect, Str before)
{
    Arena *arena = matcher->arena;
    ToolFiles changes = changes_to(matcher, effect->written);
    Guard guard = changes.count ? GUARD_NONE : GUARD_SETTINGS;
    Str after = before;
    for (size_t i = 0; i < changes.count; i++) {
        const ToolFile *change = &changes.items[i];
        bool is_found = change->old_text.len && str_contains(after, change->old_text);
        if (change->whole)
            after = change->new_text;
        else if (is_found)
            after = replaced(arena, after, change->old_text, change->new_text);
        else
            guard = gravest(guard, guard_for_change(arena, change->old_text, change->new_text));
        /* Where in the file the new text will go is not known. */
        if (!change->whole && !is_found && (before.len || !change->new_text.len))
            guard = gravest(guard, GUARD_SETTINGS);
    }
    return gravest(guard, guard_for_change(arena, before, after));
}

/* In JSON, TOML, jq or Python. */
static bool says_true(Str text)
{
    return str_contains(text, STR("true")) || str_contains(text, STR("True"));
}

/* The usual ways to drop the member in jq, Python and JavaScript, or to put the old file back. */
static bool drops_hooks(Arena *arena, Str call)
{
    call = replaced(arena, replaced(arena, call, STR(" "), STR("")), STR("\""), STR(""));
    for (Str rest = STR("del(.hooks .hooks={} .hooks=null [hooks]={} pop(hooks .hooktally-backup"),
             phrase;
         str_next(&rest, ' ', &phrase);)
        if (str_contains(call, phrase))
            return true;
    return false;
}

/* What a command will write is not known, so this goes by what it spells out. */
static bool command_weakens(const Matcher *matcher, const PathEffect *effect, Str before)
{
    Str call = matcher->subject->command;
    const Command *command = &matcher->subject->effects.commands.items[effect->command];
    Str unescaped = replaced(matcher->arena, replaced(matcher->arena, call, STR("\\\""), STR("\"")),
                             STR("'"), STR(" "));
    unescaped = replaced(matcher->arena, unescaped, STR("\\n"), STR("\n"));
    if (settings_disable_hooks(unescaped) || (settings_mention_switch(call) && says_true(call)))
        return true;
    if (!settings_hold_hooks(before) || effect->traits & (TRAIT_APPEND | TRAIT_METADATA) ||
        effect->access == ACCESS_READ)
        return false;
    bool spelled_out = command->program.len == 0 ||
                       str_in(command->program, "echo printf : true truncate") ||
                       (str_in(command->program, "cat tee") && str_contains(call, STR("<<"))) ||
                       str_contains(command->text, STR(" /dev/null"));
    if (spelled_out)
        return !settings_hold_hooks(unescaped);
    return drops_hooks(matcher->arena, unescaped) ||
           (str_in(command->program, "sed perl") &&
            (str_contains(command->text, STR("/hooktally")) ||
             str_contains(command->text, STR("ToolUse"))));
}

/* A file that is about hooks or plugins, or is code, has no harmless part. */
static bool has_other_settings(Str file)
{
    Str folder = path_name(path_parent(file)), name = path_name(file);
    return str_ends_in(name, ".json .toml") && !str_in(folder, "hooks plugins") &&
           !str_contains(name, STR("hook"));
}

static Guard judge_change(const Matcher *matcher, const PathEffect *effect, Str file, Str before)
{
    if (effect->access & ACCESS_DELETE)
        return settings_hold_hooks(before) ? GUARD_HOOKS_OFF : GUARD_SETTINGS;
    if (effect->command >= 0)
        return command_weakens(matcher, effect, before) ? GUARD_HOOKS_OFF : GUARD_SETTINGS;
    return gravest(guard_for_tool(matcher, effect, before),
                   has_other_settings(file) ? GUARD_NONE : GUARD_SETTINGS);
}

/* The file's text may hold secrets, so the World keeps only what followed from it. A call that has
 * none of these facts, as an imported one, is judged by its own text. */
Guard guard_for_settings(const Matcher *matcher, const PathEffect *effect, Str file)
{
    static const struct {
        const char *fact;
        Guard guard;
    } outcomes[] = {
        {"unhooks", GUARD_HOOKS_OFF}, {"alters", GUARD_SETTINGS}, {"spares", GUARD_NONE}};
    World *world = matcher->subject->world;
    Str before = world->live ? guard_read_settings(matcher->arena, file) : STR("");
    Guard guard = judge_change(matcher, effect, file, before);
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        if (outcomes[i].guard == guard)
            world_affirm(world, str_from(outcomes[i].fact), file);
        if (world_affirms(world, str_from(outcomes[i].fact), file))
            return outcomes[i].guard;
    }
    return guard;
}
