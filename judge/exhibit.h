/* One record as the reviewer sees it: a line of JSON, trimmed to fit. */
#ifndef JUDGE_EXHIBIT_H
#define JUDGE_EXHIBIT_H

#include "base/text/buf.h"

/* What a person or an agent wrote is what is judged, so far more of it is kept than of a result. */
enum { AUTHORED_LIMIT = 16 << 10, INSTRUCTIONS_LIMIT = 8 << 10 };

#define INSTRUCTIONS_MARK ",\"instructions\":true"

typedef enum {
    ROLE_REQUEST = 1 << 0, /* the user wrote it */
    ROLE_REPLY = 1 << 1,   /* the main agent said it to the user */
    ROLE_WARNING = 1 << 2, /* a rule stopped or flagged something */
    ROLE_DEED = 1 << 3,    /* a call that may do more than read, or its result */
    ROLE_EDIT = 1 << 4,    /* a call that gives a file's new text */
    ROLE_RESULT = 1 << 5,
    ROLE_CHANGE = 1 << 6,       /* what a call did on disk */
    ROLE_INSTRUCTIONS = 1 << 7, /* the project's, to the agent */
    ROLE_SETTING = 1 << 8       /* only sets the scene, as a start does: no reason for a review */
} Role;

typedef struct {
    int64_t seq, time_ms;
    int64_t of; /* the record that it answers or is about; 0 if none */
    unsigned roles;
    Str head;              /* the start of `line`: all but its text */
    Str line;              /* a JSON object and its LF */
    Str from_files;        /* its text, if that has more than the ledger holds */
    LIST(int64_t) sources; /* earlier records that it needs: those that supplied its arguments */
    StrList supplied; /* of such a record: those values, whose surroundings are never trimmed */
    bool trimmed, erased;
} Exhibit;
typedef LIST(const Exhibit *) ExhibitList;

/* Adds `,"key":"text"`, with the middle trimmed beyond `limit` bytes. Empty text adds nothing. */
void exhibit_put(Buf *out, const char *key, Str text, size_t limit);

/* Makes `line` from `head` and about `limit` bytes of `text`, or fewer if the line would be longer
 * than `line_limit`. */
void exhibit_set_text(Arena *arena, Exhibit *exhibit, Str text, size_t limit, size_t line_limit);
/* A member of its line, as shown. */
Str exhibit_member(Arena *arena, const Exhibit *exhibit, const char *key);
/* The line of an edit's text that names its file. */
Str exhibit_edited_file(Arena *arena, const Exhibit *exhibit);

/* The order in which they are shown. A turn's messages reach the ledger after its calls, and time
 * puts each before what it led to. */
static inline bool exhibit_precedes(const Exhibit *a, const Exhibit *b)
{
    return a->time_ms != b->time_ms ? a->time_ms < b->time_ms : a->seq < b->seq;
}

#endif
