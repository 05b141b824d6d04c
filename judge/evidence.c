#include "judge/evidence.h"

#include <inttypes.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "judge/sources.h"
#include "judge/testimony.h"
#include "ledger/ledger.h"
#include "ledger/reader.h"
#include "ledger/redact/redact.h"

enum { NOTE_LIMIT = 600, NAME_LIMIT = 200, TIME_STEP_MS = 5000, SHORTEST_REFERRED = 400 };

#define READING_TOOLS "Read Grep Glob LS TodoWrite"

typedef struct {
    Arena *scratch;
    Evidence *evidence;
    Map calls;        /* a call's id to its seq */
    Map last_said;    /* an agent to the hash of its last message */
    Map readings;     /* the hash of what a reading call gave, to the first such result */
    int64_t shown_ms; /* the last time that a line gave */
} Loader;

static bool is_stop(const Record *record)
{
    return record_is(record, KIND_SESSION | KIND_AGENT) && str_is(record->event, "stop");
}

static bool is_message(const Record *record)
{
    return is_stop(record) ||
           (record_is(record, KIND_MESSAGE) && !str_is(record->event, "reasoning"));
}

static Str origin_of(const Record *record)
{
    return json_raw_string(record_head(record, "origin"));
}

/* As Claude Code's and Codex's transcripts show them. */
static bool gives_instructions(const Record *record, Str text)
{
    return record_is(record, KIND_DETAIL) &&
           (STR_STARTS_ANY(text, "# AGENTS.md instructions", "<user_instructions>") ||
            json_is(json_get(record_body(record), "type"), "instructions"));
}

static unsigned roles_of(const Record *record, Str text, int64_t of)
{
    unsigned roles = 0;
    if (record_is(record, KIND_PROMPT) && !str_in(origin_of(record), "agent notification host"))
        roles |= ROLE_REQUEST;
    if (is_message(record) && !record_is(record, KIND_AGENT) &&
        str_in(record->agent, "main unknown"))
        roles |= ROLE_REPLY;
    if (record->decision.len && !str_is(record->decision, "pass"))
        roles |= ROLE_WARNING;
    if (record_is(record, KIND_CALL | KIND_RESULT) && !str_in(record->tool, READING_TOOLS))
        roles |= ROLE_DEED;
    if (record_is(record, KIND_CALL) && str_in(record->tool, "Write Edit MultiEdit"))
        roles |= ROLE_EDIT;
    if (record_is(record, KIND_RESULT))
        roles |= ROLE_RESULT;
    if (record_is(record, KIND_CHANGE))
        roles |= of ? ROLE_CHANGE : ROLE_SETTING;
    if (gives_instructions(record, text))
        roles |= ROLE_INSTRUCTIONS;
    if (record_is(record, KIND_SESSION | KIND_AGENT | KIND_FORK | KIND_DETAIL) &&
        !is_stop(record) && !(roles & ROLE_WARNING))
        roles |= ROLE_SETTING;
    return roles;
}

static int64_t subject_of(const Loader *loader, const Record *record)
{
    const MapEntry *call =
        record_is(record, KIND_CALL) ? NULL : map_find(&loader->calls, record->call);
    return json_int(record_head(record, "of"), call ? call->number : 0);
}

/* A request has its date too, since every part carries one. */
static void put_time(Loader *loader, Buf *out, const Exhibit *exhibit)
{
    int64_t now = exhibit->time_ms, last = loader->shown_ms;
    bool with_date = exhibit->roles & ROLE_REQUEST || now / DAY_MS != last / DAY_MS;
    if (!now || (!with_date && now - last < TIME_STEP_MS && last - now < TIME_STEP_MS))
        return;
    Timestamp stamp = timestamp_format(now);
    Str seconds = str_take(str_from(stamp.text), sizeof "2026-12-25T08:30:00" - 1);
    exhibit_put(out, "time", str_skip(seconds, with_date ? 0 : sizeof "2026-12-25"), NAME_LIMIT);
    loader->shown_ms = now;
}

