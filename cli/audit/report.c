#include "cli/audit/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/json/json_write.h"
#include "base/system/clock.h"
#include "base/text/text.h"
#include "base/version.h"
#include "cli/audit/times.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "cli/verb.h"

enum { PROBLEMS_SHOWN = 20, ERASURES_SHOWN = 10, LINE_LIMIT = 1000, INDENT = 15 };

const char *const property_names[PROPERTY_COUNT] = {"intact", "anchored", "complete", "whole"};

#define SAY(report, property, ...)                                                                 \
    str_list_add((report)->audit->arena, &(report)->sentences[property],                           \
                 arena_format((report)->audit->arena, __VA_ARGS__))

static const char *count(const AuditReport *report, int64_t number, const char *noun)
{
    return words_count(report->audit->arena, number, noun).ptr;
}

int trouble_or_tampering(const Error *error)
{
    trouble(error);
    return error->code == EBADMSG ? EXIT_FOUND : EXIT_TROUBLE;
}

Str problem_words(Arena *arena, const Problem *problem)
{
    Buf words = buf_new(arena);
    if (problem->session.len)
        buf_format(&words, "session %.*s", STR_ARG(problem->session));
    else
        buf_add(&words, problem->file);
    if (problem->record)
        buf_format(&words, ", record %" PRId64, problem->record);
    buf_format(&words, "%s%.*s", words.len ? ": " : "", STR_ARG(problem->words));
    return buf_str(&words);
}

static void say_problems(AuditReport *report)
{
    const ProblemList *problems = &report->audit->problems;
    for (size_t i = 0; i < problems->count && i < PROBLEMS_SHOWN; i++)
        SAY(report, INTACT, "%s: %s.",
            problems->items[i].state == CHAIN_TAMPERED ? "Tampered" : "Cannot read",
            problem_words(report->audit->arena, &problems->items[i]).ptr);
    if (problems->count > PROBLEMS_SHOWN)
        SAY(report, INTACT, "And %s; --json lists them all.",
            count(report, (int64_t)problems->count - PROBLEMS_SHOWN, "more problem"));
}

static void say_torn(AuditReport *report, const char *owner, Str name, const ChainCheck *check)
{
    if (check->torn_bytes && check->state == CHAIN_INTACT &&
        report->sentences[INTACT].count < 2 * PROBLEMS_SHOWN)
        SAY(report, INTACT,
            "%s%.*s ends in a torn write of %s after record %" PRId64
            ", left by a crash or by a hook that is still writing. No sealed record is lost.",
            owner, STR_ARG(name), count(report, check->torn_bytes, "byte"), check->records);
}

static void say_unsealed(AuditReport *report)
{
    const Audit *audit = report->audit;
    int64_t unsealed = audit->total.records - audit->total.sealed, never_sealed = 0;
    for (size_t i = 0; i < audit->sessions.count; i++)
        never_sealed += audit->checks[i].records > 0 && audit->checks[i].sealed == 0;
    if (unsealed)
        SAY(report, INTACT, "%s not sealed yet, so a change there might not show.",
            count(report, unsealed, "record is|records are"));
    if (never_sealed)
        SAY(report, INTACT,
            "%s no seal at all, though each is sealed as it opens: sealing failed, or seals were "
            "removed.",
            count(report, never_sealed, "session has|sessions have"));
}

static void say_intact(AuditReport *report)
{
    const Audit *audit = report->audit;
    const ChainCheck *total = &audit->total;
    int64_t repairs = total->repairs + audit->seals->check.repairs;
    if (audit->problems.count)
        say_problems(report);
    else if (total->records == 0)
        SAY(report, INTACT, "No records were found, so nothing was verified.");
    else if (audit->archive->kind == ARCHIVE_LEDGER)
        SAY(report, INTACT,
            "Every record matches its hash and follows the one before. A ledger "
            "alone has no seals, so records cut from its end would not show.");
    else
        SAY(report, INTACT,
            "Every record matches its hash and follows the one before, and every "
            "seal agrees.");
    if (report->holds[INTACT] && audit->archive->kind != ARCHIVE_LEDGER)
        say_unsealed(report);
    if (report->holds[INTACT] && archive_is_bundle(audit->archive))
        SAY(report, INTACT,
            "The manifest is signed, so no session or body was taken out after bundling.");
    if (report->holds[INTACT] && audit->archive->has_proof)
        SAY(report, INTACT,
            "A proof stands for the home's other seals. That none of them is of these sessions is "
            "the machine's own word; a fleet's check or `bundle --all-seals` shows it.");
    say_torn(report, "", STR(SEALS_FILE), &audit->seals->check);
    for (size_t i = 0; i < audit->sessions.count; i++)
        say_torn(report, "Session ", audit->sessions.items[i].id, &audit->checks[i]);
    if (repairs)
        SAY(report, INTACT, "%s a write that a crash or a disk fault left unfinished.",
            count(report, repairs, "repair record describes|repair records each describe"));
}

