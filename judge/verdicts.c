#include "judge/verdicts.h"

#include "audit/verify/verify.h"
#include "base/system/account.h"
#include "base/system/places.h"
#include "ledger/ledger.h"
#include "ledger/reader.h"

Str verdicts_holder_apart(Arena *arena, Str subject)
{
    return session_id_clean(arena, arena_format(arena, "review-%.*s", STR_ARG(subject)));
}

static Str verdicts_holder(Arena *arena, const Home *home, const StoredSession *subject)
{
    return session_is_own(arena, home, subject) ? subject->id
                                                : verdicts_holder_apart(arena, subject->id);
}

static Severity verdict_severity(const ReviewVerdict *verdict)
{
    Severity worst = SEVERITY_NONE;
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (verdict->findings.items[i].severity > worst)
            worst = verdict->findings.items[i].severity;
    return worst;
}

void review_usage_put(Buf *out, ReviewUsage usage)
{
    json_open_object(out, "usage");
    json_put_int(out, "input_tokens", usage.input_tokens);
    json_put_int(out, "output_tokens", usage.output_tokens);
    if (usage.cost_microusd)
        json_put_int(out, "cost_microusd", usage.cost_microusd);
    json_close_object(out);
}

/* The numbers are a server's word. */
static int64_t plausible(int64_t count)
{
    return count < 0 || count > INT32_MAX ? 0 : count;
}

void review_usage_add(ReviewUsage *total, ReviewUsage more)
{
    total->input_tokens += plausible(more.input_tokens);
    total->output_tokens += plausible(more.output_tokens);
    total->cost_microusd += plausible(more.cost_microusd);
}

static Str copy_of(Arena *arena, Json value)
{
    return arena_copy(arena, json_string(arena, value));
}

static VerdictScope scope_of(Json name)
{
    return json_is(name, "whole")  ? VERDICT_LAST_PASS
           : json_is(name, "part") ? VERDICT_PART
                                   : VERDICT_TO_END;
}

static ReviewVerdict verdict_of(Arena *arena, const Record *record)
{
    Json body = record_body(record);
    return (ReviewVerdict){
        .seq = record->seq,
        .range = {json_int(record_head(record, "from"), 0), json_int(record_head(record, "to"), 0)},
        .scope = scope_of(record_head(record, "scope")),
        .last = copy_of(arena, record_head(record, "last")),
        .rubric = copy_of(arena, record_head(record, "rubric")),
        .reviewer = copy_of(arena, record_head(record, "reviewer")),
        .backend = copy_of(arena, json_get(body, "backend")),
        .model = copy_of(arena, json_get(body, "model")),
        .summary = copy_of(arena, json_get(body, "summary")),
        .findings = findings_read(arena, json_get(body, "findings")),
        .unsupported = findings_read(arena, json_get(body, "unsupported")),
        .sent = json_int(json_get(body, "records"), 0),
        .trimmed = json_int(json_get(body, "trimmed"), 0),
        .erased = json_int(json_get(body, "erased"), 0),
        .usage = {json_int(json_at(body, "usage.input_tokens"), 0),
                  json_int(json_at(body, "usage.output_tokens"), 0),
                  json_int(json_at(body, "usage.cost_microusd"), 0)},
    };
}

static bool is_about(const ReviewVerdict *verdict, const Evidence *evidence)
{
    SeqRange range = verdict->range;
    Digest last;
    return range.from >= 1 && range.from <= range.to &&
           range.to <= (int64_t)evidence->places.count && digest_from_hex(verdict->last, &last) &&
           digest_eq(last, evidence->places.items[range.to - 1].hash);
}

static void apply_dismissal(ReviewVerdictList *verdicts, const Record *record)
{
    int64_t of = json_int(record_head(record, "of"), 0);
    int64_t number = json_int(record_head(record, "finding"), 0);
    for (size_t i = 0; i < verdicts->count; i++) {
        ReviewFindingList *findings = &verdicts->items[i].findings;
        for (size_t j = 0; verdicts->items[i].seq == of && j < findings->count; j++)
            findings->items[j].dismissed |= !number || number == (int64_t)j + 1;
    }
}

bool verdicts_read(Arena *arena, const Home *home, const Evidence *evidence,
                   ReviewVerdictList *verdicts, Error *error)
{
    StoredSession holder = *evidence->session;
    Str id = verdicts_holder(arena, home, &holder);
    if (!str_eq(id, holder.id)) {
        if (!source_find(arena, home->path, id, &holder))
            return true;
        ChainCheck check = verify_session(arena, &holder);
        if (check.state != CHAIN_INTACT)
            return fail(error, "%s, which holds its verdicts, is %s", holder.id.ptr,
                        verify_summary(arena, &check).ptr);
    }
    RecordReader reader;
    if (!reader_open(&reader, holder.path.ptr, holder.start, holder.end, error))
        return false;
    for (Record record; reader_next(&reader, &record);) {
        if (record_is(&record, KIND_DISMISSAL))
            apply_dismissal(verdicts, &record);
        if (!record_is(&record, KIND_VERDICT) || !record.body.len)
            continue;
        ReviewVerdict verdict = verdict_of(arena, &record);
        if (is_about(&verdict, evidence))
            *LIST_PUSH(arena, verdicts) = verdict;
    }
    reader_close(&reader);
    return true;
}

