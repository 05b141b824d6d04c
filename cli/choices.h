/* Holding options to what a verb's table says of their values. */
#ifndef CLI_CHOICES_H
#define CLI_CHOICES_H

#include "cli/verb.h"

/* Fails on a value that is empty, as from a script's unset variable, or is not among the option's
 * choices, such as "low|high". Only the space-separated `names` are looked at. */
bool choices_check(const Invocation *invocation, const char *names, Error *error);

#endif
