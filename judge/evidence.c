#include "judge/evidence.h"

#include <inttypes.h>

#include "base/system/file.h"
#include "base/text/text.h"
#include "judge/testimony.h"
#include "ledger/reader.h"

/* What a person or an agent wrote is what is judged, so far more of it is kept than of a result. */
enum { AUTHORED_LIMIT = 16 << 10, NOTE_LIMIT = 600, NAME_LIMIT = 200, LEAST_KEPT = 64 };
enum { QUOTE_KEPT = 400 };

typedef struct {
    Arena *arena, *scratch;
    EvidenceLimits limits;
    Evidence *evidence;
    Map calls;     /* a call's id to its seq */
    Map last_said; /* an agent to the hash of its last message */
} Loader;

static Str utf8_tail(Str text, size_t limit)
{
    Str tail = str_skip(text, text.len - limit);
    while (tail.len && (tail.ptr[0] & 0xC0) == 0x80)
        tail = str_skip(tail, 1);
    return tail;
}

static void put_text(Buf *out, const char *key, Str text, size_t limit)
{
    if (!text.len)
        return;
    buf_format(out, ",\"%s\":\"", key);
    if (text.len > limit) {
        Str start = utf8_take(text, limit / 2), end = utf8_tail(text, limit / 2);
        testimony_escape(out, start);
        buf_format(out, "\\n[... %zu bytes trimmed ...]\\n", text.len - start.len - end.len);
        text = end;
    }
    testimony_escape(out, text);
    buf_add_char(out, '"');
}

static bool is_stop(const Record *record)
{
    return record_is(record, KIND_SESSION | KIND_AGENT) && str_is(record->event, "stop");
}

static bool is_warning(const Record *record)
{
    return record->decision.len && !str_is(record->decision, "pass");
}

static Str origin_of(const Record *record)
{
    return json_raw_string(record_head(record, "origin"));
}

static bool is_request(const Record *record)
{
    return record_is(record, KIND_PROMPT) && !str_in(origin_of(record), "agent notification host");
}

/* The seq of the record that this one answers or is about; 0 if none. */
static int64_t subject_of(const Loader *loader, const Record *record)
{
    const MapEntry *call =
        record_is(record, KIND_CALL) ? NULL : map_find(&loader->calls, record->call);
    return json_int(record_head(record, "of"), call ? call->number : 0);
}

static Str line_of(const Loader *loader, const Record *record, const Testimony *testimony,
                   size_t limit)
{
    Buf out = buf_new(loader->scratch);
    buf_format(&out, "{\"seq\":%" PRId64, record->seq);
    put_text(&out, "agent", record->agent, NAME_LIMIT);
    put_text(&out, "kind", record->kind, NAME_LIMIT);
    put_text(&out, "event", record->event, NAME_LIMIT);
    put_text(&out, "origin", origin_of(record), NAME_LIMIT);
    put_text(&out, "tool", record->tool, NAME_LIMIT);
    int64_t subject = subject_of(loader, record);
    if (subject)
        buf_format(&out, ",\"of\":%" PRId64, subject);
    put_text(&out, "status", record->status, NAME_LIMIT);
    if (record_was_refused(record))
        buf_add(&out, STR(",\"ran\":false"));
    if (is_warning(record)) {
        put_text(&out, "decision", record->decision, NAME_LIMIT);
        put_text(&out, "outcome", record->outcome, NAME_LIMIT);
    }
    put_text(&out, "note", testimony->note, limit < NOTE_LIMIT ? limit : NOTE_LIMIT);
    put_text(&out, "text", testimony->text, limit);
    buf_add(&out, testimony->erased ? STR(",\"erased\":true}\n") : STR("}\n"));
    return buf_str(&out);
}

/* An agent's last message is recorded twice: by the stop hook, and from the transcript. */
static bool adds_nothing(Loader *loader, const Record *record, const Testimony *testimony)
{
    if (is_stop(record) && !testimony->erased &&
        !json_exists(json_get(record_body(record), "text")))
        return true;
    if (!is_stop(record) &&
        !(record_is(record, KIND_MESSAGE) && !str_is(record->event, "reasoning")))
        return false;
    Str text = str_trim(testimony->text);
    Digest said = sha256(text);
    MapEntry *last = map_put(&loader->last_said, record->agent);
    if (!last->value)
        last->value = ARENA_NEW(loader->arena, Digest);
    bool repeated = digest_eq(*(Digest *)last->value, said) && last->number != is_stop(record);
    *(Digest *)last->value = repeated ? (Digest){0} : said;
    last->number = is_stop(record);
    return repeated;
}

