/* Claims and the facts that they are checked against. */
#include "policy/keys.h"

const Key claims_keys[] = {
    {.path = "claims", .help = "What an agent must declare before a call."},
    {.path = "claims.require",
     .type = KEY_REGEX,
     .merge = MERGE_UNION,
     .help = "The tools that need a claim; must match the whole name."},
    {.path = "claims.profile",
     .type = KEY_CHOICE,
     .merge = MERGE_HIGHEST,
     .choices = "justification schema payload full",
     .fallback = "full",
     .help = "How much of a claim is checked."},
    {.path = ""},
};
