#include "tests/support/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/places.h"
#include "base/text/text.h"

enum { MOST_TESTS = 512, FAILURES_SHOWN = 10, CONTEXT_SHOWN = 400 };

static struct {
    const char *name;
    void (*run)(Arena *);
} tests[MOST_TESTS];
static size_t test_count;

static struct {
    Arena arena, context_memory;
    Str context;
    StrList folders;
    uint64_t random;
    int checks, failures;
} current;

void check_register(const char *name, void (*test)(Arena *))
{
    if (test_count == MOST_TESTS)
        fatal("too many tests in one file");
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

void check_context(Str text)
{
    arena_reset(&current.context_memory);
    current.context = arena_copy(&current.context_memory, str_take(text, CONTEXT_SHOWN));
}

size_t check_random(size_t bound)
{
    current.random = current.random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(current.random >> 33) % bound;
}

Str check_folder(Arena *arena)
{
    Str temp = environment("TMPDIR");
    Buf pattern = buf_new(&current.arena);
    buf_format(&pattern, "%s/hooktally-unit-XXXXXX", temp.len ? temp.ptr : "/tmp");
    if (!mkdtemp(pattern.ptr))
        fatal("cannot make a temporary folder");
    str_list_add(&current.arena, &current.folders, buf_str(&pattern));
    return arena_copy(arena, buf_str(&pattern));
}

bool check_true(bool held, const char *condition, const char *file, int line)
{
    current.checks++;
    if (!held && current.failures++ < FAILURES_SHOWN)
        printf("# %s:%d: %s [%s]\n", file, line, condition,
               text_line(&current.arena, current.context, CONTEXT_SHOWN).ptr);
    return held;
}

bool check_int(int64_t actual, int64_t expected, const char *file, int line)
{
    char problem[80] = "";
    if (actual != expected)
        snprintf(problem, sizeof problem, "got %" PRId64 ", expected %" PRId64, actual, expected);
    return check_true(actual == expected, problem, file, line);
}

bool check_str(Str actual, Str expected, const char *file, int line)
{
    if (str_eq(actual, expected))
        return check_true(true, "", file, line);
    Arena *arena = &current.arena;
    Str problem = arena_format(arena, "got <%s>, expected <%s>", text_visible(arena, actual).ptr,
                               text_visible(arena, expected).ptr);
    return check_true(false, problem.ptr, file, line);
}

static bool run_test(size_t index)
{
    current.random = 20261225;
    current.checks = current.failures = 0;
    current.folders = (StrList){0};
    current.context = STR("");
    tests[index].run(&current.arena);
    check_true(current.checks > 0, "the test checked nothing", tests[index].name, 0);
    for (size_t i = 0; i < current.folders.count; i++)
        folder_remove(current.folders.items[i].ptr, NULL);
    arena_free(&current.arena);
    arena_free(&current.context_memory);
    printf("%sok %zu %s\n", current.failures ? "not " : "", index + 1, tests[index].name);
    fflush(stdout);
    return current.failures == 0;
}

int main(void)
{
    bool passed = true;
    printf("1..%zu\n", test_count);
    for (size_t i = 0; i < test_count; i++)
        passed = run_test(i) && passed;
    return passed ? 0 : 1;
}
