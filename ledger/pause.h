/* `hooktally pause`: a span of time in which the gate only observes. */
#ifndef LEDGER_PAUSE_H
#define LEDGER_PAUSE_H

#include "ledger/draft.h"

/* When the pause in force ends; 0 if there is none. */
int64_t pause_end_ms(const Home *home, int64_t now_ms);
/* Records `act`, and only then pauses until `until_ms`; a time that has come ends the pause. */
bool pause_set(Home *home, Draft *act, int64_t now_ms, int64_t until_ms, Error *error);

#endif
