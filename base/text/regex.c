#define PCRE2_CODE_UNIT_WIDTH 8

#include "base/text/regex.h"

#include <pcre2.h>
#include <stdlib.h>

enum { MATCH_STEPS = 1000000, STEPS_PER_BYTE = 8, HEAP_LIMIT_KIB = 64 << 10, GROUPS = 10 };

struct Regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
};

static void *allocate(size_t size, void *arena)
{
    return arena_grow(arena, NULL, 0, size);
}

static void leave_to_arena(void *memory, void *arena)
{
    (void)memory;
    (void)arena;
}

static uint32_t compile_flags(unsigned options)
{
    return PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_UTF |
           (options & REGEX_WHOLE ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0) |
           (options & REGEX_NOCASE ? PCRE2_CASELESS : 0);
}

Regex *regex_compile(Arena *arena, Str pattern, unsigned options, Error *error)
{
    pcre2_general_context *memory = pcre2_general_context_create(allocate, leave_to_arena, arena);
    int problem = 0;
    PCRE2_SIZE position = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)(pattern.len ? pattern.ptr : ""), pattern.len,
                                     compile_flags(options), &problem, &position,
                                     pcre2_compile_context_create(memory));
    if (!code) {
        PCRE2_UCHAR message[200];
        pcre2_get_error_message(problem, message, sizeof message);
        error_set(error, "bad pattern at character %zu: %s", (size_t)position, (char *)message);
        return NULL;
    }
    if (options & REGEX_JIT)
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    Regex *regex = ARENA_NEW(arena, Regex);
    *regex =
        (Regex){code, pcre2_match_data_create(GROUPS, memory), pcre2_match_context_create(memory)};
    pcre2_set_heap_limit(regex->limits, HEAP_LIMIT_KIB);
    return regex;
}

void regex_release(Regex *regex)
{
    if (regex)
        pcre2_code_free(regex->code);
}

static int run(Regex *regex, Str subject, size_t start, uint32_t flags)
{
    uint64_t steps = MATCH_STEPS + (uint64_t)subject.len * STEPS_PER_BYTE;
    pcre2_set_match_limit(regex->limits, steps < UINT32_MAX ? (uint32_t)steps : UINT32_MAX);
    return pcre2_match(regex->code, (PCRE2_SPTR)(subject.len ? subject.ptr : ""), subject.len,
                       start, flags, regex->match, regex->limits);
}

RegexResult regex_find(Regex *regex, Str subject, size_t start, Str *found)
{
    int result = run(regex, subject, start, 0);
    /* The interpreter keeps its stack on the heap, so it can finish what JIT could not. */
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = run(regex, subject, start, PCRE2_NO_JIT);
    if (result < 0)
        return result == PCRE2_ERROR_NOMATCH ? REGEX_NO_MATCH : REGEX_GAVE_UP;
    *found = regex_group(regex, subject, 0);
    return REGEX_MATCH;
}

RegexResult regex_test(Regex *regex, Str subject)
{
    Str found;
    return regex_find(regex, subject, 0, &found);
}

Str regex_group(const Regex *regex, Str subject, unsigned group)
{
    uint32_t groups = 0;
    pcre2_pattern_info(regex->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    if (group > groups || group >= GROUPS)
        return (Str){0};
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(regex->match) + (size_t)2 * group;
    if (span[0] == PCRE2_UNSET || span[1] < span[0])
        return (Str){0};
    return str_take(str_skip(subject, span[0]), span[1] - span[0]);
}
