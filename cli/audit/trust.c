#include "cli/audit/trust.h"

#include "audit/sign/checkpoint.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "cli/terminal/words.h"
#include "cli/verb.h"
#include "ledger/anchored.h"

static Str path_setting(Arena *arena, const Policy *policy, const char *key)
{
    return anchor_place(arena, json_string(arena, policy_setting(policy, key)));
}

Str trust_roster_path(Arena *arena, const Policy *policy)
{
    Str named = path_setting(arena, policy, "audit.roster");
    Str managed = path_join(arena, place_managed(), STR("roster"));
    return named.len || !file_exists(managed.ptr) ? named : managed;
}

bool trust_authorities(Arena *arena, const Policy *policy, StrList files, Authorities **authorities,
                       Error *error)
{
    bool by_default = files.count == 0;
    Str named = path_setting(arena, policy, "audit.tsa_ca");
    if (by_default && named.len)
        str_list_add(arena, &files, named);
    return authorities_load(&files, by_default, authorities, error);
}

bool trust_mark_unlisted(Arena *arena, const Policy *policy, const Source *source, Error *error)
{
    Str path = trust_roster_path(arena, policy);
    Roster roster = roster_new(arena);
    Map machines = map_new(arena);
    for (size_t i = 0; path.len && i < source->archives.count; i++) {
        Archive *archive = source->archives.items[i];
        if (!archive_is_bundle(archive))
            continue;
        if (roster.keys.count == 0 && !roster_add_file(&roster, path.ptr, error))
            return false;
        archive->unlisted = !archive_is_signed(archive, arena, &roster.keys, &(Checkpoint){0});
        if (archive->unlisted)
            map_put(&machines, archive->machine)->number++;
    }
    for (size_t i = 0; i < machines.entries.count; i++)
        trouble_saying("unlisted: no key in %s signed %s to be from %s", path.ptr,
                       words_count(arena, machines.entries.items[i].number,
                                   "bundle that claims|bundles that claim")
                           .ptr,
                       arena_cstr(arena, machines.entries.items[i].key));
    return true;
}
