/* The index of observed values, and noting one result's values in it.
 *
 * A value's fact points at the first record that showed it at its highest standing. */
#ifndef OBSERVER_PROVENANCE_SIGHTINGS_H
#define OBSERVER_PROVENANCE_SIGHTINGS_H

#include "observer/calls/past_call.h"
#include "observer/provenance/fields.h"
#include "observer/provenance/forms.h"
#include "observer/session.h"

/* Fact purposes and trails. */
#define SEEN "v"
#define TYPED "v.typed"
#define WRITTEN "v.written"        /* by the agent, into a file or a message */
#define VISITED "v.visited"        /* URLs that the agent has read */
#define DOWNLOADED "v.saved"       /* files that hold what an untrusted program fetched */
#define LOST "v.lost"              /* what kinds of body were erased */
#define FORKED "v.forked"          /* it began as a copy of another; `number` is 0 if of none */
#define RESULT_TRAIL "v.results"   /* and calls that wrote; `number` is the record's length */
#define PROMPT_TRAIL "v.prompts"   /* likewise */
#define UNTRUSTED_TRAIL "v.unsafe" /* the first untrusted result of each tool */

enum { LONGEST_VALUE = 1024, MOST_VALUES_A_RESULT = 100000 };

typedef enum { STANDING_NONE, STANDING_UNTRUSTED, STANDING_TEXT, STANDING_FIELD } Standing;

typedef enum {
    AS_IS,
    AS_TOKEN,    /* a path, address, id or word in text; src/a.c in src/a.c:12 or b/src/a.c */
    AS_LINE,     /* a line of an MCP tool's text */
    AS_LISTED,   /* src/a.c, after a listing of src showed a.c */
    AS_PARENT,   /* src, once src/a.c is observed */
    AS_PREFIX,   /* seven or more leading digits of a commit */
    AS_HOST,     /* of an observed URL */
    AS_CREATED,  /* a file, folder, branch or tag that a successful call made */
    AS_CONFIRMED /* what a call read, fetched, looked up or installed */
} Projection;

typedef struct {
    Standing standing;
    Projection projection;
    bool whole; /* a field of its own */
    Str field;  /* its path in the output; empty for the call's input */

    /* Not stored. */
    bool proven;     /* the result shows that it exists, even if the agent said it first */
    bool reads_back; /* it stands where the agent's own writing could */
    bool hearsay;    /* it may make a value known, but not better known */
} Sighting;

/* All but `field`, which costs more look-ups. */
Sighting sighting_of(Fact fact);
Str sighting_field(Session *session, Arena *arena, Fact fact);
Str projection_name(Projection projection);

typedef struct {
    Session *session;
    Arena *arena;
    const Record *result;
    PastCall *past;
    bool untrusted;
    bool choosy;       /* the text may be source code, where `a.b` is seldom a file */
    bool lost_writing; /* something that the agent wrote has been erased */
    Str folder;        /* what relative paths start from */
    Str beside;        /* what those that start with a dot do: the folder of the file shown */
    Map echoes, noted, patterns;
    Buf said; /* the start of the input's text */
} Noter;

/* Remembers the input's words, so that their echo is not noted; if `written`, for good. */
void note_input(Noter *noter, bool written);
/* A value of any form. */
void note_value(Noter *noter, Str value, Sighting sighting);
/* A name in `folder`, and its parents. */
void note_path(Noter *noter, Str folder, Str path, Sighting sighting);
/* A value under its own spelling, even if it looks like a relative path. */
void note_name(Noter *noter, Str name, Sighting sighting);
/* The distinct tokens of free text. */
void note_tokens(Noter *noter, Str text, Sighting sighting);
/* How a field, and the text inside one, are seen unless more is known. */
Sighting sighting_of_field(const Noter *noter, const ToolField *field);
Sighting sighting_in_text(const Noter *noter, const ToolField *field, Projection projection);

/* Returns whether the call wrote anything. */
bool note_shell_result(Noter *noter, Json output);
/* A listing that shows depth by indentation. Start it with the root as its first folder. */
typedef struct {
    Str folders[FIELDS_MAX_DEPTH];
} DrawnTree;
void note_tree_entry(Noter *noter, DrawnTree *tree, size_t level, Str name, Sighting sighting);
/* The path before the colon in a line of grep's. */
void note_grep_line(Noter *noter, Str line, Sighting sighting);

#endif
