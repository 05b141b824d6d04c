/* What `review` prints. Everything in an outcome was written by an agent or a model. */
#ifndef CLI_REVIEW_OUTPUT_H
#define CLI_REVIEW_OUTPUT_H

#include "judge/outcome.h"

void review_print_terminal(Arena *arena, const ReviewOutcomes *outcomes);
void review_print_markdown(Arena *arena, const ReviewOutcomes *outcomes);
void review_print_json(Arena *arena, const Review *review, const ReviewOutcomes *outcomes);
/* The prompts go to standard output, and their sizes to standard error. */
void review_print_plan(const Review *review, bool as_json);

/* Such sessions can be most of a week, so they are listed together, a line each. */
static inline bool review_is_wholly_skipped(const ReviewOutcome *outcome)
{
    return outcome->status == REVIEW_SKIPPED && !outcome->covered.count;
}
#define REVIEW_SKIPPED_HEADING "Not reviewed, as they are over the token budget:"

/* Phrases that the terminal and Markdown share. Only a model's name in them is not ours. */
Str review_words_range(Arena *arena, SeqRange range);
Str review_words_result(Arena *arena, const ReviewOutcome *outcome);
Str review_words_coverage(Arena *arena, const ReviewOutcome *outcome);
Str review_words_omission(Arena *arena, const Omission *omission);
Str review_words_total(Arena *arena, const ReviewOutcomes *outcomes);

#endif
