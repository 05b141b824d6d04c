/* A unified diff of two small texts. */
#ifndef CLI_SETUP_LINE_DIFF_H
#define CLI_SETUP_LINE_DIFF_H

#include "base/arena.h"

void line_diff_print(Arena *arena, Str path, Str before, Str after);

#endif
