/* Lists of trusted keys: a verifier key a line, then an optional label. "#" starts a comment. */
#ifndef AUDIT_SIGN_ROSTER_H
#define AUDIT_SIGN_ROSTER_H

#include "audit/sign/note.h"
#include "base/map.h"

enum { ROSTER_LIMIT = 16 << 20 };

typedef struct {
    KeyList keys;
    Map labels; /* each key's name, once, to its label as a C string */
} Roster;

Roster roster_new(Arena *arena);
bool roster_add_line(Roster *roster, Str line, Error *error);
/* An error names the line. */
bool roster_add_text(Roster *roster, Str text, Error *error);
bool roster_add_file(Roster *roster, const char *path, Error *error);

#endif
