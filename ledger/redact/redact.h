/* Finding secrets in text and putting markers in their place. docs/redaction.md lists the kinds.
 *
 * Only runs of token characters are removed, never shell syntax, so a redacted command still shows
 * what it ran. A marker is "[REDACTED:kind:digest]"; the digest is keyed, so within one home equal
 * secrets have equal markers. The home's key must be loaded. */
#ifndef LEDGER_REDACT_REDACT_H
#define LEDGER_REDACT_REDACT_H

#include "ledger/home.h"

#define REDACTION_OPENING STR("[REDACTED:")

/* Asked about a marker's digest, to remove a known secret where it stands bare. `has` may be NULL.
 */
typedef struct {
    bool (*has)(void *context, Str digest);
    void *context;
} EarlierSecrets;

/* What the strings of one body have held so far. */
typedef struct {
    EarlierSecrets earlier;
    StrList markers, secrets;
    StrList live; /* the first few markers whose secrets someone would have to rotate */
    /* Remove those secrets wherever they stand again, though nothing there gives them away. */
    bool follows_secrets;
    size_t own_bytes; /* removed by the user's own patterns, and by nothing else */
} Redacted;

/* Returns `text` itself if it holds no secret. `field` names the JSON member that it is the value
 * of, or is empty. `so_far` may be NULL. */
Str redact(Home *home, Arena *arena, Str field, Str text, Redacted *so_far);
/* The same for every string in a JSON value. */
Json redact_value(Home *home, Arena *arena, Json value, Redacted *so_far);

/* The length of the marker that `text` starts with; 0 if it starts with none. */
size_t redaction_marker_length(Str text);
/* The parts of a marker; empty if it is none. */
Str redaction_marker_kind(Str marker);
Str redaction_marker_digest(Str marker);

#endif
