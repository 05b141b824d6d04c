#include "cli/audit/snapshots.h"

#include <stdio.h>

#include "audit/store/store.h"
#include "audit/verify/source.h"
#include "base/json/json_write.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/context.h"
#include "cli/terminal/terminal.h"

enum { SHORTEST_DIGEST = 8 };

bool snapshot_is_digest(Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (hex_value(name.ptr[i]) < 0)
            return false;
    return name.len >= SHORTEST_DIGEST && name.len <= DIGEST_HEX_LENGTH;
}

typedef struct {
    Str digest, text;
    bool sound; /* the text matches the digest */
} Snapshot;

/* One edited copy must not hide a sound one in another bundle. */
static bool look_in(const Archive *archive, Str wanted, Snapshot *found, Error *error)
{
    Arena *arena = archive->arena;
    StrList names = archive_list(archive, arena, "policies");
    for (size_t i = 0; i < names.count; i++) {
        const Str *name = &names.items[i];
        if (name->len != DIGEST_HEX_LENGTH || !str_starts(*name, wanted))
            continue;
        if (found->digest.len && !str_eq(found->digest, *name))
            return fail(error, "several policies' digests start with %s", wanted.ptr);
        if (!found->sound && !archive_read(archive, arena, path_join(arena, STR("policies"), *name),
                                           SNAPSHOT_LIMIT, &found->text, error))
            return false;
        found->digest = *name;
        found->sound = found->sound || str_is(*name, sha256_hex(found->text).text);
    }
    return true;
}

static bool find_snapshot(const Invocation *invocation, Str wanted, Snapshot *found, Error *error)
{
    Arena *arena = invocation->arena;
    Str from = option_value(invocation, "from"), home = context_open(arena, STR("")).home->path;
    Source source = {0};
    Str local;
    if (from.len == 0)
        *LIST_PUSH(arena, &source.archives) = archive_of_home(arena, home);
    else if (!store_fetch_bundles(arena, from, &local, error) ||
             !source_open_archives(arena, local, &source, error))
        return false;
    for (size_t i = 0; i < source.archives.count; i++)
        if (!look_in(source.archives.items[i], wanted, found, error))
            return false;
    return found->digest.len || fail(error, "no policy with the digest %s is kept in %s%s",
                                     wanted.ptr, from.len ? store_shown(arena, from).ptr : home.ptr,
                                     from.len ? "" : "; give --from for a bundle or a store");
}

int snapshot_show(const Invocation *invocation, Str digest)
{
    Arena *arena = invocation->arena;
    Snapshot found = {0};
    Error error;
    if (!find_snapshot(invocation, arena_lowercase(arena, digest), &found, &error))
        return trouble(&error);
    if (!found.sound) {
        trouble_saying("the snapshot %.*s does not match its digest: it was edited",
                       STR_ARG(found.digest));
        return EXIT_FOUND;
    }
    if (option_given(invocation, "json")) {
        Buf out = buf_new(arena);
        json_open_object(&out, NULL);
        json_put_str(&out, "digest", found.digest);
        json_put_str(&out, "snapshot", found.text);
        json_close_object(&out);
        print_json_line(buf_str(&out));
    } else {
        terminal_page();
        fputs(text_visible(arena, found.text).ptr, stdout);
    }
    return EXIT_FINE;
}
