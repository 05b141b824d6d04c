/* Where a call's doubtful arguments came from, by the tags that the gate stored with it. */
#ifndef JUDGE_SOURCES_H
#define JUDGE_SOURCES_H

#include "judge/evidence.h"

/* A line for each argument that is untrusted or assumed, or is an address or a package that stood
 * in some result's text. It fills in `sources` on `exhibit`, and `supplied` on each source. */
Str sources_note(Arena *scratch, Evidence *evidence, const Record *call, Exhibit *exhibit);

#endif
