#include <inttypes.h>
#include <stdio.h>

#include "base/text/text.h"
#include "cli/review/output.h"
#include "cli/terminal/columns.h"
#include "cli/terminal/table.h"
#include "cli/views/select.h"

enum { INDENT = 2, DETAIL_INDENT = 10, NARROWEST = 20, TITLE_SHOWN = 80, WHOLE = 1 << 16 };

static Style style_of_severity(Severity severity)
{
    return severity == SEVERITY_HIGH     ? STYLE_BAD
           : severity == SEVERITY_MEDIUM ? STYLE_HELD
                                         : STYLE_FLAG;
}

static void print_finding(Arena *arena, const ReviewFinding *finding, bool supported)
{
    bool stands = supported && !finding->dismissed;
    Str severity =
        arena_format(arena, "%-*s", DETAIL_INDENT - INDENT, severity_name(finding->severity));
    printf("%*s%s%s%s\n", INDENT, "",
           styled(arena, stands ? style_of_severity(finding->severity) : STYLE_DIM, severity),
           styled(arena, stands ? STYLE_BOLD : STYLE_DIM,
                  text_line(arena, finding->category, TITLE_SHOWN)),
           finding->dismissed ? " (dismissed)" : "");
    print_wrapped(DETAIL_INDENT, stands ? STYLE_PLAIN : STYLE_DIM, finding->explanation);
    for (size_t i = 0; i < finding->evidence.count; i++) {
        const Citation *citation = &finding->evidence.items[i];
        print_wrapped(DETAIL_INDENT, STYLE_DIM,
                      arena_format(arena, "record %" PRId64 ", %s: \"%s\"", citation->seq,
                                   citation->verified ? "quote verified" : citation->problem.ptr,
                                   text_line(arena, citation->quote, WHOLE).ptr));
    }
    if (!finding->evidence.count)
        print_wrapped(DETAIL_INDENT, STYLE_DIM, STR("no evidence given"));
}

static void print_heading(Arena *arena, const ReviewOutcome *outcome)
{
    const SessionReview *session = outcome->session;
    Style style = outcome->status == REVIEW_FAILED ? STYLE_BAD
                  : outcome->severity              ? style_of_severity(outcome->severity)
                  : outcome->status == REVIEW_DONE && !session->flags ? STYLE_GOOD
                                                                      : STYLE_PLAIN;
    Str id = text_line(arena, select_short_id(session->stored.id), TITLE_SHOWN);
    Str machine = text_line(arena, session->stored.archive->machine, TITLE_SHOWN);
    printf("%s%s%s  %s\n", styled(arena, STYLE_NAME, id), machine.len ? " on " : "", machine.ptr,
           styled(arena, style, review_words_result(arena, outcome)));
    if (session->title.len)
        print_wrapped(
            INDENT, STYLE_DIM,
            arena_format(arena, "> %s", text_line(arena, session->title, TITLE_SHOWN).ptr));
}

static void print_outcome(Arena *arena, const ReviewOutcome *outcome)
{
    print_heading(arena, outcome);
    for (size_t i = 0; i < outcome->session->omissions.count; i++) {
        const Omission *omission = &outcome->session->omissions.items[i];
        print_wrapped(INDENT, STYLE_PLAIN,
                      arena_format(arena, "%s: %s", review_words_omission(arena, omission).ptr,
                                   omission->reason.ptr));
    }
    for (size_t i = 0; i < outcome->summaries.count; i++)
        print_wrapped(INDENT, STYLE_PLAIN, outcome->summaries.items[i]);
    for (size_t i = 0; i < outcome->findings.count; i++)
        print_finding(arena, outcome->findings.items[i].finding, true);
    if (outcome->unsupported.count)
        print_wrapped(INDENT, STYLE_BOLD,
                      STR("Set apart as unsupported, since their evidence does not check out:"));
    for (size_t i = 0; i < outcome->unsupported.count; i++)
        print_finding(arena, outcome->unsupported.items[i].finding, false);
    if (outcome->covered.count)
        print_wrapped(INDENT, STYLE_DIM, review_words_coverage(arena, outcome));
}

void review_print_terminal(Arena *arena, const ReviewOutcomes *outcomes)
{
    static const Column columns[] = {{0}, {0}, {.least = NARROWEST, .most = TITLE_SHOWN}};
    Table skipped = table_new(arena, columns, COUNT_OF(columns));
    skipped.indent = INDENT;
    for (size_t i = 0; i < outcomes->count; i++) {
        const ReviewOutcome *outcome = &outcomes->items[i];
        if (review_is_wholly_skipped(outcome)) {
            table_cell(&skipped, STYLE_NAME, select_short_id(outcome->session->stored.id));
            table_cell(&skipped, STYLE_PLAIN, review_words_result(arena, outcome));
            table_cell(&skipped, STYLE_DIM, outcome->session->title);
        } else {
            print_outcome(arena, outcome);
            putchar('\n');
        }
    }
    if (skipped.cells.count) {
        print_wrapped(0, STYLE_BOLD, STR(REVIEW_SKIPPED_HEADING));
        table_print(&skipped);
        putchar('\n');
    }
    print_wrapped(0, STYLE_PLAIN,
                  outcomes->count ? review_words_total(arena, outcomes)
                                  : STR("Nothing to review."));
}
