/* A call that changes a host's settings: would it take our hooks away? */
#include "base/system/file.h"
#include "hosts/settings.h"
#include "policy/protect/guards.h"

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

static bool tool_weakens(const Matcher *matcher, const PathEffect *effect, Str before)
{
    Arena *arena = matcher->arena;
    const ToolFiles *files = &matcher->subject->files;
    Str after = before;
    for (const ToolFile *file = files->items; file < files->items + files->count; file++) {
        if (!str_eq(file->path, effect->written) || file->use != FILE_WRITE)
            continue;
        if (file->whole)
            after = file->new_text;
        else if (file->old_text.len && str_contains(after, file->old_text))
            after = replaced(arena, after, file->old_text, file->new_text);
        else if (settings_change_weakens(arena, file->old_text, file->new_text))
            return true;
    }
    return settings_change_weakens(arena, before, after);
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
    if (settings_disable_hooks(unescaped) ||
        (settings_mention_switch(call) && str_contains(call, STR("rue"))))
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

static bool weakens(const Matcher *matcher, const PathEffect *effect, Str before)
{
    if (effect->access & ACCESS_DELETE)
        return settings_hold_hooks(before);
    return effect->command < 0 ? tool_weakens(matcher, effect, before)
                               : command_weakens(matcher, effect, before);
}

/* The file's text may hold secrets, so the World keeps only what followed from it. */
Guard guard_for_settings(const Matcher *matcher, const PathEffect *effect, Str file)
{
    World *world = matcher->subject->world;
    if (world_affirms(world, STR("unhooks"), file))
        return GUARD_HOOKS_OFF;
    if (!weakens(matcher, effect,
                 world->live ? guard_read_settings(matcher->arena, file) : STR("")))
        return GUARD_SETTINGS;
    world_affirm(world, STR("unhooks"), file);
    return GUARD_HOOKS_OFF;
}
