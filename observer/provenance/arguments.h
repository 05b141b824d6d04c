/* Which parts of a call are its arguments, and what it does with each. */
#ifndef OBSERVER_PROVENANCE_ARGUMENTS_H
#define OBSERVER_PROVENANCE_ARGUMENTS_H

#include "hosts/arguments.h"
#include "hosts/event.h"
#include "shell/effects.h"

enum { MOST_ARGUMENTS = 512 };

typedef enum {
    VALUE_ANY,  /* of a tool that we do not know: its form must tell */
    VALUE_FILE, /* a path on this machine */
    VALUE_PACKAGE
} ValueType;

typedef struct {
    Str name;
    Str field; /* the last member's name */
    Str value;
    Str written; /* a shell operand's spelling; else empty */
    ValueType type;
    ArgumentUse use;
    bool creates;
    bool descriptive;
    bool deletes_by_id;
    bool carried; /* a link inside a message, which matters only if a stranger supplied it */
} Argument;

typedef struct {
    LIST(Argument) list;
    int64_t left_out; /* past MOST_ARGUMENTS, or too deep */
} Arguments;

/* No two have one name. */
Arguments arguments_of(World *world, const ToolCall *call, const Effects *effects);

#endif