static void say_key(AuditReport *report)
{
    const Audit *audit = report->audit;
    if (!audit->checkpoint_holds && audit->anchors.held == 0)
        return;
    Str origin = audit->has_checkpoint ? audit->checkpoint.origin : audit->logs.origins.items[0];
    if (audit->self_asserted)
        SAY(report, ANCHORED,
            "The key of %.*s is self-asserted: it was found only beside the data. Give --key or "
            "--roster to say whose it must be.",
            STR_ARG(origin));
    else
        SAY(report, ANCHORED, "The signatures are by the trusted key of %.*s.", STR_ARG(origin));
}

static void say_coverage(AuditReport *report)
{
    const Audit *audit = report->audit;
    const char *stores = words_list(audit->arena, &report->anchors->stores).ptr;
    int64_t after = audit->total.records - audit->total.anchored;
    if (audit->anchors.held == 0) {
        SAY(report, ANCHORED,
            "No anchor in %s vouches for these records, so their owner could have rewritten them "
            "all.",
            stores);
        return;
    }
    SAY(report, ANCHORED, "%s in %s %s the seals. The latest, stored %s, covers %s.",
        count(report, audit->anchors.held, "anchor"), stores,
        audit->anchors.held == 1 ? "agrees with" : "agree with",
        timestamp_format(audit->anchors.latest_ms).text,
        count(report, audit->total.anchored, "record"));
    if (after)
        SAY(report, ANCHORED, "%s after it, and could have been rewritten.",
            count(report, after, "record came|records came"));
}

static void say_anchored(AuditReport *report)
{
    const Audit *audit = report->audit;
    const AnchorSet *anchors = report->anchors;
    if (!anchors)
        SAY(report, ANCHORED,
            "No anchor was checked, so the owner of these files could have rewritten them all. %s",
            archive_is_bundle(audit->archive) ? "Give --anchor WHERE."
                                              : "See `hooktally anchor --help`.");
    else if (audit->problems.count)
        SAY(report, ANCHORED, "No anchor can vouch for a record that is not intact.");
    else
        say_coverage(report);
    say_key(report);
    if (!anchors)
        return;
    times_say(audit, anchors, &report->sentences[ANCHORED]);
    if (audit->anchors.held && !audit->has_checkpoint)
        SAY(report, ANCHORED, "The home's own checkpoint is missing, though anchoring writes one.");
    if (audit->anchors.later)
        SAY(report, ANCHORED, "%s made after this bundle, and could not be held against it.",
            count(report, audit->anchors.later, "anchor was|anchors were"));
    if (audit->anchors.foreign)
        SAY(report, ANCHORED, "%s to other logs.",
            count(report, audit->anchors.foreign, "anchor there belongs|anchors there belong"));
    if (anchors->deleted)
        SAY(report, ANCHORED, "Someone deleted %s; the versions that remain were checked.",
            count(report, anchors->deleted, "anchor"));
    if (anchors->writable && audit->archive->kind == ARCHIVE_HOME)
        SAY(report, ANCHORED,
            "This account can write to where the anchors are kept. They prove "
            "little if the agent can too.");
}

static void say_complete(AuditReport *report)
{
    const Audit *audit = report->audit;
    if (report->holds[COMPLETE])
        SAY(report, COMPLETE,
            "Every session is closed, an enforcing gate saw every call, and no "
            "transcript has a gap.");
    if (audit->open)
        SAY(report, COMPLETE, "%s not closed: still running, or ended by a crash.",
            count(report, audit->open, "session is|sessions are"));
    if (audit->total.ungated)
        SAY(report, COMPLETE, "%s not held by an enforcing gate: imported, observed or ungated.",
            count(report, audit->total.ungated, "call was|calls were"));
    if (audit->total.gaps)
        SAY(report, COMPLETE, "Transcripts have %s.", count(report, audit->total.gaps, "gap"));
    for (size_t i = 0; i < audit->sessions.count; i++)
        if (audit->checks[i].unread && report->sentences[COMPLETE].count < PROBLEMS_SHOWN)
            SAY(report, COMPLETE,
                "Session %s ended with %s missing or not read to the end. `hooktally import` "
                "reads one that still exists.",
                audit->sessions.items[i].id.ptr,
                count(report, audit->checks[i].unread, "transcript"));
    if (audit->missing_policies)
        SAY(report, COMPLETE, "No snapshot is kept of %s that decided calls.",
            count(report, audit->missing_policies, "policy|policies"));
}

