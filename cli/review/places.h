/* Where a quote stands, for a reader to whom a record's number means nothing. */
#ifndef CLI_REVIEW_PLACES_H
#define CLI_REVIEW_PLACES_H

#include "cli/views/story.h"
#include "judge/answer.h"

typedef struct {
    const char *what;     /* our own words, such as "the output of"; empty before a file */
    Str subject;          /* the agent's: "src/a.c:12", a command or an address; may be empty */
    const Commit *commit; /* the session's next after a file changed; may be NULL */
    bool is_committing;   /* the quote is from the very call that made that commit */
} CitedPlace;

/* All that is needed of one record. */
typedef struct {
    const char *what;
    Str subject;
    int64_t call; /* the seq of the call that it is or belongs to; else 0 */
    int64_t time_ms;
    bool changes_file;
} RecordOutline;

typedef struct {
    Arena *arena;
    const Summary *session;
    Story story;
    LIST(RecordOutline) records; /* items[seq - 1] */
    Map calls;                   /* a call's id to its seq */
} Places;

/* What cannot be read is placed only "in the session". */
Places places_read(Arena *arena, const Summary *session);
CitedPlace place_of_citation(const Places *places, const Citation *citation);

#endif
