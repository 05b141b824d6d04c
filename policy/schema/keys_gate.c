/* The review queue and redaction. */
#include "policy/schema/keys.h"

const Key gate_keys[] = {
    {.path = "notify",
     .type = KEY_TEXT,
     .scope = SCOPE_OWNER,
     .help = "A shell command that is given each new ticket."},
    {.path = "approvals", .scope = SCOPE_OWNER, .help = "What a person's approval covers."},
    {.path = "approvals.expire",
     .type = KEY_DURATION,
     .merge = MERGE_LOWEST,
     .fallback = "1h",
     .help = "How long an unused approval lasts."},
    {.path = "redact", .shorthand = true, .help = "Secrets to keep out of the ledger."},
    {.path = "redact.patterns",
     .type = KEY_REGEX,
     .shape = SHAPE_LIST,
     .scope = SCOPE_OWNER,
     .merge = MERGE_UNION,
     .help = "What to redact besides the built-in kinds."},
    {.path = ""},
};
