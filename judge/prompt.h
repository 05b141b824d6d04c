/* Cutting a session into parts that fit a model's context, and the prompt for each part. */
#ifndef JUDGE_PROMPT_H
#define JUDGE_PROMPT_H

#include "judge/answer.h"
#include "judge/evidence.h"
#include "judge/rubric.h"

/* No tokenizer is at hand. Code and JSON take 3 to 4 bytes a token, so estimates run high. */
enum { BYTES_PER_TOKEN = 3 };

/* A run of exhibits, reviewed in one request. */
typedef struct {
    size_t first, count;
    size_t background_room; /* bytes for earlier exhibits, the user's request above all */
    bool is_last_pass;      /* then it has every exhibit, and that room is for an outline of them */
} ReviewPart;

typedef struct {
    int64_t from, to;
} SeqRange;

/* A command reads the two joined; an API takes them as its system and user messages. */
typedef struct {
    Str instructions, records;
} ReviewPrompt;

/* The bytes left for exhibits in a prompt of `tokens`; 0 if the rubric leaves too few. */
size_t prompt_room(Arena *arena, const Rubric *rubric, int64_t tokens);
/* The longest exhibit that prompts with this room can carry. */
size_t prompt_line_limit(size_t room);

/* The longest part that starts at exhibit `first` and stops before `end`. */
ReviewPart part_take(const Evidence *evidence, size_t first, size_t end, size_t room);
/* The records that it stands for, those between and after its exhibits included. */
SeqRange part_range(const Evidence *evidence, ReviewPart part);
/* Whether the session has exhibits after it. */
bool part_goes_on(const Evidence *evidence, ReviewPart part);

ReviewPrompt prompt_build(Arena *arena, const Rubric *rubric, const Evidence *evidence,
                          ReviewPart part);
/* `reports` are lines of JSON: what the reviewer said of each part. */
ReviewPrompt prompt_build_last_pass(Arena *arena, const Rubric *rubric, ExhibitList outline,
                                    Str reports);
Str prompt_joined(Arena *arena, const ReviewPrompt *prompt);
int64_t prompt_tokens(const ReviewPrompt *prompt);

#endif
