/* Errors.
 *
 * A function that can fail returns false and describes the cause in its last parameter, an Error
 * that the caller owns. Pass NULL where the cause does not matter. A message is one line, names
 * the file or value at fault, and has no final full stop.
 *
 * Bad input is an Error. Only exhausted memory and broken invariants are fatal(). */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/text/str.h"

typedef struct {
    int code; /* the errno behind the failure, or 0 */
    /* Only after a parser's failure: how many bytes it had taken, and the cause alone. */
    size_t offset;
    const char *cause;
    char message[600];
} Error;

void error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends ": " and the text of errno, and keeps errno in `code`. */
void error_set_errno(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts context and ": " in front of the present message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same as expressions that are false: `return fail(error, "no key %s", name);` */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)
#define fail_within(...) (error_prefix(__VA_ARGS__), false)

/* Prints one line and exits with status 2, or with the one given to fatal_set_status(). */
_Noreturn void fatal(const char *message);
void fatal_set_status(int status);

#endif
