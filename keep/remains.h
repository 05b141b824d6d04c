/* How much of a file's content lives on. Order and layout do not count, so a formatter or a moved
 * function loses nothing. */
#ifndef KEEP_REMAINS_H
#define KEEP_REMAINS_H

#include "base/map.h"

/* Both in bytes of words. */
typedef struct {
    int64_t work; /* what `before` has and `committed` lacks */
    int64_t lost; /* the part of that which `after` lacks too */
} Remains;

/* `elsewhere` holds lines that count as living on; see remains_add_lines(). */
Remains remains_measure(Arena *arena, Str committed, Str before, Str after, const Map *elsewhere);
/* Each line gets `path` as its value. */
void remains_add_lines(Map *lines, Str text, const Str *path);

#endif
