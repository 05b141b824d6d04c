/* Anchors at a timestamp authority. An authority keeps nothing, so the home and its bundles do:
 * "timestamps/<size>-<digest>.checkpoint", and its token beside it in a ".tsr" file. */
#ifndef AUDIT_SIGN_TIMESTAMPS_H
#define AUDIT_SIGN_TIMESTAMPS_H

#include "audit/sign/anchors.h"
#include "audit/sign/token.h"
#include "audit/verify/source.h"

#define TIMESTAMPS_FOLDER "timestamps"
#define TOKEN_SUFFIX ".tsr"

/* Whether `where` names an authority, as "tsa+URL". */
bool is_authority(Str where);

/* Gets the checkpoint a token, unless it has one from that authority. */
bool timestamp_add(Arena *arena, Home *home, Str where, const Checkpoint *checkpoint, Error *error);

/* Adds the archive's timestamps to the list, those in `doubt` too. */
void timestamps_read(Arena *arena, const Archive *archive, Authorities *authorities,
                     AnchorList *anchors);

#endif
