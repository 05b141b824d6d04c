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

typedef LIST(ToolCall) ToolCalls;

/* A host's call under Claude Code's names for the tool and its fields. `input` may be an object, a
 * string that holds one, or a patch's text. A patch is a Write if it only adds files and else an
 * Edit, with the fields `file_path` (its first file) and `patch`. The id is left empty. */
ToolCall tool_call_from(Arena *arena, Host host, Str host_tool, Json input);
/* "mcp__server__tool" */
Str tool_mcp_name(Arena *arena, Str server, Str tool);
/* For a profile's `read_call`: the same from a name with one character at `joint` between the two,
 * and an object with its fields renamed as those of the call's input are. */
Str tool_mcp_split(Arena *arena, Str name, size_t joint);
Json tool_rename_fields(Arena *arena, const ToolCall *call, Json input);
/* The plain Bash, Write and Edit calls that a compound call amounts to, so that rules on
 * those tools and their fields hold for it: a Write and an Edit for each file of a patch, an Edit
 * for each step of a MultiEdit, a Bash for another shell tool. Empty for a plain call. */
ToolCalls tool_parts(Arena *arena, const ToolCall *call);

/* The shell text that the call runs; false if it is no shell tool. *cwd changes if the call names
 * a folder of its own. The text holds no NUL: since programs either drop one or stop at it, a
 * command that had any is given in both readings, one after the other. */
bool tool_command(Arena *arena, const ToolCall *call, Str *command, Str *cwd);
/* The files that a file tool names: several, for a patch. */
ToolFiles tool_files(Arena *arena, const ToolCall *call);
/* The same, but the texts may be left out, which saves a copy of each. */
ToolFiles tool_paths(Arena *arena, const ToolCall *call);
/* The files that text in the `*** Begin Patch` format names. */
ToolFiles patch_files(Arena *arena, Str patch);

#endif
