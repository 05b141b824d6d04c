/* From the command line's words to a verb and its Invocation. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/verb.h"

/* The verb that `*words` starts with, which it then steps past; NULL if there is none. */
const Verb *arguments_take_verb(char ***words);
/* Options may stand anywhere before "--". Sets *wants_help on --help and reads no further. */
bool arguments_parse(char **words, Invocation *invocation, bool *wants_help, Error *error);

#endif
