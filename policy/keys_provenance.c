/* Where arguments came from, and what an agent says that it did. */
#include "policy/keys.h"

const Key provenance_keys[] = {
    {.path = "provenance", .help = "A budget for arguments that the session never saw."},
    {.path = "provenance.enforce",
     .type = KEY_REGEX,
     .merge = MERGE_UNION,
     .help = "The tools that are held to the budget; must match the whole name."},
    {.path = "provenance.max_assumed_fields",
     .type = KEY_INTEGER,
     .merge = MERGE_LOWEST,
     .fallback = "0",
     .help = "How many assumed arguments a call may have."},
    {.path = "provenance.allow",
     .type = KEY_TEXT,
     .shape = SHAPE_LIST,
     .merge = MERGE_GRANT,
     .help = "Arguments that do not count."},
    {.path = "closing_claims", .help = "Checks of what an agent says when it stops."},
    {.path = ""},
};
