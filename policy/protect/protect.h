/* Self-protection: the part that patterns cannot do. The rest is policy/packs/self-protection.yaml.
 * rules_judge() applies both. */
#ifndef POLICY_PROTECT_PROTECT_H
#define POLICY_PROTECT_PROTECT_H

#include "hosts/host.h"
#include "policy/load/policy.h"
#include "shell/world.h"

/* A host reports a settings change only after it is made, so what the file said about hooks is
 * noted beforehand. `state` is hooktally's home. Call this when a person has changed the file, as
 * `install` and `uninstall` do, and when a change has been let through. */
void protect_note_settings(Arena *arena, Str state, Str file);
/* The same for each file from which a session in `project` takes its settings. */
void protect_note_session(Arena *arena, Host host, Str state, Str project);

/* Denies a change, already on the disk, that removed or disabled our hooks. Any other passes, since
 * it may well be the user's own. Writes nothing. */
void protect_judge_settings(const Policy *policy, World *world, Str file, Ruling *ruling);

#endif
