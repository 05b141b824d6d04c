/* Finding the calls behind a path or behind commits. */
#ifndef CLI_WHO_SEARCH_H
#define CLI_WHO_SEARCH_H

#include "cli/who/commits.h"

/* An operand may be both, as a file named "cafe" is. */
typedef struct {
    Str path, real_path;
    Str relative; /* to the worktree, so that it finds the file in the project's other ones */
    Str project;  /* empty if the relative path holds in every project */
    bool reads_too;
    Commits git;
} Target;

typedef struct {
    const Summary *session;
    const StoryDeed *deed;
    const StoryPrompt *prompt;
    const Touch *touch;      /* NULL for the call that made a commit */
    const GitCommit *commit; /* NULL if the path was asked about */
    Str commit_id;           /* as the call gave it, or else as git does */
    const char *basis;
} Hit;

typedef struct {
    LIST(Hit) list;
    int64_t only_named; /* sessions of the project in which what a script wrote is not known */
} Hits;

bool search_sessions(Arena *arena, Target *target, const SummaryList *sessions, Hits *hits,
                     Error *error);

#endif
