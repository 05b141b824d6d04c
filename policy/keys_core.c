/* The mode, the packs, rules and exceptions. */
#include "policy/keys.h"

const Key core_keys[] = {
    {.path = "version",
     .type = KEY_INTEGER,
     .least = 1,
     .most = 1,
     .help = "The format's version."},
    {.path = "mode",
     .type = KEY_CHOICE,
     .merge = MERGE_HIGHEST,
     .choices = "observe enforce",
     .fallback = "enforce",
     .help = "Under observe, decisions are recorded and only managed rules and self-protection "
             "block."},
    {.path = ""},
};
