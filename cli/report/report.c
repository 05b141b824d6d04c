#include "cli/report/report.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/system/clock.h"
#include "base/text/base64.h"
#include "base/text/text.h"
#include "base/version.h"
#include "cli/report/assets.h"
#include "cli/report/outline.h"
#include "cli/report/patches.h"
#include "cli/terminal/progress.h"
#include "cli/terminal/words.h"
#include "cli/views/verification.h"
#include "ledger/excerpt.h"

#define ACTIVITY_STEP_MS (15 * MINUTE_MS)

#define HEAD_LEFT_OUT "v session host prev body_sha256 policy entry part provenance"
#define BODY_LEFT_OUT "salt world input_digest paths output payload transcript redacted"

typedef struct {
    FILE *out;
    const Report *report;
    size_t text_limit; /* of the record in hand */
    int64_t records;   /* written so far, of this session */
    Map activity;      /* its calls, by the start of the step that they fall in */
    Map cited;         /* the records that its findings quote, by "#SEQ", and their calls' ids */
    Str first_hash;    /* which tells it from another session with the same id */
    Patches patches;
} Writer;

/* Whether a JSON string can go into the page as it is spelled. */
static bool is_harmless(Str token)
{
    for (size_t i = 0; i < token.len; i++) {
        unsigned char c = (unsigned char)token.ptr[i];
        if (c == '<' || c >= 0x7F || (c == '\\' && !str_has_char(STR("nt\"\\"), token.ptr[++i])))
            return false;
    }
    return true;
}

static Str for_the_page(const Writer *writer, Str text, Arena *scratch)
{
    Str kept = utf8_take(text, writer->text_limit);
    Buf plain = buf_new(scratch);
    for (size_t at; (at = str_find(kept, STR("\r\n"))) != STR_NOT_FOUND;
         kept = str_skip(kept, at + 1))
        buf_add(&plain, str_take(kept, at));
    buf_add(&plain, kept);
    if (text.len > writer->text_limit)
        buf_format(&plain, "\n[… %s in all, which `hooktally report --full` keeps]",
                   words_size(scratch, (int64_t)text.len).ptr);
    return text_visible(scratch, buf_str(&plain));
}

/* Writes the one value in `json`, fit to stand inside a script element. */
static void embed(const Writer *writer, const Buf *json, Arena *scratch)
{
    Buf out = buf_new(scratch);
    Json token;
    for (Str rest = buf_str(json); json_next_token(&rest, &token);) {
        if (token.ptr[0] != '"' ||
            (token.len <= writer->text_limit && is_harmless(json_source(token))))
            buf_add(&out, json_source(token));
        else
            json_quote(&out, for_the_page(writer, json_string(scratch, token), scratch));
    }
    for (Str rest = buf_str(&out); rest.len;) {
        Str run = str_take(rest, str_find_char(rest, '<'));
        fwrite(run.ptr, 1, run.len, writer->out);
        fputs(run.len < rest.len ? "\\u003c" : "", writer->out);
        rest = str_skip(rest, run.len + 1);
    }
}

static void put_members(Buf *out, const char *key, Json object, const char *left_out)
{
    json_open_object(out, key);
    outline_put_members(out, object, left_out);
    json_close_object(out);
}

static Str seq_key(Arena *arena, int64_t seq)
{
    return arena_format(arena, "#%" PRId64, seq);
}

static void note_citations(void *context, const Record *record, Arena *scratch)
{
    Writer *writer = context;
    if (!record_is(record, KIND_VERDICT))
        return;
    for (JsonCursor at = json_each(json_get(record_body(record), "findings")); json_next(&at);)
        for (JsonCursor cited = json_each(json_get(at.value, "evidence")); json_next(&cited);)
            map_put(&writer->cited, seq_key(scratch, json_int(json_get(cited.value, "seq"), 0)));
}

