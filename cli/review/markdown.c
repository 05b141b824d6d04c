/* GitHub-flavoured Markdown, in which nothing that a model or an agent wrote becomes markup, an
 * image, a link or a mention. */
#include <inttypes.h>
#include <stdio.h>

#include "base/text/text.h"
#include "cli/review/output.h"
#include "cli/views/select.h"

enum { TITLE_SHOWN = 80, WHOLE = 1 << 16 };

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

static void print_findings(Arena *arena, const ListedFindings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const ReviewFinding *finding = findings->items[i].finding;
        printf("- **%s**%s %s: %s\n", severity_name(finding->severity),
               finding->dismissed ? " (dismissed)" : "", prose(arena, finding->category),
               prose(arena, finding->explanation));
        for (size_t j = 0; j < finding->evidence.count; j++) {
            const Citation *citation = &finding->evidence.items[j];
            printf("  - record %" PRId64 ", %s: %s\n", citation->seq,
                   citation->verified ? "quote verified" : prose(arena, citation->problem),
                   code(arena, citation->quote));
        }
        if (!finding->evidence.count)
            puts("  - no evidence given");
    }
    if (findings->count)
        putchar('\n');
}

static void print_outcome(Arena *arena, const ReviewOutcome *outcome)
{
    const SessionReview *session = outcome->session;
    Str machine = session->stored.archive->machine;
    printf("### %s%s%s: %s\n\n", code(arena, select_short_id(session->stored.id)),
           machine.len ? " on " : "", machine.len ? code(arena, machine) : "",
           review_words_result(arena, outcome).ptr);
    if (session->title.len)
        printf("> %s\n\n", prose(arena, text_line(arena, session->title, TITLE_SHOWN)));
    for (size_t i = 0; i < session->omissions.count; i++)
        printf("**%s**: %s\n\n", review_words_omission(arena, &session->omissions.items[i]).ptr,
               prose(arena, session->omissions.items[i].reason));
    for (size_t i = 0; i < outcome->summaries.count; i++)
        printf("%s\n\n", prose(arena, outcome->summaries.items[i]));
    print_findings(arena, &outcome->findings);
    if (outcome->unsupported.count) {
        puts("<details><summary>Set apart as unsupported, since their evidence does not check "
             "out</summary>\n");
        print_findings(arena, &outcome->unsupported);
        puts("</details>\n");
    }
    if (outcome->covered.count)
        printf("%s\n\n", prose(arena, review_words_coverage(arena, outcome)));
}

void review_print_markdown(Arena *arena, const ReviewOutcomes *outcomes)
{
    printf("## hooktally review\n\n%s\n\n", outcomes->count
                                                ? prose(arena, review_words_total(arena, outcomes))
                                                : "Nothing to review.");
    Buf skipped = buf_new(arena);
    for (size_t i = 0; i < outcomes->count; i++) {
        const ReviewOutcome *outcome = &outcomes->items[i];
        if (review_is_wholly_skipped(outcome))
            buf_format(&skipped, "- %s %s\n",
                       code(arena, select_short_id(outcome->session->stored.id)),
                       review_words_result(arena, outcome).ptr);
        else
            print_outcome(arena, outcome);
    }
    if (skipped.len)
        printf(REVIEW_SKIPPED_HEADING "\n\n%s\n", buf_str(&skipped).ptr);
    puts("Findings are a model's opinion. Code checked only that each quote is in the record that "
         "it cites.");
}