static void say_erasures(AuditReport *report, const char *owner, Str name, const ChainCheck *check)
{
    for (size_t i = 0; i < check->erasures.count; i++) {
        const Erasure *erasure = &check->erasures.items[i];
        if (report->sentences[WHOLE].count == ERASURES_SHOWN)
            SAY(report, WHOLE, "--json lists the other erasures.");
        if (report->sentences[WHOLE].count < ERASURES_SHOWN)
            SAY(report, WHOLE, "%s%.*s: %s erased by %s at %s: %s", owner, STR_ARG(name),
                count(report, erasure->bodies, "body|bodies"),
                erasure->by.len ? erasure->by.ptr : "someone not named here", erasure->ts.ptr,
                erasure->reason.len ? erasure->reason.ptr : "no reason is given");
    }
}

static void say_whole(AuditReport *report)
{
    const Audit *audit = report->audit;
    if (report->holds[WHOLE])
        SAY(report, WHOLE, "No body has been erased.");
    if (audit->total.self_redacted)
        SAY(report, WHOLE, "The user's own redaction patterns removed %s before recording%s.",
            count(report, audit->total.self_redacted, "byte"),
            audit->total.hidden ? ", under a managed policy that does not lock `redact`" : "");
    if (audit->total.withheld)
        SAY(report, WHOLE, "This bundle is digests-only: it leaves out %s.",
            count(report, audit->total.withheld, "body|bodies"));
    if (audit->total.erased)
        SAY(report, WHOLE, "%s erased, on the record.",
            count(report, audit->total.erased, "body was|bodies were"));
    say_erasures(report, "", STR(SEALS_FILE), &audit->seals->check);
    for (size_t i = 0; i < audit->sessions.count; i++)
        say_erasures(report, "Session ", audit->sessions.items[i].id, &audit->checks[i]);
}

AuditReport audit_report(const Audit *audit, const AnchorSet *anchors)
{
    AuditReport report = {.audit = audit,
                          .anchors = anchors,
                          .holds = {audit_is_intact(audit), audit_is_anchored(audit),
                                    audit_is_complete(audit), audit_is_whole(audit)}};
    say_intact(&report);
    say_anchored(&report);
    say_complete(&report);
    say_whole(&report);
    for (Property property = COMPLETE; property < PROPERTY_COUNT; property++)
        if (report.sentences[property].count == 0)
            SAY(&report, property, "That cannot be told without an intact record.");
    return report;
}

void property_print(Property property, bool holds, const StrList *sentences)
{
    Style style = holds ? STYLE_GOOD : property == INTACT ? STYLE_BAD : STYLE_FLAG;
    print_styled(STYLE_BOLD, "%-10s", property_names[property]);
    print_styled(style, "%-5s", holds ? "yes" : "no");
    for (size_t i = 0; i < sentences->count; i++)
        (i ? print_wrapped : print_hanging)(INDENT, STYLE_PLAIN, sentences->items[i]);
}

static const char *kind_of(const Archive *archive)
{
    return archive_is_bundle(archive)      ? "bundle"
           : archive->kind == ARCHIVE_HOME ? "home"
                                           : "ledger";
}

static void print_heading(const AuditReport *report)
{
    const Audit *audit = report->audit;
    Arena *arena = audit->arena;
    printf("Checked the %s %s: %s, %s", kind_of(audit->archive),
           text_line(arena, audit->archive->path, LINE_LIMIT).ptr,
           count(report, (int64_t)audit->sessions.count, "session"),
           count(report, audit->total.records, "record"));
    if (archive_is_bundle(audit->archive))
        printf(", from %s; %s left out", text_line(arena, audit->archive->machine, 100).ptr,
               count(report, audit->left_out, "session"));
    printf(".\n\n");
}

void audit_report_print(const AuditReport *report)
{
    print_heading(report);
    for (Property property = INTACT; property < PROPERTY_COUNT; property++)
        property_print(property, report->holds[property], &report->sentences[property]);
}