/* A quote may be anywhere in the record that a finding cites, or in what came of that call. */
static bool is_cited(Writer *writer, const Record *record, Arena *scratch)
{
    Map *cited = &writer->cited;
    if (cited->entries.count == 0)
        return false;
    if (!map_find(cited, seq_key(scratch, record->seq)))
        return record->call.len && map_find(cited, record->call);
    if (record->call.len)
        map_put(cited, record->call);
    return true;
}

static const char *body_left_out(const Record *record)
{
    /* A session's record keeps its text apart, to tell a last message from mere fields. */
    if (record_is(record, KIND_SESSION))
        return BODY_LEFT_OUT;
    return record_is(record, KIND_CHANGE) ? BODY_LEFT_OUT " files folders" : BODY_LEFT_OUT " text";
}

static void put_call(Buf *out, Writer *writer, const Record *call, Json input)
{
    Arena *scratch = out->arena;
    json_put_str(out, "text", excerpt_subject(scratch, call->tool, input));
    patches_put_edits(out, &writer->patches, call->tool, input);
    int64_t step = record_time_ms(call) / ACTIVITY_STEP_MS * ACTIVITY_STEP_MS;
    map_put(&writer->activity, arena_format(scratch, "%" PRId64, step))->number++;
}

static void limit_texts(Writer *writer, bool whole)
{
    writer->text_limit = whole || writer->report->whole_texts ? SIZE_MAX : REPORT_TEXT_LIMIT;
    writer->patches.limit = writer->text_limit;
}

static void write_record(void *context, const Record *record, Arena *scratch)
{
    Writer *writer = context;
    Buf head = buf_new(scratch), json = buf_new(scratch);
    buf_add(&head, record->head);
    buf_add_char(&head, '}');
    Json body = record_body(record);
    limit_texts(writer, is_cited(writer, record, scratch));
    if (!writer->records)
        writer->first_hash = arena_copy(writer->activity.arena, str_take(record->hash, 12));
    json_open_object(&json, NULL);
    put_members(&json, "head", json_written(&head), HEAD_LEFT_OUT);
    put_members(&json, "body", body, body_left_out(record));
    json_put_str(&json, "hash", record->hash);
    if (excerpt_is_erased(record))
        json_put_bool(&json, "erased", true);
    if (record_is(record, KIND_CALL))
        put_call(&json, writer, record, json_get(body, "input"));
    else if (record_is(record, KIND_CHANGE))
        patches_put_files(&json, &writer->patches, body);
    else
        json_put_some(&json, "text", excerpt_text(scratch, record));
    json_close_object(&json);
    fputs(writer->records++ ? ",\n" : "", writer->out);
    embed(writer, &json, scratch);
}

static bool write_records(Writer *writer, const Summary *session, Arena *arena, Error *error)
{
    const Report *report = writer->report;
    Kept *kept =
        view_is_at_home(report->invocation, session) ? kept_open(arena, report->home->path) : NULL;
    writer->records = 0;
    writer->first_hash = STR("");
    writer->activity = map_new(arena);
    writer->cited = map_new(arena);
    writer->patches =
        (Patches){report->home, kept, .room = report->whole_texts ? INT64_MAX : REPORT_DIFFS_LIMIT};
    bool written = (session->numbers.findings == 0 ||
                    view_records(&session->stored, note_citations, writer, error)) &&
                   view_records(&session->stored, write_record, writer, error);
    limit_texts(writer, false);
    if (kept)
        kept_close(kept);
    return written;
}

