/* Linked into the fuzzers in place of fatal(), since libFuzzer saves an input only on a crash. */
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the name. */
_Noreturn void __wrap_fatal(const char *message);

_Noreturn void __wrap_fatal(const char *message)
{
    fprintf(stderr, "fatal: %s\n", message);
    abort();
}
/* NOLINTEND(bugprone-reserved-identifier) */
