/* A change to a host's settings that is already on the disk: did it take our hooks away? */
#include "base/system/file.h"
#include "base/system/path.h"
#include "hosts/settings.h"
#include "policy/load/packs.h"
#include "policy/protect/guards.h"
#include "policy/protect/protect.h"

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
    Str plain, text = guard_read_settings(arena, file);
    Json settings;
    if (state.len == 0 || !settings_parse(arena, text, &plain, &settings, NULL))
        return;
    Str part = json_source(hooks_part(arena, settings)), note = note_path(arena, state, file);
    Str known = guard_read_settings(arena, note);
    if (!str_eq(part, known.len ? known : STR("{}")) &&
        folder_make(arena_cstr(arena, path_parent(note)), 0700, NULL))
        file_replace(note.ptr, part, 0600, SYNC_NONE, NULL);
}

void protect_note_session(Arena *arena, Host host, Str state, Str project)
{
    for (Scope scope = SCOPE_USER; scope < SCOPE_MANAGED; scope++)
        protect_note_settings(arena, state, settings_file(arena, host, scope, project));
}

void protect_judge_settings(const Policy *policy, World *world, Str file, Ruling *ruling)
{
    Arena *arena = world->arena;
    if (file.len == 0 || policy_pack_is_off(policy, STR(SELF_PROTECTION)))
        return;
    file = path_resolve(arena, world->cwd, file);
    Str before = guard_read_settings(arena, note_path(arena, policy->state, file));
    if (!settings_change_weakens(arena, before.len ? before : STR("{}"),
                                 guard_read_settings(arena, file)))
        return;
    Finding finding = guard_finding(GUARD_HOOKS_OFF);
    finding.subject = file;
    ruling_add(arena, ruling, finding);
}
