/* --help, from the verbs' tables. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/verb.h"

const char *help_group_title(VerbGroup group);
/* Lists the verbs whose names start with `prefix`, and returns whether there were any. */
bool help_print_verbs(Str prefix);
void help_print_verb(Arena *arena, const Verb *verb);

#endif