static void put_findings(Buf *out, const char *key, const ReviewFindingList *findings)
{
    json_open_array(out, key);
    for (size_t i = 0; i < findings->count; i++) {
        json_open_object(out, NULL);
        finding_put_members(out, &findings->items[i]);
        json_close_object(out);
    }
    json_close_array(out);
}

static Draft draft_of(Arena *arena, const ReviewVerdict *verdict)
{
    Draft draft = draft_new(arena, KIND_VERDICT, "cli");
    json_put_int(&draft.head, "from", verdict->range.from);
    json_put_int(&draft.head, "to", verdict->range.to);
    if (verdict->scope != VERDICT_TO_END)
        json_put_text(&draft.head, "scope", verdict->scope == VERDICT_PART ? "part" : "whole");
    json_put_str(&draft.head, "last", verdict->last);
    json_put_str(&draft.head, "rubric", verdict->rubric);
    json_put_str(&draft.head, "reviewer", verdict->reviewer);
    json_put_int(&draft.head, "findings", (int64_t)verdict->findings.count);
    json_put_int(&draft.head, "unsupported", (int64_t)verdict->unsupported.count);
    if (verdict->findings.count)
        json_put_text(&draft.head, "severity", severity_name(verdict_severity(verdict)));

    json_put_str(&draft.body, "by", account_name(arena));
    json_put_str(&draft.body, "backend", verdict->backend);
    json_put_str(&draft.body, "model", verdict->model);
    json_put_str(&draft.body, "summary", verdict->summary);
    put_findings(&draft.body, "findings", &verdict->findings);
    put_findings(&draft.body, "unsupported", &verdict->unsupported);
    json_put_int(&draft.body, "records", verdict->sent);
    json_put_int(&draft.body, "trimmed", verdict->trimmed);
    json_put_int(&draft.body, "erased", verdict->erased);
    review_usage_put(&draft.body, verdict->usage);
    return draft;
}

/* A body that is too large is cut, and a verdict that lost its findings would read as clean. */
static bool holds_every_finding(const Draft *draft, const ReviewVerdict *verdict)
{
    Json body = {0};
    json_parse(draft->stored_body, &body, NULL);
    return findings_read(draft->arena, json_get(body, "findings")).count ==
               verdict->findings.count &&
           findings_read(draft->arena, json_get(body, "unsupported")).count ==
               verdict->unsupported.count;
}

/* No agent runs in a holder, so it ends as it starts. */
static void begin_holder(Arena *arena, Chain *chain, const StoredSession *subject)
{
    Draft start = draft_new(arena, KIND_SESSION, "cli"),
          end = draft_new(arena, KIND_SESSION, "cli");
    start.event = "start";
    json_put_str(&start.head, "subject", subject->id);
    json_put_str(&start.body, "user", account_name(arena));
    json_put_str(&start.body, "machine", machine_name(arena));
    json_put_text(&start.body, "cause", "review");
    chain_add(chain, &start);
    end.event = "end";
    chain_add(chain, &end);
}

bool verdict_store(Arena *arena, Home *home, const StoredSession *subject, bool closed,
                   ReviewVerdict *verdict, Error *error)
{
    Str holder = verdicts_holder(arena, home, subject);
    bool is_foreign = !str_eq(holder, subject->id);
    Draft draft = draft_of(arena, verdict);
    if (is_foreign)
        json_put_str(&draft.head, "subject", subject->id);
    draft_finish(&draft, home);
    if (!holds_every_finding(&draft, verdict))
        return fail(error, "its findings are too large for one record");

    Ledger ledger;
    if (!ledger_open(&ledger, arena, home, holder, VERB_LOCK_WAIT_MS, error))
        return false;
    if (is_foreign && ledger.chain.tip.seq == 0)
        begin_holder(arena, &ledger.chain, subject);
    bool stored = is_foreign || ledger.chain.tip.seq >= verdict->range.to ||
                  fail(error, "the session was removed during the review");
    if (stored) {
        Record record = chain_add(&ledger.chain, &draft);
        stored = ledger_commit(&ledger, is_foreign || closed ? SEAL_CLOSED : SEAL_NOW, error);
        if (stored)
            *verdict = verdict_of(arena, &record);
    }
    ledger_close(&ledger);
    return stored;
}
