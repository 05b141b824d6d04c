#include "audit/bundle/bundle.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "audit/bundle/copy.h"
#include "audit/bundle/erase.h"
#include "audit/bundle/seal_excerpt.h"
#include "audit/bundle/tar.h"
#include "audit/sign/settle.h"
#include "audit/sign/timestamps.h"
#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/sweeper.h"
#include "base/version.h"
#include "ledger/reader.h"
#include "ledger/seals.h"

extern const char check_chain_script[];

typedef struct {
    Arena *arena;
    Home *home;
    const BundleRequest *request;
    int fd;
    int64_t created_ms;
    Checkpoint checkpoint;
    const SealTable *seals;
    SealExcerpt excerpt;
    Map policies; /* the digests that the sessions name */
} Writer;

static bool cannot_write(Error *error)
{
    return fail_errno(error, "cannot write the bundle");
}

static bool add_text(Writer *writer, const char *name, Str text, int mode, Error *error)
{
    TarMember member;
    return (tar_begin_member(writer->arena, writer->fd, str_from(name), writer->created_ms,
                             &member) &&
            fd_write(writer->fd, text) && tar_end_member(writer->fd, &member, mode)) ||
           cannot_write(error);
}

static bool add_home_file(Writer *writer, const char *name, Error *error)
{
    Arena scratch = {0};
    Str text;
    bool added = file_read(&scratch, home_path(writer->home, &scratch, name).ptr, SNAPSHOT_LIMIT,
                           &text, error) &&
                 add_text(writer, name, text, 0600, error);
    arena_free(&scratch);
    return added;
}

static bool add_chain(Writer *writer, Str name, int64_t most_lines, Error *error)
{
    static const Range every_line = {1, INT64_MAX};
    struct stat status;
    Str path = home_path(writer->home, writer->arena, name.ptr);
    ChainCopy copy = {.from = file_open_regular(path.ptr, &status, error),
                      .to = writer->fd,
                      .end = LINES_TO_END,
                      .most_lines = most_lines,
                      .drop = &every_line,
                      .drop_count = writer->request->digests_only};
    if (copy.from < 0)
        return false;
    TarMember member;
    bool added =
        tar_begin_member(writer->arena, writer->fd, name, file_modified_ms(&status), &member) &&
        chain_copy(&copy) && tar_end_member(writer->fd, &member, 0600);
    fd_close(&copy.from);
    return added || fail_errno(error, "cannot copy %s into the bundle", path.ptr);
}

static void note_policy(Writer *writer, const Record *record)
{
    Str digest = record->decision.len ? json_raw_string(record_head(record, "policy")) : STR("");
    if (digest_from_hex(digest, &(Digest){{0}}))
        map_put(&writer->policies, digest);
}

/* The session's last seal that the checkpoint signs; its `count` is 0 if there is none. */
static Seal signed_seal(const Writer *writer, Str id)
{
    SealList seals = seal_table_find(writer->seals, id);
    while (seals.count && seals.items[seals.count - 1].seq > writer->checkpoint.size)
        seals.count--;
    return seals.count ? seals.items[seals.count - 1] : (Seal){0};
}

/* A ledger is cut after the record that is signed for. One that lacks it, or has a line that cannot
 * be read, is evidence and goes in whole. */
static bool add_session(Writer *writer, const StoredSession *session, Error *error)
{
    Seal seal = signed_seal(writer, session->id);
    RecordReader reader;
    if (!reader_open(&reader, session->path.ptr, 0, LINES_TO_END, error))
        return false;
    int64_t lines = 0, most_lines = 0;
    for (Record record; reader_next(&reader, &record);) {
        lines++;
        note_policy(writer, &record);
        if (record.seq == seal.count && seal_is_of(&seal, &record))
            most_lines = lines;
    }
    most_lines = reader.unreadable ? 0 : most_lines;
    reader_close(&reader);
    return add_chain(writer, archive_ledger_name(writer->arena, session->id), most_lines, error);
}

