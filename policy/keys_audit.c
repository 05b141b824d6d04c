/* Anchors and retention. */
#include "policy/keys.h"

const Key audit_keys[] = {
    {.path = "audit", .scope = SCOPE_OWNER, .help = "Where checkpoints are kept."},
    {.path = "audit.anchor", .type = KEY_TEXT, .help = "A folder or a URL."},
    {.path = "retention", .scope = SCOPE_OWNER, .help = "How long records are kept."},
    {.path = ""},
};
