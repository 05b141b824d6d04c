/* What tools make, as opposed to what people do. */
#ifndef KEEP_MADE_H
#define KEEP_MADE_H

#include "base/text/str.h"

/* These take one name, not a path. Folders that tools fill again are not kept. */

bool made_folder_by_name(Str name);
/* A folder that holds a file of this name. */
bool made_folder_by_marker(Str name);
/* One that counts only if git ignores it. */
bool made_folder_if_ignored(Str name);

/* Files that tools rewrite are kept, but losing one is no loss of work. */
bool made_file_by_path(Str path);
bool made_file_by_content(Str content);

#endif
