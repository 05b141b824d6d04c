/* What a run's transcript holds beyond its ledger.
 *
 * Transcripts are recorded between turns, so a run that is still at work or was killed has none of
 * that turn's tokens or words on record. Some hosts also write their last lines after the last
 * hook. They are read here, and nothing is written. */
#ifndef CLI_VIEWS_UNRECORDED_H
#define CLI_VIEWS_UNRECORDED_H

#include "cli/views/view.h"

typedef struct {
    Str usage;      /* the session's, with that turn's added; for spending_of() */
    Str last_words; /* empty if the agent has said nothing more */
} Unrecorded;

/* A transcript that cannot be read adds nothing. */
Unrecorded unrecorded_read(Arena *arena, const Summary *session);

#endif
