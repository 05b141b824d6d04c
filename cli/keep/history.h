/* What a session changed, and which part of that `changes` or `undo` is asked about. */
#ifndef CLI_KEEP_HISTORY_H
#define CLI_KEEP_HISTORY_H

#include "cli/views/select.h"
#include "keep/index.h"

/* clang-format off */
#define OPTION_RECORD {"record", "SEQ", "only these calls, such as 7 or 7-9,12", 0}
#define OPTION_PATH {"path", "PATH", "only this file, or what is in this folder", 0}
/* clang-format on */

/* A call that may have written, or an undo. */
typedef struct {
    int64_t seq, time_ms;
    Str id, agent, tool, summary;
    Str head, branch, shortfall; /* as they were before it; why it was not wholly covered */
    bool is_undo, is_chosen, has_result;
} Deed;

/* One `change` record. */
typedef struct {
    const Deed *deed;
    Changes changes; /* with its folders */
    LIST(CallName) rivals;
} ChangeRecord;

typedef struct {
    StoredSession session;
    Str folder; /* the worktree that it started in */
    LIST(Deed *) deeds;
    LIST(ChangeRecord) records;
    StrList paths;  /* --path, absolute; empty for all */
    int64_t erased; /* `change` records that have lost their bodies */
    int64_t calls;
} ChangeHistory;

/* Waits, with a word on stderr, for scans that are still recording what a call changed. */
void history_wait(Kept *kept);
/* Reads the session, and the options --record and --path. */
bool history_read(const Invocation *invocation, Kept *kept, const StoredSession *session,
                  ChangeHistory *history, Error *error);
bool history_has_path(const ChangeHistory *history, Str path);
/* Says what the record of the chosen calls may lack. */
void history_print_gaps(Arena *arena, const ChangeHistory *history);
/* A path as it is shown: from the session's folder, and safe for a terminal. */
Str history_show_path(Arena *arena, const ChangeHistory *history, Str path);

#endif
