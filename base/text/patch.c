#include "base/text/patch.h"

/* The hosts trim a line before they look for a heading, so an indented one counts. */
PatchHeading patch_heading(Str line, Str *path)
{
    line = str_trim(line);
    PatchHeading heading = str_eat(&line, STR("*** Add File:"))      ? PATCH_ADD
                           : str_eat(&line, STR("*** Update File:")) ? PATCH_UPDATE
                           : str_eat(&line, STR("*** Delete File:")) ? PATCH_DELETE
                           : str_eat(&line, STR("*** Move to:"))     ? PATCH_MOVE
                                                                     : PATCH_NONE;
    *path = str_trim(line);
    return heading;
}
