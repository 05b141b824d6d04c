/* Codex runs a user's or project's hook only once a person has trusted that exact definition. */
#ifndef HOSTS_CODEX_TRUST_H
#define HOSTS_CODEX_TRUST_H

#include "hosts/registration.h"

/* Whether `config`, the text of the user's config.toml, trusts this entry of the hooks file at
 * `path` as it now stands, and leaves it enabled. */
bool codex_trusts(Arena *arena, Str config, Str path, const HookEntry *entry);

#endif
