/* The headings of the `*** Begin Patch` format, which hosts send as a tool's input or pipe to a
 * command. */
#ifndef BASE_TEXT_PATCH_H
#define BASE_TEXT_PATCH_H

#include "base/text/str.h"

/* PATCH_MOVE names where the file of the heading before it goes. */
typedef enum { PATCH_NONE, PATCH_ADD, PATCH_UPDATE, PATCH_DELETE, PATCH_MOVE } PatchHeading;

/* Which heading the line is, and the path that it names. */
PatchHeading patch_heading(Str line, Str *path);

#endif