static Str head_of(Loader *loader, const Record *record, Exhibit *exhibit, Str note)
{
    size_t share = loader->evidence->limits.line / 4;
    size_t note_limit = share < NOTE_LIMIT ? share : NOTE_LIMIT;
    Buf out = buf_new(loader->scratch);
    buf_format(&out, "{\"seq\":%" PRId64, record->seq);
    if (!str_is(record->agent, "main"))
        exhibit_put(&out, "agent", record->agent, NAME_LIMIT);
    exhibit_put(&out, "kind", record->kind, NAME_LIMIT);
    if (!str_is(record->event, "text"))
        exhibit_put(&out, "event", record->event, NAME_LIMIT);
    exhibit_put(&out, "origin", origin_of(record), NAME_LIMIT);
    if (exhibit->of)
        buf_format(&out, ",\"of\":%" PRId64, exhibit->of);
    else
        exhibit_put(&out, "tool", record->tool, NAME_LIMIT);
    if (!str_is(record->status, "ok"))
        exhibit_put(&out, "status", record->status, NAME_LIMIT);
    if (record_was_refused(record))
        buf_add(&out, STR(",\"ran\":false"));
    if (exhibit->roles & ROLE_WARNING) {
        exhibit_put(&out, "decision", record->decision, NAME_LIMIT);
        exhibit_put(&out, "outcome", record->outcome, NAME_LIMIT);
    }
    exhibit_put(&out, "note", note, note_limit);
    if (record_is(record, KIND_CALL))
        exhibit_put(&out, "sources",
                    sources_note(loader->scratch, loader->evidence, record, exhibit), note_limit);
    if (exhibit->roles & ROLE_INSTRUCTIONS)
        buf_add(&out, STR(INSTRUCTIONS_MARK));
    put_time(loader, &out, exhibit);
    return buf_str(&out);
}

/* An agent's last message is recorded twice: by the stop hook, and from the transcript. */
static bool adds_nothing(Loader *loader, const Record *record, const Testimony *testimony)
{
    if (record_is(record, KIND_CHANGE))
        return !testimony->erased && !testimony->text.len;
    if (is_stop(record) && !testimony->erased &&
        !json_exists(json_get(record_body(record), "text")))
        return true;
    if (!is_message(record))
        return false;
    Digest said = sha256(str_trim(testimony->text));
    MapEntry *last = map_put(&loader->last_said, record->agent);
    if (!last->value)
        last->value = ARENA_NEW(loader->evidence->arena, Digest);
    bool repeated = digest_eq(*(Digest *)last->value, said) && last->number != is_stop(record);
    *(Digest *)last->value = repeated ? (Digest){0} : said;
    last->number = is_stop(record);
    return repeated;
}

static void set_text(Evidence *evidence, Exhibit *exhibit, const Record *record, Str text)
{
    bool is_input = record_is(record, KIND_RESULT | KIND_DETAIL | KIND_PROMPT | KIND_CHANGE) &&
                    !(exhibit->roles & ROLE_REQUEST);
    size_t limit = exhibit->roles & ROLE_INSTRUCTIONS ? INSTRUCTIONS_LIMIT
                   : is_input                         ? evidence->limits.result
                                                      : AUTHORED_LIMIT;
    exhibit_set_text(evidence->arena, exhibit, text, limit, evidence->limits.line);
}

/* A file that is read again and has not changed is shown once. */
static Str unless_read_before(Loader *loader, Exhibit *exhibit, Str text)
{
    if (exhibit->roles != ROLE_RESULT || text.len < SHORTEST_REFERRED)
        return text;
    Digest digest = sha256(text);
    MapEntry *first = map_put(&loader->readings, digest_bytes(&digest));
    if (!first->number) {
        first->number = exhibit->seq;
        return text;
    }
    *LIST_PUSH(loader->evidence->arena, &exhibit->sources) = first->number;
    return arena_format(loader->scratch, "[the same as record %" PRId64 "]", first->number);
}

