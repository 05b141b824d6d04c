/* The built-in packs, which the build compiles from policy/packs/ into the executable. */
#ifndef POLICY_LOAD_PACKS_H
#define POLICY_LOAD_PACKS_H

#include "policy/load/image.h"

#define SELF_PROTECTION "self-protection"
/* These apply only where `packs.enable` names them. */
#define OPT_IN_PACKS "git-hooks keep-tests own-worktree shared-branches"

const Image *packs_image(void);
/* How every snapshot starts: the release and the packs' own text. */
Str packs_snapshot(void);
/* The state after hashing that, so that no hook has to. */
Hasher packs_hasher(void);

/* Rules that the packs no longer have. Exceptions and claims that name them stay valid. */
#define RETIRED_RULES                                                                              \
    "credentials.env-file filesystem.remove-outside git.discard-files git.lease-push "             \
    "git.scratch-discard"

#endif
