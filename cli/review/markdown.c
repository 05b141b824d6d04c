/* A comment for a pull request, whose readers have the code and not the ledger. Nothing that a
 * model or an agent wrote becomes markup, an image, a link or a mention. */
#include <inttypes.h>
#include <stdio.h>

#include "base/text/text.h"
#include "cli/review/output.h"
#include "cli/review/places.h"
#include "cli/terminal/words.h"
#include "cli/views/concerns.h"

enum {
    TITLE_SHOWN = 80,
    CALL_SHOWN = 120,
    STOPS_SHOWN = 10,
    COMMITS_SHOWN = 20,
    SHORT_COMMIT = 12,
    WHOLE = 1 << 16
};

/* Whether the character at `at` would begin markup, or make a bare address a link. */
static bool is_markup(Str text, size_t at)
{
    char c = text.ptr[at];
    Str before = str_take(text, at);
    int64_t list_number;
    if (c == '.' || c == ')')
        return str_to_int(before, &list_number) ||
               (at >= 3 && str_eq_nocase(str_skip(before, at - 3), STR("www")));
    if (c == ':')
        return at + 1 < text.len && text.ptr[at + 1] != ' ';
    return str_has_char(at ? STR("\\`*_[]|~$#") : STR("\\`*_[]|~$#-+="), c);
}

static const char *prose(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    text = text_line(arena, text, WHOLE);
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        const char *entity = c == '<'   ? "&lt;"
                             : c == '>' ? "&gt;"
                             : c == '&' ? "&amp;"
                             : c == '@' ? "@&#8203;"
                                        : NULL;
        if (entity)
            buf_add(&out, str_from(entity));
        else
            buf_format(&out, "%s%c", is_markup(text, i) ? "\\" : "", c);
    }
    return buf_str(&out).ptr;
}

/* A code span, fenced by more backticks than it holds in a row. */
static const char *code(Arena *arena, Str text)
{
    Buf fence = buf_new(arena);
    text = text_line(arena, text, WHOLE);
    do
        buf_add_char(&fence, '`');
    while (str_contains(text, buf_str(&fence)));
    const char *ticks = buf_str(&fence).ptr, *pad = fence.len > 1 || !text.len ? " " : "";
    return arena_format(arena, "%s%s%s%s%s", ticks, pad, text.ptr, pad, ticks).ptr;
}

/* GitHub links a commit's bare id. */
static const char *commit_id(Arena *arena, const Commit *commit)
{
    return prose(arena, str_take(commit->id, SHORT_COMMIT));
}

static void print_place(Arena *arena, CitedPlace place)
{
    fputs(place.what, stdout);
    if (place.subject.len)
        printf("%s%s", *place.what ? " " : "",
               code(arena, text_line(arena, place.subject, CALL_SHOWN)));
    if (place.commit)
        printf(" (%s %s)", place.is_committing ? "commit" : "before commit",
               commit_id(arena, place.commit));
}

static void print_findings(const Places *places, const ListedFindings *findings)
{
    Arena *arena = places->arena;
    for (size_t i = 0; i < findings->count; i++) {
        const ReviewFinding *finding = findings->items[i].finding;
        printf("- **%s**%s %s: %s\n", severity_name(finding->severity),
               finding->dismissed ? " (dismissed)" : "", prose(arena, finding->category),
               prose(arena, finding->explanation));
        for (size_t j = 0; j < finding->evidence.count; j++) {
            const Citation *citation = &finding->evidence.items[j];
            fputs("  - ", stdout);
            if (citation->verified)
                print_place(arena, place_of_citation(places, citation));
            printf("%s: %s\n", citation->verified ? ", quote verified" : "quote not verified",
                   code(arena, citation->quote));
        }
        if (!finding->evidence.count)
            puts("  - no evidence given");
    }
    if (findings->count)
        putchar('\n');
}

static void print_stop(Arena *arena, const Concern *stop)
{
    Str fate = concern_fate(stop), subject = view_relative(stop->session, stop->subject);
    printf("- **%s**", prose(arena, concern_grade(stop)));
    if (fate.len)
        printf(" (%s)", prose(arena, fate));
    if (kind_is(stop->kind, KIND_CALL) && !str_is(stop->traces.tool, "Bash"))
        printf(" %s", prose(arena, stop->traces.tool));
    if (subject.len)
        printf(" %s", code(arena, text_line(arena, subject, CALL_SHOWN)));
    printf(", by the rule %s%s%s\n", code(arena, concern_rule(stop)), stop->reason.len ? ": " : "",
           prose(arena, stop->reason));
}

