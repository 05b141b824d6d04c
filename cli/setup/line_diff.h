/* Printing a unified diff, in colour and safely. */
#ifndef CLI_SETUP_LINE_DIFF_H
#define CLI_SETUP_LINE_DIFF_H

#include "base/arena.h"

void line_diff_print(Arena *arena, Str path, Str before, Str after);
/* Without the two lines that name the file. */
void line_diff_print_hunks(Arena *arena, Str before, Str after);

#endif