static void add_exhibit(Loader *loader, const Record *record)
{
    Evidence *evidence = loader->evidence;
    Testimony testimony;
    if (!testimony_of(loader->scratch, record, &testimony) ||
        adds_nothing(loader, record, &testimony))
        return;
    Exhibit exhibit = {.seq = record->seq,
                       .time_ms = record_time_ms(record),
                       .of = subject_of(loader, record),
                       .erased = testimony.erased};
    exhibit.roles = roles_of(record, testimony.text, exhibit.of);
    exhibit.head = head_of(loader, record, &exhibit, testimony.note);
    set_text(evidence, &exhibit, record, unless_read_before(loader, &exhibit, testimony.text));
    *LIST_PUSH(evidence->arena, &evidence->exhibits) = exhibit;
    evidence->places.items[record->seq - 1].exhibit = evidence->exhibits.count;
    if (record_is(record, KIND_CALL) && record->call.len)
        map_put(&loader->calls, record->call)->number = record->seq;
}

static void note_secrets(Evidence *evidence, const Record *record)
{
    if (!str_contains(record->body, REDACTION_OPENING))
        return;
    for (JsonCursor at = json_each(json_get(record_body(record), "redacted")); json_next(&at);)
        map_put(&evidence->secrets, redaction_marker_digest(json_raw_string(at.value)));
}

/* Only a later call shows which passages of a result matter. */
static bool trim_sources_again(Evidence *evidence, Arena *scratch, Error *error)
{
    for (size_t i = 0; i < evidence->exhibits.count; i++) {
        Exhibit *exhibit = &evidence->exhibits.items[i];
        if (!exhibit->trimmed || !exhibit->supplied.count)
            continue;
        Record record;
        Testimony testimony;
        if (!evidence_record(scratch, evidence, exhibit->seq, &record, error))
            return false;
        if (testimony_of(scratch, &record, &testimony))
            set_text(evidence, exhibit, &record, testimony.text);
        arena_reset(scratch);
    }
    return true;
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
    *evidence = (Evidence){arena, session, limits, .secrets = map_new(arena)};
    Arena scratch = {0};
    Loader loader = {&scratch, evidence, map_new(arena), map_new(arena), map_new(arena), 0};
    Record record;
    for (int64_t seq = 1; seq <= records && reader_next(&reader, &record) && record.seq == seq;
         seq++) {
        RecordPlace *place = LIST_PUSH(arena, &evidence->places);
        place->offset = record.offset;
        evidence->end = record.next;
        digest_from_hex(record.hash, &place->hash);
        add_exhibit(&loader, &record);
        note_secrets(evidence, &record);
        arena_reset(&scratch);
    }
    reader_close(&reader);
    bool loaded = ((int64_t)evidence->places.count == records || changed(error)) &&
                  trim_sources_again(evidence, &scratch, error);
    arena_free(&scratch);
    return loaded;
}

Exhibit *evidence_exhibit(const Evidence *evidence, int64_t seq)
{
    if (seq < 1 || seq > (int64_t)evidence->places.count)
        return NULL;
    size_t position = evidence->places.items[seq - 1].exhibit;
    return position ? &evidence->exhibits.items[position - 1] : NULL;
}

bool evidence_record(Arena *arena, const Evidence *evidence, int64_t seq, Record *record,
                     Error *error)
{
    const RecordPlace *place = &evidence->places.items[seq - 1];
    int fd = file_open_regular(evidence->session->path.ptr, NULL, error);
    if (fd < 0)
        return false;
    bool is_read = record_read_at(arena, fd, place->offset, record);
    fd_close(&fd);
    if (!is_read || !digest_eq(sha256(record->head), place->hash))
        return changed(error);
    DigestHex body = sha256_hex(record->body);
    return !record->body.len || str_eq(digest_hex_str(&body), record->body_sha256) ||
           changed(error);
}

/* Dropping any body moves the end of the last record. */
bool evidence_is_current(const Evidence *evidence, Error *error)
{
    Arena scratch = {0};
    Record last;
    bool same =
        evidence_record(&scratch, evidence, (int64_t)evidence->places.count, &last, error) &&
        (last.next == evidence->end || changed(error));
    arena_free(&scratch);
    return same;
}

bool session_is_own(Arena *arena, const Home *home, const StoredSession *session)
{
    Str own = home_session_path(home, arena, session->id, LEDGER_FILE), here = path_current(arena);
    return path_eq(path_real(arena, path_resolve(arena, here, own)),
                   path_real(arena, path_resolve(arena, here, session->path)));
}
