/* Codex runs a user's or project's hook only once a person has trusted that exact definition. */
#ifndef HOSTS_CODEX_TRUST_H
#define HOSTS_CODEX_TRUST_H

#include "hosts/examination.h"

void codex_examine_trust(Examination *examination);

#endif