void problems_put_json(Buf *out, const ProblemList *problems)
{
    json_open_array(out, "problems");
    for (size_t i = 0; i < problems->count; i++) {
        const Problem *problem = &problems->items[i];
        json_open_object(out, NULL);
        json_put_text(out, "fault", problem->fault);
        json_put_bool(out, "tampering", problem->state == CHAIN_TAMPERED);
        json_put_some(out, "session", problem->session);
        json_put_some(out, "file", problem->file);
        if (problem->record)
            json_put_int(out, "record", problem->record);
        json_put_str(out, "message", problem_words(out->arena, problem));
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_erasures(Buf *out, Str session, const ChainCheck *check)
{
    for (size_t i = 0; i < check->erasures.count; i++) {
        const Erasure *erasure = &check->erasures.items[i];
        json_open_object(out, NULL);
        json_put_some(out, "session", session);
        json_put_int(out, "record", erasure->seq);
        json_put_int(out, "bodies", erasure->bodies);
        json_put_str(out, "ts", erasure->ts);
        json_put_some(out, "by", erasure->by);
        json_put_some(out, "reason", erasure->reason);
        json_close_object(out);
    }
}

static void put_counts(Buf *out, const Audit *audit)
{
    const ChainCheck *total = &audit->total, *seals = &audit->seals->check;
    json_put_int(out, "sessions", (int64_t)audit->sessions.count);
    json_put_int(out, "sessions_open", audit->open);
    json_put_int(out, "sessions_left_out", audit->left_out);
    json_put_int(out, "records", total->records);
    json_put_int(out, "records_sealed", total->sealed);
    json_put_int(out, "records_anchored", total->anchored);
    json_put_int(out, "records_after_anchor", total->records - total->anchored);
    json_put_int(out, "seals", seals->records);
    json_put_int(out, "anchors", audit->anchors.held);
    json_put_int(out, "timestamps", audit->anchors.timestamps);
    json_put_int(out, "anchors_not_compared", audit->anchors.uncompared);
    json_put_int(out, "anchors_later", audit->anchors.later);
    json_put_int(out, "anchors_of_other_logs", audit->anchors.foreign);
    json_put_int(out, "calls_ungated", total->ungated);
    json_put_int(out, "gaps", total->gaps);
    json_put_int(out, "transcripts_unread", total->unread);
    json_put_int(out, "bytes_self_redacted", total->self_redacted);
    json_put_int(out, "policies_missing", audit->missing_policies);
    json_put_int(out, "bodies_erased", total->erased);
    json_put_int(out, "bodies_left_out", total->withheld);
    json_put_int(out, "repairs", total->repairs + seals->repairs);
    json_put_int(out, "torn_bytes", total->torn_bytes + seals->torn_bytes);
}

static void put_times(Buf *out, const AuditReport *report)
{
    const Audit *audit = report->audit;
    json_put_bool(out, "store_unversioned", report->anchors->unversioned);
    timing_put(out, &audit->timing);
    json_open_array(out, "session_times");
    for (size_t i = 0; i < audit->sessions.count; i++)
        timing_put_session(out, audit->sessions.items[i].id, &audit->timings[i]);
    json_close_array(out);
}

void audit_report_print_json(const AuditReport *report)
{
    const Audit *audit = report->audit;
    Buf out = buf_new(audit->arena);
    json_open_object(&out, NULL);
    for (Property property = INTACT; property < PROPERTY_COUNT; property++)
        json_put_bool(&out, property_names[property], report->holds[property]);
    json_put_text(&out, "kind", kind_of(audit->archive));
    json_put_str(&out, "path", audit->archive->path);
    json_put_text(&out, "checked_at", timestamp_format(clock_now_ms()).text);
    json_put_text(&out, "version", HOOKTALLY_VERSION);
    if (audit->has_checkpoint)
        json_put_str(&out, "origin", audit->checkpoint.origin);
    if (audit->checkpoint_holds || audit->anchors.held)
        json_put_text(&out, "key", audit->self_asserted ? "self-asserted" : "trusted");
    if (archive_is_bundle(audit->archive))
        json_put_bool(&out, "manifest_signed", audit->manifest_signed);
    put_counts(&out, audit);
    if (report->anchors)
        put_times(&out, report);
    problems_put_json(&out, &audit->problems);
    json_open_array(&out, "erasures");
    put_erasures(&out, STR(""), &audit->seals->check);
    for (size_t i = 0; i < audit->sessions.count; i++)
        put_erasures(&out, audit->sessions.items[i].id, &audit->checks[i]);
    json_close_array(&out);
    json_open_object(&out, "statements");
    for (Property property = INTACT; property < PROPERTY_COUNT; property++)
        json_put_list(&out, property_names[property], &report->sentences[property]);
    json_close_object(&out);
    json_close_object(&out);
    print_json_line(buf_str(&out));
}
