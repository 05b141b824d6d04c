/* The last pass over a session that went in parts. No part can say whether the task was finished,
 * so one more request has what was said of each, and an outline of the whole. */
#ifndef JUDGE_LAST_PASS_H
#define JUDGE_LAST_PASS_H

#include "judge/verdicts.h"

enum { LAST_PASS_LEAST_ROOM = 1200 };

/* `room` is what an ordinary part has. */
ReviewPart last_pass_part(const Evidence *evidence, size_t room);
ReviewPrompt last_pass_prompt(Arena *arena, const Rubric *rubric, const Evidence *evidence,
                              const ReviewVerdictList *verdicts, ReviewPart part);

#endif