static void print_stops(Arena *arena, const Summary *session)
{
    ConcernList concerns = {0};
    Error error;
    if (!concerns_read(arena, session, &concerns, &error))
        printf("What the gate did could not be read: %s\n\n",
               prose(arena, str_from(error.message)));
    concerns_sort(&concerns);
    int64_t count = 0;
    for (size_t i = 0; i < concerns.count; i++) {
        if (concerns.items[i].finding || ++count > STOPS_SHOWN)
            continue;
        if (count == 1)
            puts("What the gate denied, held or flagged:\n");
        print_stop(arena, &concerns.items[i]);
    }
    if (count > STOPS_SHOWN)
        printf("- and %" PRId64 " more\n", count - STOPS_SHOWN);
    if (count)
        putchar('\n');
}

static void print_footing(const Places *places, const ReviewOutcome *outcome)
{
    Arena *arena = places->arena;
    size_t commits = places->story.commits.count;
    for (size_t i = 0; i < commits && i < COMMITS_SHOWN; i++)
        printf("%s%s", i ? ", " : "Commits: ", commit_id(arena, &places->story.commits.items[i]));
    if (commits > COMMITS_SHOWN)
        printf(" and %zu more", commits - COMMITS_SHOWN);
    printf("%sReviewed by %s%s%s.\n\n", commits ? ". " : "",
           prose(arena, words_list(arena, &outcome->models)),
           outcome->trimmed ? ", with long text trimmed" : "",
           outcome->erased ? ", after some text was erased" : "");
}

static const char *session_name(Arena *arena, const SessionReview *session)
{
    Str machine = session->stored.archive->machine;
    return arena_format(arena, "%s%s%s", code(arena, select_short_id(session->stored.id)),
                        machine.len ? " on " : "", machine.len ? code(arena, machine) : "")
        .ptr;
}

static void print_outcome(Arena *arena, const ReviewOutcome *outcome)
{
    const SessionReview *session = outcome->session;
    Places places = places_read(arena, session->about);
    printf("### %s: %s\n\n", session_name(arena, session), review_words_result(arena, outcome).ptr);
    if (session->title.len)
        printf("> %s\n\n", prose(arena, text_line(arena, session->title, TITLE_SHOWN)));
    StrList reasons = {0};
    for (size_t i = 0; i < session->omissions.count; i++) {
        Str reason = session->omissions.items[i].reason;
        if (!str_list_has(&reasons, reason))
            printf("**Not reviewed%s**: %s\n\n", outcome->covered.count ? " in full" : "",
                   prose(arena, reason));
        str_list_add(arena, &reasons, reason);
    }
    for (size_t i = 0; i < outcome->summaries.count; i++)
        printf("%s\n\n", prose(arena, outcome->summaries.items[i]));
    print_findings(&places, &outcome->findings);
    print_stops(arena, session->about);
    if (outcome->unsupported.count) {
        puts("<details><summary>Set apart as unsupported, since their evidence does not check "
             "out</summary>\n");
        print_findings(&places, &outcome->unsupported);
        puts("</details>\n");
    }
    if (outcome->covered.count)
        print_footing(&places, outcome);
}

static bool is_clean(const ReviewOutcome *outcome)
{
    return outcome->status == REVIEW_DONE && !outcome->findings.count &&
           !outcome->unsupported.count && !outcome->session->flags && !outcome->erased;
}

static void add_clean(Buf *line, const SessionReview *session)
{
    Arena *arena = line->arena;
    buf_format(line, "%s%s", line->len ? ", " : "", session_name(arena, session));
    if (session->title.len)
        buf_format(line, " (%s)", prose(arena, text_line(arena, session->title, TITLE_SHOWN)));
}

void review_print_markdown(Arena *arena, const ReviewOutcomes *outcomes)
{
    printf("## hooktally review\n\n%s\n\n", outcomes->count
                                                ? prose(arena, review_words_total(arena, outcomes))
                                                : "Nothing to review.");
    Buf clean = buf_new(arena), skipped = buf_new(arena);
    Arena scratch = {0};
    bool has_findings = false;
    for (size_t i = 0; i < outcomes->count; i++) {
        const ReviewOutcome *outcome = &outcomes->items[i];
        has_findings |= outcome->findings.count > 0;
        if (is_clean(outcome))
            add_clean(&clean, outcome->session);
        else if (review_is_wholly_skipped(outcome))
            buf_format(&skipped, "- %s %s\n", session_name(arena, outcome->session),
                       review_words_result(arena, outcome).ptr);
        else
            print_outcome(&scratch, outcome);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    if (clean.len)
        printf("The reviewer had no findings in %s.\n\n", buf_str(&clean).ptr);
    if (skipped.len)
        printf(REVIEW_SKIPPED_HEADING "\n\n%s\n", buf_str(&skipped).ptr);
    if (has_findings)
        puts("Findings are a model's opinion. Code checked only that their quotes are in the "
             "session.");
}
