/* Mistakes that people make in policy files, mostly out of habits from other tools. */
#ifndef POLICY_SCHEMA_MISTAKES_H
#define POLICY_SCHEMA_MISTAKES_H

#include "base/error.h"

/* Our word for a key or a choice that other tools call `word`; empty if there is none. */
Str mistake_synonym(Str word);
/* Fails for a pattern that may compile, but cannot match what was meant. */
bool mistake_check_pattern(Str pattern, bool names_tools, Error *error);
/* Why a `command` or a `path` probably does not match what was meant; NULL if nothing suggests so.
 */
const char *mistake_in_command(Str pattern);
const char *mistake_in_path(Str pattern);
/* Whether a pattern can match only a relative path, which no rule is ever shown. */
bool mistake_starts_relative(Str pattern);

#endif
