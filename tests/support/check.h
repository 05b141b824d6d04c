/* Unit and property tests in C. A file in tests/unit holds only TESTs; the output is TAP.
 *
 *     TEST(folds_dots) { CHECK_STR(path_resolve(arena, STR("/a"), STR("../b")), "/b"); }
 *
 * Each test gets a fresh `arena` and the same random sequence. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include "base/arena.h"

#define TEST(name)                                                                                 \
    static void name(Arena *arena);                                                                \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        check_register(#name, name);                                                               \
    }                                                                                              \
    static void name(__attribute__((unused)) Arena *arena)

/* Each gives whether it held, and the test goes on. */
#define CHECK(condition) check_true(condition, #condition, __FILE__, __LINE__)
#define CHECK_INT(actual, expected)                                                                \
    check_int((int64_t)(actual), (int64_t)(expected), __FILE__, __LINE__)
#define CHECK_STR(actual, expected) check_str(actual, str_from(expected), __FILE__, __LINE__)
#define CHECK_SAME(actual, expected) check_str(actual, expected, __FILE__, __LINE__)

/* Names the case in hand, to be shown if a check fails. */
void check_context(Str text);
/* A seeded number below `bound`. */
size_t check_random(size_t bound);
/* An empty folder that is removed after the test. NUL-terminated. */
Str check_folder(Arena *arena);

void check_register(const char *name, void (*test)(Arena *));
bool check_true(bool held, const char *condition, const char *file, int line);
bool check_int(int64_t actual, int64_t expected, const char *file, int line);
bool check_str(Str actual, Str expected, const char *file, int line);

#endif
