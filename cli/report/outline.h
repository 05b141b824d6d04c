/* What the page needs of a session before it parses its records: the recap, the agents, and each
 * concern in the words that the terminal uses. */
#ifndef CLI_REPORT_OUTLINE_H
#define CLI_REPORT_OUTLINE_H

#include "cli/views/view.h"

/* Adds members to the object that is open in `out`. */
bool outline_put(Buf *out, const Invocation *invocation, const Summary *session, Error *error);
/* Adds the members of `object`, but for those that `left_out` names, with spaces between. */
void outline_put_members(Buf *out, Json object, const char *left_out);

#endif
