/* How wide text is on a terminal, where a character takes none, one or two columns. The text has
 * been through text_line() and holds no colour. */
#ifndef CLI_TERMINAL_COLUMNS_H
#define CLI_TERMINAL_COLUMNS_H

#include "base/arena.h"

size_t columns_of(Str text);
/* Takes the words that fit on one line from *rest. A longer word stays whole, since it may be an id
 * or a path that someone will copy. */
Str columns_next_line(Str *rest, size_t columns);
/* `text`, or as much as fits followed by an ellipsis. NUL-terminated. */
Str columns_fit(Arena *arena, Str text, size_t columns);
/* The same, keeping the end: for paths. */
Str columns_fit_end(Arena *arena, Str text, size_t columns);

#endif