static bool shows_a_seal_of(const Writer *writer, Str id)
{
    SealList seals = seal_table_find(writer->seals, id);
    for (size_t i = 0; i < seals.count; i++)
        if (seals.items[i].seq <= writer->excerpt.size && writer->excerpt.shown[seals.items[i].seq])
            return true;
    return false;
}

/* A seal holds only a digest of its session's id, and a fleet's report should give the id. */
static void put_others(const Writer *writer, Buf *out)
{
    Arena *arena = writer->arena;
    Map own = map_new(arena);
    for (size_t i = 0; i < writer->request->sessions.count; i++)
        map_put(&own, writer->request->sessions.items[i].id);
    StrList folders = archive_list(archive_of_home(arena, writer->home->path), arena, "sessions");
    json_open_array(out, "others");
    for (size_t i = 0; i < folders.count; i++) {
        Str id = session_id_of_folder(arena, folders.items[i]);
        if (!map_find(&own, id) && shows_a_seal_of(writer, id))
            json_put_str(out, NULL, id);
    }
    json_close_array(out);
}

static Str manifest(const Writer *writer)
{
    Arena *arena = writer->arena;
    const StoredSessionList *sessions = &writer->request->sessions;
    const SealTable *seals = writer->seals;
    int64_t left_out = 0;
    for (size_t i = 0; i < seals->sessions.entries.count; i++) {
        const SealList *list = seals->sessions.entries.items[i].value;
        left_out += list->items[0].seq <= writer->checkpoint.size;
    }
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    Str proof = writer->excerpt.proof;
    json_put_int(&out, "v", proof.len ? BUNDLE_WITH_PROOF : BUNDLE_OF_ALL_SEALS);
    json_put_text(&out, "hooktally", HOOKTALLY_VERSION);
    json_put_text(&out, "created", timestamp_format(writer->created_ms).text);
    json_put_str(&out, "origin", writer->checkpoint.origin);
    json_put_str(&out, "machine",
                 arena_format(arena, "%s@%s", user_name(arena).ptr, machine_name(arena).ptr));
    json_put_bool(&out, "digests_only", writer->request->digests_only);
    json_open_array(&out, "sessions");
    for (size_t i = 0; i < sessions->count; i++) {
        json_open_object(&out, NULL);
        json_put_str(&out, "id", sessions->items[i].id);
        json_close_object(&out);
        left_out -= signed_seal(writer, sessions->items[i].id).count > 0;
    }
    json_close_array(&out);
    json_put_int(&out, "left_out", left_out);
    put_others(writer, &out);
    if (proof.len)
        json_put_text(&out, "proof_sha256", sha256_hex(proof).text);
    json_close_object(&out);
    buf_add_char(&out, '\n');
    return buf_str(&out);
}

static bool add_signed_manifest(Writer *writer, Error *error)
{
    Str text = manifest(writer);
    Checkpoint own;
    return checkpoint_sign_manifest(writer->arena, writer->home, writer->request->key_file,
                                    &writer->checkpoint, text, &own, error) &&
           add_text(writer, MANIFEST_FILE, text, 0600, error) &&
           add_text(writer, CHECKPOINT_FILE, own.bytes, 0600, error);
}

static bool add_seals(Writer *writer, Error *error)
{
    Str proof = writer->excerpt.proof;
    TarMember member;
    return (tar_begin_member(writer->arena, writer->fd, STR(SEALS_FILE), writer->created_ms,
                             &member) ||
            cannot_write(error)) &&
           seal_excerpt_write(&writer->excerpt, writer->home, writer->fd, error) &&
           (tar_end_member(writer->fd, &member, 0600) || cannot_write(error)) &&
           (proof.len == 0 || add_text(writer, PROOF_FILE, proof, 0600, error));
}

/* Those that first cover its sessions' seals, and the last before them. A name starts with a size.
 */
