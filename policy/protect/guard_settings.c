/* Changes to the hosts' settings: does one take our hooks away? */
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/settings.h"
#include "policy/load/packs.h"
#include "policy/protect/guards.h"
#include "policy/protect/protect.h"

enum { SETTINGS_LIMIT = 16 << 20 };

static Str read_or_empty(Arena *arena, Str file)
{
    Str text = STR("");
    file_read(arena, arena_cstr(arena, file), SETTINGS_LIMIT, &text, NULL);
    return text;
}

static Str replaced(Arena *arena, Str text, Str old, Str with)
{
    Buf out = buf_new(arena);
    for (size_t at; out.len < SETTINGS_LIMIT && (at = str_find(text, old)) != STR_NOT_FOUND;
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
        (str_contains(call, STR("disableAllHooks")) && str_contains(call, STR("rue"))))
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
    if (!weakens(matcher, effect, world->live ? read_or_empty(matcher->arena, file) : STR("")))
        return GUARD_SETTINGS;
    world_affirm(world, STR("unhooks"), file);
    return GUARD_HOOKS_OFF;
}

static Str note_path(Arena *arena, Str state, Str file)
{
    DigestHex name = sha256_hex(path_real(arena, file));
    return arena_format(arena, "%.*s/settings-seen/%.32s", STR_ARG(state), name.text);
}

/* Only the members that bear on our hooks, since others hold secrets. */
static Json hooks_part(Arena *arena, Json settings)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    for (JsonCursor at = json_each(settings); json_next(&at);) {
        Str member = str_between(at.key.ptr, at.value.ptr + at.value.len);
        if (!settings_hold_hooks(member) && !settings_disable_hooks(member))
            continue;
        json_put_key(&out, json_string(arena, at.key));
        json_put_value(&out, NULL, json_is(at.key, "env") ? hooks_part(arena, at.value) : at.value);
    }
    json_close_object(&out);
    return json_written(&out);
}

void protect_note_settings(Arena *arena, Str state, Str file)
{
    Str plain, text = read_or_empty(arena, file);
    Json settings;
    if (state.len == 0 || !settings_parse(arena, text, &plain, &settings, NULL))
        return;
    Str part = json_source(hooks_part(arena, settings)), note = note_path(arena, state, file);
    Str known = read_or_empty(arena, note);
    if (!str_eq(part, known.len ? known : STR("{}")) &&
        folder_make(arena_cstr(arena, path_parent(note)), 0700, NULL))
        file_replace(note.ptr, part, 0600, SYNC_NONE, NULL);
}

void protect_note_session(Arena *arena, Str state, Str project)
{
    Str moved = environment("CLAUDE_CONFIG_DIR");
    Str user = moved.len ? moved : path_join(arena, place_user_home(arena), STR(".claude"));
    protect_note_settings(arena, state, path_join(arena, user, STR("settings.json")));
    protect_note_settings(arena, state, path_join(arena, project, STR(".claude/settings.json")));
    protect_note_settings(arena, state,
                          path_join(arena, project, STR(".claude/settings.local.json")));
}

void protect_judge_settings(const Policy *policy, World *world, Str file, Ruling *ruling)
{
    Arena *arena = world->arena;
    if (file.len == 0 || policy_pack_is_off(policy, STR(SELF_PROTECTION)))
        return;
    file = path_resolve(arena, world->cwd, file);
    Str before = read_or_empty(arena, note_path(arena, policy->state, file));
    if (!settings_change_weakens(arena, before.len ? before : STR("{}"),
                                 read_or_empty(arena, file)))
        return;
    Finding finding = guard_finding(GUARD_HOOKS_OFF);
    finding.subject = file;
    ruling_add(arena, ruling, finding);
}
