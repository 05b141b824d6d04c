/* Checking one machine of a fleet, once audit/verify/fleet.c has sorted out what it sent. */
#ifndef AUDIT_VERIFY_FLEET_MACHINE_H
#define AUDIT_VERIFY_FLEET_MACHINE_H

#include "audit/verify/fleet.h"

/* Fills in the findings from the machine's `anchors` and `archives`. Any thread may call this. */
void machine_check(Arena *arena, Machine *machine, const FleetRules *rules);

bool digest_of_file(Str path, Digest *digest);
/* A file that cannot be read is left out. */
void junk_add_file(Arena *arena, JunkList *junk, Str path);

#endif