/* Two elements: the records, which the page parses only when it shows them, and an outline. */
static bool write_session(Writer *writer, size_t index, Arena *arena, Error *error)
{
    const Summary *session = &writer->report->sessions.items[index];
    const ChainCheck *checks = writer->report->verification.checks;
    fputs("<script type=\"application/json\" class=\"records\">[", writer->out);
    Buf outline = buf_new(arena);
    json_open_object(&outline, NULL);
    if (!write_records(writer, session, arena, error) ||
        !outline_put(&outline, writer->report->invocation, session, error))
        return false;
    json_put_str(&outline, "first_hash", writer->first_hash);
    ChainCheck check = checks ? checks[index] : verify_session(arena, &session->stored);
    if (check.state != CHAIN_INTACT)
        trouble_saying("session %.*s: %s", STR_ARG(session->stored.id),
                       verify_summary(arena, &check).ptr);
    verification_put(&outline, &check, writer->report->verification.with_anchors);
    json_open_object(&outline, "activity");
    for (size_t i = 0; i < writer->activity.entries.count; i++) {
        json_put_key(&outline, writer->activity.entries.items[i].key);
        json_put_int(&outline, NULL, writer->activity.entries.items[i].number);
    }
    json_close_object(&outline);
    json_close_object(&outline);
    fputs("]</script>\n<script type=\"application/json\" class=\"outline\">", writer->out);
    embed(writer, &outline, arena);
    fputs("</script>\n", writer->out);
    return true;
}

static bool write_sessions(Writer *writer, Error *error)
{
    const SummaryList *sessions = &writer->report->sessions;
    Arena arena = {0};
    Progress progress = progress_start("Writing the report", (int64_t)sessions->count);
    bool written = true;
    for (size_t i = 0; written && i < sessions->count; i++, arena_reset(&arena)) {
        progress_show(&progress, (int64_t)i);
        written = write_session(writer, i, &arena, error);
    }
    progress_clear(&progress);
    arena_free(&arena);
    return written;
}

static void write_source_hash(FILE *out, Str source)
{
    Digest digest = sha256(source);
    Arena scratch = {0};
    fprintf(out, "'sha256-%s'", base64_encode(&scratch, digest_bytes(&digest)).ptr);
    arena_free(&scratch);
}

static void write_deleted(const Writer *writer)
{
    int64_t deleted = writer->report->verification.deleted;
    if (deleted == 0)
        return;
    Arena scratch = {0};
    Str words =
        arena_format(&scratch, "%s deleted, and this report does not show %s",
                     words_count(&scratch, deleted, "sealed session was|sealed sessions were").ptr,
                     deleted == 1 ? "it" : "them");
    trouble_saying("%s; see `hooktally verify`", words.ptr);
    fprintf(writer->out,
            "<aside id=\"deleted\" class=\"checks\" data-count=\"%lld\"><div class=\"check bad\">"
            "<strong>Tampered</strong><span>%s.</span></div></aside>\n",
            (long long)deleted, words.ptr);
    arena_free(&scratch);
}

/* What stands for {{name}} in page.html. */
static bool fill(Writer *writer, Str name, Error *error)
{
    Str source = str_starts(name, STR("style")) ? report_style : report_script;
    Timestamp now = timestamp_format(clock_now_ms());
    if (str_is(name, "sessions"))
        return write_sessions(writer, error);
    if (str_is(name, "deleted"))
        write_deleted(writer);
    else if (str_is(name, "version"))
        fputs(HOOKTALLY_VERSION, writer->out);
    else if (str_is(name, "time"))
        fprintf(writer->out, "%.10s at %.5s UTC", now.text, now.text + sizeof "2026-12-25");
    else if (str_ends(name, STR("-hash")))
        write_source_hash(writer->out, source);
    else
        fwrite(source.ptr, 1, source.len, writer->out);
    return true;
}

bool report_write(FILE *out, const Report *report, Error *error)
{
    Writer writer = {.out = out, .report = report};
    for (Str rest = report_page; rest.len;) {
        Str markup = str_take(rest, str_find(rest, STR("{{")));
        fwrite(markup.ptr, 1, markup.len, out);
        rest = str_skip(rest, markup.len + 2);
        Str name = str_take(rest, str_find(rest, STR("}}")));
        rest = str_skip(rest, name.len + 2);
        if (name.len && !fill(&writer, name, error))
            return false;
    }
    return true;
}
