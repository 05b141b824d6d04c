#include "audit/verify/walk.h"

#include <inttypes.h>
#include <string.h>

#include "base/system/file.h"
#include "base/text/buf.h"
#include "ledger/tail.h"

bool check_fault(Arena *arena, ChainCheck *check, int64_t record, const char *fault,
                 const char *format, ...)
{
    if (check->state != CHAIN_INTACT)
        return false;
    Buf problem = buf_new(arena);
    va_list arguments;
    va_start(arguments, format);
    buf_vformat(&problem, format, arguments);
    va_end(arguments);
    check->state = CHAIN_TAMPERED;
    check->bad_record = record;
    check->fault = fault;
    check->problem = buf_str(&problem);
    return false;
}

#define FAULT_HERE(walk, ...)                                                                      \
    check_fault((walk)->arena, (walk)->check, (walk)->check->records + 1, __VA_ARGS__)

static bool unreadable(Walk *walk, int64_t record, const char *fault, const char *cause)
{
    check_fault(walk->arena, walk->check, record, fault, "%s", cause);
    walk->check->state = CHAIN_UNREADABLE;
    return false;
}

Walk walk_start(Arena *arena, ChainCheck *check, Extent extent, WalkRules rules)
{
    Error error;
    Walk walk = {.arena = arena,
                 .check = check,
                 .rules = rules,
                 .fd = file_open_regular(extent.path.ptr, NULL, &error),
                 .prev = {RECORD_FIRST_PREV}};
    walk.lines = lines_open(walk.fd, extent.start, extent.end, RECORD_LINE_LIMIT);
    if (walk.fd < 0)
        unreadable(&walk, 0, "read-failed", error.message);
    return walk;
}

static bool has_digest(Str bytes, Str stated)
{
    DigestHex actual = sha256_hex(bytes);
    return str_eq(digest_hex_str(&actual), stated);
}

static bool is_other_version(Str line)
{
    int64_t version = RECORD_VERSION;
    return str_eat(&line, STR("{\"v\":")) &&
           str_to_int(str_take(line, str_find_char(line, ',')), &version) &&
           version != RECORD_VERSION;
}

/* A power cut can leave zeros in place of some blocks of the last write, with whole lines after
 * them. The write may start as late as a block's last byte. */
static bool has_unwritten_block(const Line *line)
{
    const char *zero = line->text.len ? memchr(line->text.ptr, '\0', line->text.len) : NULL;
    if (!zero)
        return false;
    size_t end = (size_t)(zero - line->text.ptr);
    while (end < line->text.len && line->text.ptr[end] == '\0')
        end++;
    return (zero[1] == '\0' || zero == line->text.ptr) &&
           (line->offset + (int64_t)end) % SMALLEST_BLOCK == 0;
}

static bool check_place(Walk *walk, const Record *record)
{
    int64_t due = walk->check->records + 1;
    if (record->seq > due)
        return FAULT_HERE(walk, "record-missing",
                          "record %" PRId64 " stands in its place: it was deleted or moved",
                          record->seq);
    if (record->seq < due)
        return FAULT_HERE(walk, "record-inserted",
                          "its seq is %" PRId64 ": a record was inserted, repeated or moved",
                          record->seq);
    if (due == 1 && walk->rules.any_session)
        walk->rules.session = arena_copy(&walk->memory, record->session);
    if (!str_eq(record->session, walk->rules.session))
        return FAULT_HERE(walk, "wrong-session", "it was spliced in from session \"%.*s\"",
                          STR_ARG(record->session));
    return !walk->prev.text[0] || str_eq(record->prev, digest_hex_str(&walk->prev)) ||
           FAULT_HERE(walk, "link-broken",
                      "its prev is not the hash of the record before: one of the two was replaced");
}

static bool check_body(Walk *walk, const Record *record)
{
    if (record->body.len)
        return has_digest(record->body, record->body_sha256) ||
               FAULT_HERE(walk, "body-changed",
                          "its body does not match body_sha256: the body was edited");
    if (record->body_sha256.len)
        *LIST_PUSH(&walk->memory, &walk->bodiless) = record->seq;
    return true;
}