static bool add_timestamps(Writer *writer, Error *error)
{
    Arena *arena = writer->arena;
    StrList names =
        archive_list(archive_of_home(arena, writer->home->path), arena, TIMESTAMPS_FOLDER);
    bool added = true;
    for (size_t i = 0; added && i < names.count; i++) {
        Str name = names.items[i];
        int64_t size = 0;
        if (str_ends_in(name, TOKEN_SUFFIX " " ANCHOR_SUFFIX) &&
            str_to_int(str_take(name, str_find_char(name, '-')), &size) && size > 0 &&
            size <= writer->excerpt.size &&
            (writer->excerpt.anchors[size] || writer->request->all_seals))
            added =
                add_home_file(writer, path_join(arena, STR(TIMESTAMPS_FOLDER), name).ptr, error);
    }
    return added;
}

/* The seals go first, so that every ledger copied after them has at least what they vouch for. */
static bool add_members(Writer *writer, Error *error)
{
    const StoredSessionList *sessions = &writer->request->sessions;
    writer->seals =
        seal_table_load(writer->arena, archive_of_home(writer->arena, writer->home->path));
    writer->excerpt = seal_excerpt(writer->arena, writer->home, writer->seals,
                                   writer->checkpoint.size, writer->request);
    bool added = add_signed_manifest(writer, error) &&
                 add_text(writer, "check-chain.sh", str_from(check_chain_script), 0700, error) &&
                 add_home_file(writer, PUBLIC_KEYS_FILE, error) && add_seals(writer, error) &&
                 add_timestamps(writer, error);
    for (size_t i = 0; added && i < sessions->count; i++)
        added = add_session(writer, &sessions->items[i], error);
    for (size_t i = 0; added && i < writer->policies.entries.count; i++) {
        Str digest = writer->policies.entries.items[i].key;
        added = !home_has_policy(writer->home, digest) ||
                add_home_file(writer, path_join(writer->arena, STR("policies"), digest).ptr, error);
    }
    return added &&
           ((tar_finish(writer->fd) && fd_sync(writer->fd, SYNC_FULL)) || cannot_write(error));
}

static bool write_and_check(Writer *writer, Str path, Audit *audit, Error *error)
{
    const BundleRequest *request = writer->request;
    Arena *arena = writer->arena;
    writer->created_ms = clock_now_ms();
    Source source;
    if (!sessions_settle(writer->home, &request->sessions, error) ||
        !checkpoint_sign(arena, writer->home, request->key_file, &writer->checkpoint, error) ||
        !add_members(writer, error) || !source_open_archives(arena, path, &source, error))
        return false;
    Roster none = roster_new(arena);
    *audit = audit_begin(arena, source.archives.items[0], &none);
    audit_run(audit, NULL, STR(""));
    return true;
}

bool bundle_write(Arena *arena, Home *home, const BundleRequest *request, Str path, Audit *audit,
                  Error *error)
{
    Str draft = arena_format(arena, "%.*s.XXXXXX", STR_ARG(path));
    Writer writer = {.arena = arena, .home = home, .request = request, .policies = map_new(arena)};
    writer.fd = mkostemp((char *)draft.ptr, O_CLOEXEC);
    if (writer.fd < 0)
        return fail_errno(error, "cannot write %.*s", STR_ARG(path));
    Sweeper sweeper = sweeper_start(draft.ptr);
    /* An erasure between the signing and the copying of a ledger would look like tampering. */
    int lock = erase_lock(home, arena, error);
    bool written = lock >= 0 && write_and_check(&writer, draft, audit, error);
    fd_close(&lock);
    fd_close(&writer.fd);
    path = arena_copy(arena, path);
    written = written &&
              (rename(draft.ptr, path.ptr) == 0 || fail_errno(error, "cannot write %s", path.ptr));
    unlink(draft.ptr);
    sweeper_call_off(&sweeper);
    return written && folder_sync_parent(path.ptr, error);
}
