/* A file's position: the `span` records that move it, and checking the bytes behind it. */
#include "base/map.h"
#include "base/system/path.h"
#include "ledger/flag.h"
#include "observer/ingest/ingest_pass.h"

enum {
    EDGE_BYTES = 2048,
    ALWAYS_CHECKED_BYTES = 128 << 10, /* a shorter file is checked in full whenever it grows */
    CHUNK_BYTES = 64 << 10,
    LONGEST_MODE = 24,
    MOST_TYPES_COUNTED = 40
};

Str file_key(Arena *arena, const Home *home, Str path)
{
    Str name = keyed_digest_hex(arena, keyed_digest(&home->key, "file name", path_name(path)));
    Str whole = keyed_digest_hex(arena, keyed_digest(&home->key, "file path", path));
    return arena_format(arena, "%.*s%.*s", FILE_NAME_KEY_LENGTH, name.ptr, FILE_NAME_KEY_LENGTH,
                        whole.ptr);
}

static bool hash_range(Hasher *hasher, int fd, int64_t from, int64_t to)
{
    char chunk[CHUNK_BYTES];
    while (from < to) {
        size_t count = to - from < CHUNK_BYTES ? (size_t)(to - from) : CHUNK_BYTES;
        if (!fd_read_at(fd, chunk, count, from))
            return false;
        hasher_add(hasher, (Str){chunk, count});
        from += (int64_t)count;
    }
    return true;
}

static bool digest_range(int fd, int64_t from, int64_t to, Digest *digest)
{
    Hasher hasher;
    hasher_start(&hasher);
    bool read = hash_range(&hasher, fd, from, to);
    *digest = hasher_finish(&hasher);
    return read;
}

/* Of the file's first bytes and those just before `end`: a check whose cost does not grow. */
static bool digest_edges(int fd, int64_t end, Digest *digest)
{
    int64_t edge = end < EDGE_BYTES ? end : EDGE_BYTES;
    Hasher hasher;
    hasher_start(&hasher);
    bool read = hash_range(&hasher, fd, 0, edge) && hash_range(&hasher, fd, end - edge, end);
    *digest = hasher_finish(&hasher);
    return read;
}

static bool read_digest(Json body, const char *key, Digest *digest)
{
    return digest_from_hex(json_raw_string(json_get(body, key)), digest);
}

static void list_spans(Arena *arena, Session *session, Record record, IngestFile *file)
{
    Arena scratch = {0};
    Str key = arena_copy(arena, json_raw_string(record_head(&record, "file")));
    ReadRange span;
    do {
        span.from = json_int(record_head(&record, "from"), 0);
        span.to = json_int(record_head(&record, "to"), 0);
        if (read_digest(record_body(&record), "sha256", &span.sha256))
            *LIST_PUSH(arena, &file->spans) = span;
        arena_reset(&scratch);
    } while (span.from > 0 && span.from < span.to &&
             session_fact_record(session, &scratch, FACT_SPAN, span_name(&scratch, key, span.from),
                                 &record));
    arena_free(&scratch);
}

void file_survey(const Ingest *ingest, Session *session, IngestFile *file)
{
    Arena *arena = ingest->arena;
    *file = (IngestFile){.transcript = file->transcript,
                         .key = file_key(arena, ingest->home, file->transcript.path),
                         .status = file->status,
                         .surveyed = true,
                         .visited = file->visited,
                         .position_record = -1};
    Fact position;
    Record record;
    if (session_fact(session, FACT_POSITION, file->key, &position))
        file->position_record = position.offset;
    else if (session_fact(session, FACT_POSITION, str_take(file->key, FILE_NAME_KEY_LENGTH),
                          &position))
        file->adopted = true;
    else
        return;
    file->position = position.number;
    if (!session_record_at(session, arena, position.offset, &record))
        return;
    Json body = record_body(&record);
    file->watched = json_is_true(record_head(&record, "hooked"));
    file->has_edges = read_digest(body, "edges_sha256", &file->edges);
    bool same_size = file->status.st_size == file->position;
    bool replaced = json_int(json_get(body, "inode"), 0) != (int64_t)file->status.st_ino;
    file->unchanged = same_size && !replaced && !ingest->ended &&
                      json_int(json_get(body, "modified_ms"), 0) == file_modified_ms(&file->status);
    if (!file->unchanged && (same_size || replaced || ingest->ended || ingest->importing ||
                             file->position <= ALWAYS_CHECKED_BYTES))
        list_spans(arena, session, record, file);
}

