#include <inttypes.h>

#include "cli/review/output.h"
#include "cli/terminal/words.h"

Str review_words_range(Arena *arena, SeqRange range)
{
    if (range.from == range.to)
        return arena_format(arena, "record %" PRId64, range.from);
    return arena_format(arena, "records %" PRId64 "-%" PRId64, range.from, range.to);
}

static void add_phrase(Buf *out, Str phrase)
{
    buf_add(out, out->len ? STR(", ") : STR(""));
    buf_add(out, phrase);
}

static void add_count(Buf *out, int64_t count, const char *what)
{
    if (count)
        add_phrase(out,
                   arena_format(out->arena, "%s %s", words_number(out->arena, count).ptr, what));
}

Str review_words_result(Arena *arena, const ReviewOutcome *outcome)
{
    Buf out = buf_new(arena);
    bool in_part = outcome->covered.count > 0;
    if (outcome->status == REVIEW_EMPTY)
        return STR("nothing to review");
    if (outcome->status == REVIEW_FAILED)
        add_phrase(&out, in_part ? STR("not reviewed in full") : STR("not reviewed"));
    if (outcome->status == REVIEW_SKIPPED)
        add_phrase(&out, in_part ? STR("skipped in part") : STR("skipped"));
    if (outcome->findings.count)
        add_phrase(&out, words_count(arena, (int64_t)outcome->findings.count, "finding"));
    else if (outcome->status == REVIEW_DONE)
        add_phrase(&out,
                   outcome->unsupported.count ? STR("no supported findings") : STR("no findings"));
    add_count(&out, (int64_t)outcome->unsupported.count, "unsupported");
    if (outcome->session->flags)
        add_phrase(&out, words_count(arena, outcome->session->flags,
                                     "flag that still stands|flags that still stand"));
    return buf_str(&out);
}

Str review_words_coverage(Arena *arena, const ReviewOutcome *outcome)
{
    StrList ranges = {0};
    for (size_t i = 0; i < outcome->covered.count; i++)
        str_list_add(arena, &ranges, review_words_range(arena, outcome->covered.items[i]));
    Buf gaps = buf_new(arena);
    add_count(&gaps, outcome->trimmed, "trimmed");
    add_count(&gaps, outcome->erased, "erased");
    return arena_format(arena, "Covers %s%s%s%s; by %s%s.", words_list(arena, &ranges).ptr,
                        gaps.len ? " (" : "", buf_str(&gaps).ptr, gaps.len ? ")" : "",
                        words_list(arena, &outcome->models).ptr,
                        outcome->session->requests ? "" : ", from the ledger");
}

Str review_words_omission(Arena *arena, const Omission *omission)
{
    const char *what = omission->over_budget ? "skipped" : "not reviewed";
    if (!omission->range.from)
        return str_from(what);
    return arena_format(arena, "%s %s", review_words_range(arena, omission->range).ptr, what);
}

Str review_words_total(Arena *arena, const ReviewOutcomes *outcomes)
{
    int64_t by_status[REVIEW_FAILED + 1] = {0}, with_findings = 0, requests = 0;
    ReviewUsage usage = {0};
    for (size_t i = 0; i < outcomes->count; i++) {
        const ReviewOutcome *outcome = &outcomes->items[i];
        by_status[outcome->status]++;
        with_findings += outcome->findings.count > 0;
        requests += (int64_t)outcome->session->requests;
        review_usage_add(&usage, outcome->session->usage);
    }
    Buf counts = buf_new(arena), cost = buf_new(arena);
    for (ReviewStatus status = REVIEW_DONE; status <= REVIEW_FAILED; status++)
        add_count(&counts, by_status[status], review_status_name(status));
    add_count(&counts, by_status[REVIEW_EMPTY], "empty");
    add_count(&counts, with_findings, "with findings");
    add_phrase(&cost, words_count(arena, requests, "request"));
    add_count(&cost, usage.input_tokens, "tokens in");
    add_count(&cost, usage.output_tokens, "out");
    if (usage.cost_microusd)
        buf_format(&cost, ", $%.2f", (double)usage.cost_microusd / 1e6);
    return arena_format(arena, "%s: %s. %s.",
                        words_count(arena, (int64_t)outcomes->count, "session").ptr,
                        buf_str(&counts).ptr, buf_str(&cost).ptr);
}
