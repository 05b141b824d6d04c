/* What a session did to files and to git, and which prompt it was answering.
 *
 * Files are those in a call's `change` records. Where none could be made, they are the paths that
 * the gate found in the call, so what a script or a build wrote is missing. A call that was stopped
 * touched nothing, and nor did a file tool that failed. */
#ifndef CLI_VIEWS_STORY_H
#define CLI_VIEWS_STORY_H

#include "cli/views/view.h"
#include "keep/change.h"

/* A call that touches files or may make a commit. */
typedef struct {
    int64_t seq, time_ms;
    int64_t ended_ms; /* 0 while it has no result */
    Str agent, tool, call, subject, status;
    bool refused;
    bool may_commit;
    bool moves_head; /* it runs git to fetch files from a commit or a stash, and so wrote none
                        itself */
    Json input;      /* of a file tool */
} StoryDeed;

typedef struct {
    const StoryDeed *deed;
    Str path, access, place;
    const Change *change; /* NULL if the call only named the path */
} Touch;

typedef struct {
    const StoryDeed *deed;
    Str id; /* perhaps abbreviated */
    Str title;
    const char *basis; /* "output": git printed it; "head": it was HEAD when the turn ended */
} Commit;

typedef struct {
    int64_t seq, time_ms;
    Str text;
} StoryPrompt;

typedef struct {
    LIST(StoryDeed *) deeds;
    LIST(Touch) touches;
    LIST(Commit) commits;
    LIST(StoryPrompt) prompts; /* the user's */
} Story;

bool story_read(Arena *arena, const Summary *session, Story *story, Error *error);
bool story_deed_ran(const StoryDeed *deed);
/* NULL if the user had written nothing yet. */
const StoryPrompt *story_prompt_before(const Story *story, const StoryDeed *deed);
/* Adds the member `commits`. */
void story_put_commits(Buf *out, const Story *story);

/* Whether one commit id is the other, or an abbreviation of it. */
bool commit_ids_agree(Str a, Str b);

#endif
