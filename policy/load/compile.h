/* From policy files to an image. */
#ifndef POLICY_LOAD_COMPILE_H
#define POLICY_LOAD_COMPILE_H

#include "base/map.h"
#include "policy/load/image.h"
#include "policy/ruling.h"

enum { POLICY_FILE_LIMIT = 4 << 20 };

/* Call compiler_new(), add files, then finish. Settings and exceptions are the last file's. */
typedef struct {
    Arena *arena;
    LIST(RuleEntry) entries;
    Buf needs, text;
    Map ids;
    StrList warnings;
    Json last;
    Str masked; /* the last file as a snapshot holds it */
    Digest content;
} Compiler;

Compiler compiler_new(Arena *arena);
/* An error names the file, the line and the key. */
bool compiler_add(Compiler *compiler, Str file, Layer layer, Str text, Error *error);
Image *compiler_finish(Compiler *compiler, Arena *arena);

/* All three for one file; NULL on an error. `masked`, which may be NULL, gets the text that a
 * snapshot holds (policy/load/mask.h). */
Image *compile_file(Arena *arena, Str file, Layer layer, Str text, Str *masked, Error *error);

#endif
