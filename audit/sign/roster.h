/* Lists of trusted keys: a verifier key a line, then an optional label. "#" starts a comment.
 *
 * Two more kinds of line may each end in a remark:
 *     retired ORIGIN TIME    the machine has gone; what it sent until then still counts
 *     acknowledged SHA256    this object in a store is junk that cannot be removed */
#ifndef AUDIT_SIGN_ROSTER_H
#define AUDIT_SIGN_ROSTER_H

#include "audit/sign/note.h"
#include "base/map.h"

enum { ROSTER_LIMIT = 16 << 20 };

typedef struct {
    KeyList keys;
    Map labels;  /* each key's name, once, to its label as a C string */
    Map retired; /* an origin to the time */
    Map acknowledged;
} Roster;

Roster roster_new(Arena *arena);
bool roster_add_line(Roster *roster, Str line, Error *error);
/* An error names the line. */
bool roster_add_text(Roster *roster, Str text, Error *error);
bool roster_add_file(Roster *roster, const char *path, Error *error);

bool roster_acknowledges(const Roster *roster, Digest object);

#endif
