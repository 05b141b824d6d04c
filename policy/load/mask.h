/* A policy file's text as a snapshot holds it.
 *
 * Snapshots leave the machine in bundles. Commands, addresses and redaction patterns can carry
 * secrets and decide no call, so a file that has any is written out again with them masked, without
 * its comments, and under the SHA-256 of the file itself. Any other file is kept as it is. */
#ifndef POLICY_LOAD_MASK_H
#define POLICY_LOAD_MASK_H

#include "base/arena.h"

struct YamlNode;

/* `tree` is what `text` parsed to. */
Str mask_parsed(Arena *arena, const struct YamlNode *tree, Str text);
/* Text that is not YAML comes back as it is. */
Str mask_text(Arena *arena, Str text);

#endif
