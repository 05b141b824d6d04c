/* Whose word a reader takes: the roster of machines' keys, and timestamp authorities. */
#ifndef CLI_AUDIT_TRUST_H
#define CLI_AUDIT_TRUST_H

#include "audit/sign/roster.h"
#include "audit/sign/token.h"
#include "audit/verify/source.h"
#include "policy/load/policy.h"

/* The policy's `audit.roster`, else the administrator's if it exists; else empty. */
Str trust_roster_path(Arena *arena, const Policy *policy);

/* Only the `files` if there are any; else the system's roots and the policy's `audit.tsa_ca`. */
bool trust_authorities(Arena *arena, const Policy *policy, StrList files, Authorities **authorities,
                       Error *error);

/* If there is a roster, sets `unlisted` on each bundle that no key there signed, and names those
 * machines on stderr. */
bool trust_mark_unlisted(Arena *arena, const Policy *policy, const Source *source, Error *error);

#endif