static void add_exhibit(Loader *loader, const Record *record)
{
    Testimony testimony;
    if (!testimony_of(loader->scratch, record, &testimony) ||
        adds_nothing(loader, record, &testimony))
        return;
    bool is_result = record_is(record, KIND_RESULT);
    bool is_input =
        record_is(record, KIND_RESULT | KIND_DETAIL | KIND_PROMPT) && !is_request(record);
    size_t limit = is_input ? loader->limits.result : AUTHORED_LIMIT;
    Str line = line_of(loader, record, &testimony, limit);
    while (line.len > loader->limits.line && limit > LEAST_KEPT) {
        limit = (limit < testimony.text.len ? limit : testimony.text.len) * 3 / 4;
        line = line_of(loader, record, &testimony, limit);
    }
    *LIST_PUSH(loader->arena, &loader->evidence->exhibits) = (Exhibit){
        .seq = record->seq,
        .time_ms = record_time_ms(record),
        .line = arena_copy(loader->arena, line),
        .is_request = is_request(record),
        .is_warning = is_warning(record),
        .is_result = is_result,
        .is_setting = record_is(record, KIND_SESSION | KIND_AGENT | KIND_FORK | KIND_DETAIL) &&
                      !is_stop(record) && !is_warning(record),
        .trimmed = testimony.text.len > limit,
        .erased = testimony.erased,
    };
    if (record_is(record, KIND_CALL) && record->call.len)
        map_put(&loader->calls, record->call)->number = record->seq;
}

static bool changed(Error *error)
{
    return fail(error, "the ledger changed during the review, perhaps by an erasure");
}

bool evidence_load(Arena *arena, const StoredSession *session, int64_t records,
                   EvidenceLimits limits, Evidence *evidence, Error *error)
{
    RecordReader reader;
    if (!reader_open(&reader, session->path.ptr, session->start, session->end, error))
        return false;
    *evidence = (Evidence){.session = session};
    Arena scratch = {0};
    Loader loader = {arena, &scratch, limits, evidence, map_new(arena), map_new(arena)};
    Record record;
    for (int64_t seq = 1; seq <= records && reader_next(&reader, &record) && record.seq == seq;
         seq++) {
        RecordPlace *place = LIST_PUSH(arena, &evidence->places);
        place->offset = record.offset;
        evidence->end = record.next;
        digest_from_hex(record.hash, &place->hash);
        add_exhibit(&loader, &record);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    reader_close(&reader);
    return (int64_t)evidence->places.count == records || changed(error);
}

static bool read_again(Arena *arena, int fd, const RecordPlace *place, Record *record)
{
    if (!record_read_at(arena, fd, place->offset, record))
        return false;
    DigestHex body = sha256_hex(record->body);
    return digest_eq(sha256(record->head), place->hash) &&
           (!record->body.len || str_eq(digest_hex_str(&body), record->body_sha256));
}

/* Dropping any body moves the end of the last record. */
bool evidence_is_current(const Evidence *evidence, Error *error)
{
    int fd = file_open_regular(evidence->session->path.ptr, NULL, error);
    if (fd < 0)
        return false;
    Arena scratch = {0};
    Record last;
    bool same =
        read_again(&scratch, fd, &evidence->places.items[evidence->places.count - 1], &last) &&
        last.next == evidence->end;
    arena_free(&scratch);
    fd_close(&fd);
    return same || changed(error);
}

static bool check_citation(Arena *scratch, const Evidence *evidence, int fd, Citation *citation,
                           Error *error)
{
    const char *problem = "there is no such record";
    if (citation->seq >= 1 && citation->seq <= (int64_t)evidence->places.count) {
        Record record;
        Testimony testimony;
        if (!read_again(scratch, fd, &evidence->places.items[citation->seq - 1], &record))
            return changed(error);
        problem = testimony_of(scratch, &record, &testimony)
                      ? testimony_quote_problem(scratch, &testimony, citation->quote)
                      : "that record is not evidence";
    }
    citation->verified = !problem;
    citation->problem = str_from(problem);
    citation->quote = utf8_take(citation->quote, QUOTE_KEPT);
    return true;
}

bool evidence_check(const Evidence *evidence, Answer *answer, Error *error)
{
    int fd = file_open_regular(evidence->session->path.ptr, NULL, error);
    bool checked = fd >= 0;
    Arena scratch = {0};
    for (size_t i = 0; i < answer->findings.count; i++) {
        ReviewFinding *finding = &answer->findings.items[i];
        for (size_t j = 0; checked && j < finding->evidence.count; j++) {
            checked = check_citation(&scratch, evidence, fd, &finding->evidence.items[j], error);
            arena_reset(&scratch);
        }
    }
    arena_free(&scratch);
    fd_close(&fd);
    return checked;
}