bool file_has_moved(Session *session, const IngestFile *file)
{
    Fact position = {.offset = -1};
    return session_fact(session, FACT_POSITION, file->key, &position)
               ? position.offset != file->position_record
               : file->position_record != -1;
}

bool file_is_intact(const IngestFile *file, int fd)
{
    Digest digest;
    if (file->status.st_size < file->position)
        return false;
    if (file->has_edges &&
        !(digest_edges(fd, file->position, &digest) && digest_eq(digest, file->edges)))
        return false;
    for (size_t i = 0; i < file->spans.count; i++) {
        const ReadRange *span = &file->spans.items[i];
        if (!digest_range(fd, span->from, span->to, &digest) || !digest_eq(digest, span->sha256))
            return false;
    }
    return true;
}

static void move_position(Pass *pass, Draft *draft, int64_t to)
{
    json_put_str(&draft->head, "file", pass->file->key);
    json_put_int(&draft->head, "to", to);
    json_put_str(&draft->body, "transcript", pass->file->transcript.path);
    pass->file->position_record = pass_append(pass, draft).offset;
    pass->file->position = to;
}

void file_record_damage(Pass *pass)
{
    IngestFile *file = pass->file;
    bool shrank = file->status.st_size < file->position;
    Draft flag = pass_draft(pass, KIND_FLAG, NULL);
    flag.time_ms = 0;
    flag_describe(
        &flag,
        (Flag){shrank ? STR("transcript.shrank") : STR("transcript.changed"),
               shrank ? STR("The transcript is shorter than what was already recorded from it.")
                      : STR("Part of the transcript changed after it was recorded."),
               .subject = file->transcript.path});
    json_put_int(&flag.body, "read_bytes", file->position);
    json_put_int(&flag.body, "bytes", file->status.st_size);
    move_position(pass, &flag, 0);
    file->watched = false;
}

static void count_bookkeeping(Arena *arena, const Batch *batch, Buf *body)
{
    Map types = map_new(arena);
    for (size_t i = 0; i < batch->entries.count; i++) {
        const Entry *entry = &batch->entries.items[i];
        if (entry->kind == ENTRY_BOOKKEEPING && types.entries.count < MOST_TYPES_COUNTED)
            map_put(&types, str_take(entry->type, 64))->number++;
    }
    if (!types.entries.count)
        return;
    json_open_object(body, "bookkeeping");
    for (size_t i = 0; i < types.entries.count; i++) {
        json_put_key(body, types.entries.items[i].key);
        json_put_int(body, NULL, types.entries.items[i].number);
    }
    json_close_object(body);
}

/* It goes into a head, so it must be one plain word. */
static bool is_mode_word(Str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (!is_lower(word.ptr[i]) && word.ptr[i] != '-')
            return false;
    return word.len > 0 && word.len <= LONGEST_MODE;
}

/* The latest that the entries tell of, unless any ran with none. */
static Str sandbox_of(const Batch *batch)
{
    Str mode = {0};
    for (size_t i = 0; i < batch->entries.count && !sandbox_is_off(mode); i++)
        if (is_mode_word(batch->entries.items[i].sandbox))
            mode = batch->entries.items[i].sandbox;
    return mode;
}

bool file_record_span(Pass *pass, int fd, const Batch *batch, Error *error)
{
    const IngestFile *file = pass->file;
    Digest whole, edges;
    if (!digest_range(fd, batch->from, batch->to, &whole) || !digest_edges(fd, batch->to, &edges))
        return fail(error, "%s shrank while it was being read", file->transcript.path.ptr);
    Draft span = pass_draft(pass, KIND_DETAIL, "span");
    json_put_text(&span.head, "basis", "file");
    json_put_int(&span.head, "from", batch->from);
    json_put_some(&span.head, "sandbox", sandbox_of(batch));
    if (file->watched)
        json_put_bool(&span.head, "hooked", true);
    json_put_int(&span.body, "bytes", batch->to - batch->from);
    json_put_text(&span.body, "sha256", digest_hex(whole).text);
    json_put_text(&span.body, "edges_sha256", digest_hex(edges).text);
    json_put_int(&span.body, "modified_ms", file_modified_ms(&file->status));
    json_put_int(&span.body, "inode", (int64_t)file->status.st_ino);
    count_bookkeeping(pass->arena, batch, &span.body);
    move_position(pass, &span, batch->to);
    return true;
}
