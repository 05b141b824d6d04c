/* How a session's shell commands went: its last test run, and those that kept failing. */
#ifndef CLI_VIEWS_COMMANDS_H
#define CLI_VIEWS_COMMANDS_H

#include "cli/views/view.h"

typedef struct {
    int64_t seq; /* of the call; 0 if no tests ran, or no run's result could be made out */
    Str command;
    bool passed;
} TestRun;

/* A command that has failed several times, and has not succeeded since. */
typedef struct {
    int64_t seq; /* of the last attempt */
    Str command;
    int64_t failures;
} StuckCommand;

typedef struct {
    TestRun tests;
    LIST(StuckCommand) stuck;
} CommandResults;

bool commands_read(Arena *arena, const Summary *session, CommandResults *results, Error *error);
/* Adds the members `tests`, if any ran, and `failing`. */
void commands_put(Buf *out, const CommandResults *results);

#endif
