/* The kinds of record and the outcomes of a call. docs/ledger.md says what each one means.
 *
 * Each is one bit, so several can be asked about at once: KIND_CALL | KIND_RESULT. Records keep the
 * names as text, because a later release may write one that this release does not know. */
#ifndef LEDGER_KINDS_H
#define LEDGER_KINDS_H

#include "base/text/str.h"

/* clang-format off */
#define RECORD_KINDS(ROW) \
    ROW(KIND_SESSION, "session") \
    ROW(KIND_PROMPT, "prompt") \
    ROW(KIND_CALL, "call") \
    ROW(KIND_RESULT, "result") \
    ROW(KIND_CHANGE, "change") \
    ROW(KIND_MESSAGE, "message") \
    ROW(KIND_AGENT, "agent") \
    ROW(KIND_DETAIL, "detail") \
    ROW(KIND_FORK, "fork") \
    ROW(KIND_FLAG, "flag") \
    ROW(KIND_DISMISSAL, "dismissal") \
    ROW(KIND_APPROVAL, "approval") \
    ROW(KIND_VERDICT, "verdict") \
    ROW(KIND_ERASE, "erase") \
    ROW(KIND_REPAIR, "repair") \
    ROW(KIND_SEAL, "seal") \
    ROW(KIND_PAUSE, "pause") \
    ROW(KIND_TRUST, "trust") \
    ROW(KIND_INTENT, "intent") \
    ROW(KIND_BUNDLE, "bundle")

#define CALL_OUTCOMES(ROW) \
    ROW(OUTCOME_PASSED, "passed") \
    ROW(OUTCOME_OBSERVED, "observed") \
    ROW(OUTCOME_APPROVED, "approved") \
    ROW(OUTCOME_ASKED, "asked") \
    ROW(OUTCOME_QUEUED, "queued") \
    ROW(OUTCOME_BLOCKED, "blocked") \
    ROW(OUTCOME_UNGATED, "ungated")

#define AS_POSITION(name, text) name##_POSITION,
#define AS_BIT(name, text) name = 1 << name##_POSITION,
enum { RECORD_KINDS(AS_POSITION) KIND_COUNT };
enum { CALL_OUTCOMES(AS_POSITION) OUTCOME_COUNT };
typedef enum { RECORD_KINDS(AS_BIT) } RecordKind;
typedef enum {
    CALL_OUTCOMES(AS_BIT)
    OUTCOME_STOPPED = OUTCOME_BLOCKED | OUTCOME_QUEUED /* the host was told not to run it */
} Outcome;
#undef AS_POSITION
#undef AS_BIT
/* clang-format on */

_Static_assert(KIND_COUNT < 32, "each kind needs a bit of an int");

/* The stored name of one kind or outcome. It is NUL-terminated. */
Str kind_name(RecordKind kind);
Str outcome_name(Outcome outcome);

/* Whether `name` is the stored name of one of those given. */
bool kind_is(Str name, RecordKind kinds);
bool outcome_is(Str name, Outcome outcomes);

#endif
