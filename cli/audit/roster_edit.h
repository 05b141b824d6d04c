/* Adding to a roster file: machines that join or leave, and junk that a store cannot be rid of.
 *
 * Lines are only ever added, and each says when. Every change is told on stderr. */
#ifndef CLI_AUDIT_ROSTER_EDIT_H
#define CLI_AUDIT_ROSTER_EDIT_H

#include "audit/verify/fleet.h"

typedef struct {
    Arena *arena;
    Str path;   /* it need not exist yet */
    Str remark; /* a label or a reason; may be empty */
} RosterEdit;

/* `who` is a key, a file of keys, an origin, or "all". The last two take the keys that machines put
 * in the `stores` or in their bundles, and never for an origin that the roster has already. */
bool roster_enrol(const RosterEdit *edit, Str who, const Source *source, const StrList *stores,
                  Error *error);
/* `who` is an origin or a label. */
bool roster_retire(const RosterEdit *edit, Str who, Error *error);
/* `what` is an object's name, or the origin of an unlisted machine for all that it sent. */
bool roster_acknowledge(const RosterEdit *edit, Str what, const Fleet *fleet, Error *error);

#endif
