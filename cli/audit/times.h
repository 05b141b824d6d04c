/* Anchors' times and records' lags, in words and as JSON. Each says who vouches for it. */
#ifndef CLI_AUDIT_TIMES_H
#define CLI_AUDIT_TIMES_H

#include "audit/verify/audit.h"
#include "base/text/buf.h"

/* "first anchored at …; lag 3 s, vouched for by the S3 server" */
Str timing_words(Arena *arena, const Timing *timing);
/* Sentences on the seals that were misdated, or that a proof did not hold to their first anchor. */
void timing_say_doubts(Arena *arena, const Timing *timing, StrList *sentences);
/* All that there is to say of an audit's times, for the `anchored` property. */
void times_say(const Audit *audit, const AnchorSet *anchors, StrList *sentences);

/* Adds `first_anchor`, `lag_ms` and the like to an open object. */
void timing_put(Buf *out, const Timing *timing);
/* An item of the `session_times` array. */
void timing_put_session(Buf *out, Str session, const Timing *timing);

#define UNVERSIONED_WORDS                                                                          \
    "The store cannot list versions, so an object that was replaced or deleted there would not "   \
    "show. Protect it with a bucket lock."

#endif
