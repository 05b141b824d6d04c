#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int fatal_status = 2;

static void append_cause(Error *error, const char *cause)
{
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, ": %.*s",
             (int)sizeof error->message - 3, cause);
}

void error_set(Error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = 0;
}

void error_set_errno(Error *error, const char *format, ...)
{
    if (!error)
        return;
    error->code = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append_cause(error, strerror(error->code));
}

void error_prefix(Error *error, const char *format, ...)
{
    if (!error)
        return;
    Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append_cause(error, cause.message);
}

void fatal(const char *message)
{
    fprintf(stderr, "hooktally: %s\n", message);
    _exit(fatal_status);
}

void fatal_set_status(int status)
{
    fatal_status = status;
}
