/* What the hosts' own tools do with their input. */
#ifndef HOSTS_TOOLS_H
#define HOSTS_TOOLS_H

#include "hosts/event.h"

typedef enum { FILE_READ, FILE_WRITE, FILE_DELETE } FileUse;

typedef struct {
    Str path; /* as given: perhaps relative to the event's cwd */
    FileUse use;
    bool whole;   /* `new_text` is the file's whole new content */
    Str old_text; /* what an edit replaces */
    Str new_text;
} ToolFile;

typedef LIST(ToolFile) ToolFiles;

/* The shell text that the call runs; false if it is no shell tool. *cwd changes if the call names
 * a folder of its own. */
bool tool_command(Arena *arena, const ToolCall *call, Str *command, Str *cwd);
/* The files that a file tool names: several, for a patch. */
ToolFiles tool_files(Arena *arena, const ToolCall *call);

#endif
