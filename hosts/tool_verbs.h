/* What a tool that we do not know does, by the verbs in its name.
 *
 * This is the one vocabulary for rules, self-protection, provenance and claims. Names are read word
 * by word and in any case, so `delete_file`, `deleteFile` and `files.delete` are alike. */
#ifndef HOSTS_TOOL_VERBS_H
#define HOSTS_TOOL_VERBS_H

#include "base/text/str.h"

/* What the call means for its arguments and its result. From TOOL_CHANGES on, a tool sends or
 * changes something. */
typedef enum {
    TOOL_LISTS,
    TOOL_SEARCHES,
    TOOL_READS,
    TOOL_CHANGES,
    TOOL_CREATES,
    TOOL_DELETES
} ToolVerb;

/* What the call is sure to do. In the order of OPERATION_NAMES, which is also by gravity,
 * OPERATION_UNKNOWN apart. */
#define OPERATION_NAMES "read summarize create update delete export admin unknown"
typedef enum {
    OPERATION_READ,
    OPERATION_SUMMARIZE,
    OPERATION_CREATE,
    OPERATION_UPDATE,
    OPERATION_DELETE,
    OPERATION_EXPORT,
    OPERATION_ADMIN,
    OPERATION_UNKNOWN
} Operation;

typedef struct {
    const char *words; /* with spaces between; NULL ends the table */
    ToolVerb verb;
    Operation operation;
} VerbRow;
extern const VerbRow tool_verbs[];

/* By the first known verb after the server's name; with none, TOOL_CHANGES. */
ToolVerb tool_verb(Str name);
/* By the first verb that settles it. Unless this is OPERATION_READ or OPERATION_SUMMARIZE, take the
 * tool to write the paths that it is given. */
Operation tool_operation(Str name);

/* Moves the next word of a name from *rest to *word; false if there is none. */
bool name_next_word(Str *rest, Str *word);

#endif
