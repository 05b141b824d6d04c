/* Shell patterns, matched against text and never against the disk. */
#ifndef SHELL_GLOB_H
#define SHELL_GLOB_H

#include "base/text/str.h"

bool glob_has_wildcard(Str text);
/* `*` matches a slash too. An extended group such as !(x), or a pattern of over 1,024 bytes, is
 * taken to match anything. */
bool glob_matches(Str pattern, Str text);

typedef enum {
    GLOB_APART,
    GLOB_ABOVE, /* it matches a folder that holds the path */
    GLOB_SAME
} GlobReach;
/* Compares absolute paths by component. A component `**` stands for any number of them. */
GlobReach glob_reach(Str pattern, Str path);

#endif
