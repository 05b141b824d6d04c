/* Running another program and collecting what it prints. Any thread may call this.
 *
 * The program gets a process group of its own and no terminal. The whole group is killed if it runs
 * out of time or prints too much, or if SIGINT, SIGTERM or SIGHUP ends this process first. */
#ifndef BASE_SYSTEM_PROCESS_H
#define BASE_SYSTEM_PROCESS_H

#include "base/arena.h"
#include "base/error.h"

enum { PROCESS_DEFAULT_OUTPUT_LIMIT = 16 << 20, PROCESS_ERRORS_KEPT = 64 << 10 };

typedef struct {
    StrList arguments;   /* the first names the program, which is looked for in PATH */
    StrList environment; /* added to ours: "NAME=value" sets a variable, "NAME" removes it */
    Str title;           /* what errors call it; empty for the first argument */
    Str folder;          /* empty for ours */
    Str input;           /* all of its stdin, which it need not read */
    int64_t timeout_ms;  /* 0 for none */
    size_t output_limit; /* for stdout; 0 for the default */
} ProcessRequest;

typedef struct {
    int status; /* its exit status, or 128 plus the signal that ended it */
    Str output; /* NUL-terminated */
    Str errors; /* the end of its stderr, at least PROCESS_ERRORS_KEPT bytes; NUL-terminated */
} ProcessResult;

/* True if the program ran to its end, with whatever status. Otherwise error->code is ETIMEDOUT,
 * EFBIG or the reason that it did not start, and `result` holds what it had printed. */
bool process_run(Arena *arena, const ProcessRequest *request, ProcessResult *result, Error *error);

/* Adds each of the space-separated `words`: process_add_words(arena, &list, "git show -s"). */
void process_add_words(Arena *arena, StrList *arguments, const char *words);

#endif
