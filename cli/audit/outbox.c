/* The half of cli/audit/anchoring.h that sends bundles. */
#include <inttypes.h>
#include <unistd.h>

#include "audit/bundle/bundle.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/temporary.h"
#include "cli/audit/anchoring.h"
#include "cli/audit/delivery.h"
#include "ledger/reader.h"

/* In a session's folder: its ledger's size at the last sweep, and the last hook's `seq` then. */
#define SWEPT_FILE "swept"

enum { LONGEST_NAME = 100, SWEPT_LIMIT = 100 };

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

static bool send_bundle(Arena *arena, Home *home, const Policy *policy, Str session, Error *error)
{
    BundleRequest request = {.digests_only =
                                 json_is_true(policy_setting(policy, "audit.digests_only")),
                             .key_file = anchors_key_file(arena, policy)};
    /* A session that has been deleted has nothing to send, and `verify` reports it. */
    if (!source_find(arena, home->path, session, LIST_PUSH(arena, &request.sessions)))
        return true;
    /* Between them, the bundles in a store show every seal since the first was sent. */
    Parcel parcel = {.where = anchors_bundle_store(arena, policy), .kind = PUT_PRIVATE};
    Str memory = arena_format(arena, "bundles at %s", parcel.where.ptr), folder;
    request.seals_after = anchor_state_read(arena, home, memory).size;
    if (!temporary_folder(arena, &folder, error))
        return false;
    Str path = path_join(arena, folder, STR("bundle.tar"));
    Audit audit;
    bool sent = bundle_write(arena, home, &request, path, &audit, error);
    if (sent) {
        parcel.name = bundle_name(arena, &audit, session);
        sent = deliver_file(arena, &parcel, path, error);
    }
    if (sent)
        anchor_state_write(arena, home, memory, (AnchorState){.size = audit.checkpoint.size});
    folder_remove(folder.ptr, NULL);
    return sent;
}

static bool outbox_add(Arena *arena, const Home *home, Str session, Error *error)
{
    Str note = outbox_path(arena, home, session);
    return file_exists(note.ptr) ||
           (folder_make(home_path(home, arena, OUTBOX_FOLDER).ptr, 0700, error) &&
            file_replace(note.ptr, STR(""), 0600, SYNC_DATA, error));
}

/* The `seq` of the last record that a hook made, or 0 if the session has ended or was imported. */
static int64_t last_open_record(const StoredSession *session)
{
    RecordReader reader;
    int64_t seq = 0;
    if (!reader_open(&reader, session->path.ptr, 0, LINES_TO_END, NULL))
        return 0;
    for (Record record; reader_next(&reader, &record);)
        if (str_is(record.source, "hook"))
            seq = record_is(&record, KIND_SESSION) && str_is(record.event, "end") ? 0 : record.seq;
    reader_close(&reader);
    return seq;
}

/* An erasure or a review also changes a ledger, but only a hook makes a session due again. */
static bool sweep_session(Arena *arena, const Home *home, const StoredSession *session,
                          Error *error)
{
    Str path = home_session_path(home, arena, session->id, SWEPT_FILE), swept = {0}, word = {0};
    int64_t size = 0, sent = 0;
    file_read(arena, path.ptr, SWEPT_LIMIT, &swept, NULL);
    if (str_next(&swept, ' ', &word) && str_to_int(word, &size) && size == session->size)
        return true;
    str_to_int(swept, &sent);
    int64_t last = last_open_record(session);
    return (last <= sent || outbox_add(arena, home, session->id, error)) &&
           file_replace(path.ptr, arena_format(arena, "%" PRId64 " %" PRId64, session->size, last),
                        0600, SYNC_NONE, error);
}

static bool sweep_home(const Home *home, int64_t idle_since_ms, Error *error)
{
    Arena arena = {0};
    Source source;
    bool swept = source_open_home(&arena, home->path, &source, error);
    for (size_t i = 0; swept && i < source.sessions.count; i++)
        swept = source.sessions.items[i].modified_ms > idle_since_ms ||
                sweep_session(&arena, home, &source.sessions.items[i], error);
    arena_free(&arena);
    return swept;
}

bool outbox_fill(Arena *arena, Home *home, const Policy *policy, Str closed, bool sweep,
                 Error *error)
{
    if (anchors_bundle_store(arena, policy).len == 0)
        return folder_remove(home_path(home, arena, OUTBOX_FOLDER).ptr, error);
    int64_t idle_ms = json_int(policy_setting(policy, "audit.idle"), HOUR_MS);
    return (closed.len == 0 || outbox_add(arena, home, closed, error)) &&
           (!sweep || sweep_home(home, clock_now_ms() - idle_ms, error));
}

bool outbox_send(Arena *arena, Home *home, const Policy *policy, Error *error)
{
    Str outbox = home_path(home, arena, OUTBOX_FOLDER), store = anchors_bundle_store(arena, policy);
    if (store.len == 0 || !delivery_is_ours(arena, policy, store))
        return true;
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
