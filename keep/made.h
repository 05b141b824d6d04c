/* What tools make, as opposed to what people do. */
#ifndef KEEP_MADE_H
#define KEEP_MADE_H

#include "base/arena.h"

/* These take names, not paths. Folders that tools fill again are not kept. */

bool made_folder_by_name(Str name);
/* `names` are those of all that it holds. */
bool made_folder_by_content(Str name, const StrList *names);
/* One that counts only if git ignores it. */
bool made_folder_if_ignored(Str name);

/* Files that tools rewrite are kept, but losing one is no loss of work. */
bool made_file_by_path(Str path);
bool made_file_by_content(Str content);

#endif
