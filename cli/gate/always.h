/* `approve --always`: exceptions for tickets, written into the user's policy file. */
#ifndef CLI_GATE_ALWAYS_H
#define CLI_GATE_ALWAYS_H

#include "cli/gate/tickets.h"
#include "cli/verb.h"

typedef struct {
    Str file;          /* links followed */
    Str before, after; /* its text */
    StrList exceptions;
} PolicyEdit;

/* Writes nothing. It fails unless the edited policy loads and lets every ticket's call through.
 * Each exception names one rule and one exact command, path or tool, in the ticket's project. */
bool always_plan(const Invocation *invocation, const TicketList *tickets, PolicyEdit *edit,
                 Error *error);
void always_print(Arena *arena, const PolicyEdit *edit);
/* Fails if the file has changed since the plan was made. */
bool always_write(Arena *arena, const PolicyEdit *edit, Error *error);

#endif
