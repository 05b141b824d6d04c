/* --help, from the verbs' tables. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/verb.h"

typedef struct {
    const char *title; /* of the section that lists the verb */
    const Verb *verb;
} HelpEntry;

typedef LIST(HelpEntry) HelpEntries;

/* Each verb that is not hidden, once, with the everyday ones first. */
HelpEntries help_entries(Arena *arena);
/* Lists the verbs whose names start with `prefix`, and returns whether there were any. */
bool help_print_verbs(Arena *arena, Str prefix);
void help_print_verb(Arena *arena, const Verb *verb);

#endif
