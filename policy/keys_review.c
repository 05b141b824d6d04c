/* The reviewer and the export. */
#include "policy/keys.h"

const Key review_keys[] = {
    {.path = "review", .scope = SCOPE_OWNER, .help = "The LLM reviewer."},
    {.path = "review.command", .type = KEY_TEXT, .help = "A shell command that answers a prompt."},
    {.path = "export", .scope = SCOPE_OWNER, .help = "Where events are sent."},
    {.path = ""},
};
