/* The half of cli/audit/anchoring.h that sends bundles. */
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "audit/bundle/bundle.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/temporary.h"
#include "cli/audit/anchoring.h"

enum { LONGEST_NAME = 100 };

Str outbox_path(Arena *arena, const Home *home, Str session)
{
    return path_join(arena, home_path(home, arena, OUTBOX_FOLDER),
                     session_folder_name(arena, session));
}

/* A session that is resumed and closed again has a longer chain, and so another name. A second
 * try at the same one has the same. */
static Str bundle_name(Arena *arena, const Audit *audit, Str session)
{
    return arena_format(arena, "%s/bundles/%s-%" PRId64 "-%.8s.tar",
                        origin_folder(arena, audit->checkpoint.origin).ptr,
                        origin_folder(arena, str_take(session, LONGEST_NAME)).ptr,
                        audit->total.records, digest_hex(audit->checkpoint.root).text);
}

static bool put_file(Store *store, Str name, Str path, Error *error)
{
    struct stat status;
    int fd = file_open_regular(path.ptr, &status, error);
    if (fd < 0)
        return false;
    size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    fd_close(&fd);
    if (bytes == MAP_FAILED)
        return fail_errno(error, "cannot read %s", path.ptr);
    bool put = store_put(store, name, (Str){bytes, size}, PUT_PRIVATE, error);
    munmap(bytes, size);
    return put;
}

static bool send_bundle(Arena *arena, Home *home, const Policy *policy, Str session, Error *error)
{
    BundleRequest request = {.digests_only =
                                 json_is_true(policy_setting(policy, "audit.digests_only")),
                             .key_file = anchors_key_file(arena, policy)};
    /* A session that has been deleted has nothing to send, and `verify` reports it. */
    if (!source_find(arena, home->path, session, LIST_PUSH(arena, &request.sessions)))
        return true;
    Store store;
    Str folder;
    Audit audit;
    bool sent = store_open(arena, anchors_bundle_store(arena, policy), &store, error) &&
                temporary_folder(arena, &folder, error);
    if (sent) {
        Str path = path_join(arena, folder, STR("bundle.tar"));
        sent = bundle_write(arena, home, &request, path, &audit, error) &&
               put_file(&store, bundle_name(arena, &audit, session), path, error);
        folder_remove(folder.ptr, NULL);
    }
    store_close(&store);
    return sent;
}

bool bundles_send_due(Arena *arena, Home *home, const Policy *policy, Str closed, Error *error)
{
    Str outbox = home_path(home, arena, OUTBOX_FOLDER);
    if (anchors_bundle_store(arena, policy).len == 0)
        return folder_remove(outbox.ptr, error);
    if (closed.len &&
        (!folder_make(outbox.ptr, 0700, error) ||
         !file_replace(outbox_path(arena, home, closed).ptr, STR(""), 0600, SYNC_DATA, error)))
        return false;
    StrList waiting;
    folder_list(arena, outbox.ptr, &waiting, NULL);
    Arena scratch = {0};
    bool sent = true;
    /* After one failure the rest would most likely fail as slowly. */
    for (size_t i = 0; sent && i < waiting.count; i++, arena_reset(&scratch)) {
        Str note = path_join(arena, outbox, waiting.items[i]);
        sent = send_bundle(&scratch, home, policy, session_id_of_folder(arena, waiting.items[i]),
                           error);
        if (sent)
            unlink(note.ptr);
        else
            file_replace(note.ptr, str_from(error->message), 0600, SYNC_NONE, NULL);
    }
    arena_free(&scratch);
    return sent;
}