/* Ranges are ascending, so one pass over both lists takes out what they cover. */
static int64_t explain_bodiless(Walk *walk, Json ranges)
{
    size_t kept = 0, next = 0, count = walk->bodiless.count;
    int64_t *seqs = walk->bodiless.items;
    for (JsonCursor at = json_each(ranges); next < count && json_next(&at);) {
        int64_t first = json_int(json_at(at.value, "0"), INT64_MAX);
        int64_t last = json_int(json_at(at.value, "1"), 0);
        for (; next < count && seqs[next] <= last; next++)
            if (seqs[next] < first)
                seqs[kept++] = seqs[next];
    }
    while (next < count)
        seqs[kept++] = seqs[next++];
    walk->bodiless.count = kept;
    return (int64_t)(count - kept);
}

static void note_erasure(Walk *walk, const Record *record)
{
    int64_t bodies = explain_bodiless(walk, record_head(record, "ranges"));
    if (bodies == 0)
        return;
    Arena *arena = walk->arena;
    Json body = record_body(record);
    walk->check->erased += bodies;
    *LIST_PUSH(arena, &walk->check->erasures) =
        (Erasure){.seq = record->seq,
                  .bodies = bodies,
                  .ts = arena_copy(arena, record->ts),
                  .by = arena_copy(arena, json_get_string(arena, body, "by")),
                  .reason = arena_copy(arena, json_get_string(arena, body, "reason"))};
}

static bool check_line(Walk *walk, const Line *line, Record *record)
{
    Error error;
    if (line->too_long)
        return FAULT_HERE(walk, "malformed", "its line is damaged: it is over 2 MiB");
    if (is_other_version(line->text))
        return unreadable(walk, walk->check->records + 1, "unknown-version",
                          "it is of a format version that this hooktally does not know");
    if (!record_parse_members(line->text, record, &walk->members, &error))
        return FAULT_HERE(walk, "malformed", "its line is damaged: %s", error.message);
    if (!has_digest(record->head, record->hash))
        return FAULT_HERE(walk, "head-changed",
                          "its head does not match its hash: the record was edited");
    return check_place(walk, record) && check_body(walk, record);
}

static bool pass_torn_tail(Walk *walk, Line line)
{
    do
        walk->check->torn_bytes += line.next - line.offset;
    while (line.complete && lines_next(&walk->lines, &line));
    return false;
}

bool walk_next(Walk *walk, Record *record)
{
    ChainCheck *check = walk->check;
    Line line;
    if (check->state != CHAIN_INTACT)
        return false;
    if (!lines_next(&walk->lines, &line))
        return walk->lines.failure &&
               unreadable(walk, 0, "read-failed", strerror(walk->lines.failure));
    if (!line.complete)
        return pass_torn_tail(walk, line);
    if (!check_line(walk, &line, record)) {
        if (!has_unwritten_block(&line))
            return false;
        check->state = CHAIN_INTACT;
        check->bad_record = 0;
        return pass_torn_tail(walk, line);
    }
    record->offset = line.offset;
    record->next = line.next;
    memcpy(walk->prev.text, record->hash.ptr, DIGEST_HEX_LENGTH);
    check->records++;
    check->repairs += record_is(record, KIND_REPAIR);
    if (record_is(record, KIND_ERASE) && record->seq <= walk->rules.erasures_sealed)
        note_erasure(walk, record);
    return true;
}

void walk_skip(Walk *walk, int64_t count)
{
    walk->check->records += count;
    walk->prev.text[0] = '\0';
}

void walk_finish(Walk *walk)
{
    if (walk->rules.digests_only)
        walk->check->withheld = (int64_t)walk->bodiless.count;
    else if (walk->bodiless.count)
        check_fault(walk->arena, walk->check, walk->bodiless.items[0], "body-missing",
                    "its body is missing, and no sealed erase record accounts for that");
    lines_close(&walk->lines);
    fd_close(&walk->fd);
    arena_free(&walk->memory);
}
