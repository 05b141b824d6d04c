/* What the files behind hooks/keeping.h share. */
#ifndef HOOKS_KEEPING_SITES_H
#define HOOKS_KEEPING_SITES_H

#include "hooks/keeping.h"
#include "keep/calls.h"

/* A sub-agent's calls pass the hooks themselves. */
#define READING_TOOLS                                                                              \
    "Read Grep Glob LS NotebookRead WebFetch WebSearch TodoWrite TodoRead Agent Task Skill "       \
    "AskUserQuestion EnterPlanMode ExitPlanMode BashOutput TaskOutput TaskCreate TaskUpdate "      \
    "TaskList TaskGet ToolSearch SendMessage LSP update_plan wait_agent report_intent"

/* A tree that this hook has to do with. */
typedef struct {
    Str name, root; /* `root` may be empty if the index exists */
    KeptTree *tree; /* NULL if it could not be opened */
    bool is_busy;   /* for want of its lock */
    bool scans;     /* all of it is to be looked at */
    bool is_scanned, is_deferred;
    bool is_bystander; /* see CALL_BYSTANDER */
    bool is_partial;   /* some of what the call may change there has not been seen */
    bool awaits_scan;  /* a call's changes will be recorded by the detached scan */
    ScanOptions options;
    StrList named;
} Site;

/* A path that the call names for changing, or one that its pattern matches. */
typedef struct {
    const PathEffect *effect;
    Site *site;
    Str path; /* relative to the site */
    bool is_seen;
} Target;

struct Keeping {
    HookRun *run;
    Arena *arena;
    Kept *kept;
    Moment moment;
    LIST(Site *) sites;
    bool wants_trim;

    /* Before a call. */
    Subject *subject;
    Reach reach;
    StrList roots; /* the project's folders and worktrees, links followed */
    LIST(Target) targets;
    Str shortfall; /* why the call is not wholly covered; empty if it is */
};

/* NULL if keeping is off. The session is open. */
Keeping *keeping_new(HookRun *run, Occasion occasion);
/* The folder that the session works in; empty if it is one that is never scanned. */
Str keeping_main_root(Keeping *keeping);
bool keeping_may_scan(const World *world, Str folder);
/* Opens the tree at the first mention of it. */
Site *keeping_site(Keeping *keeping, Str name, Str root);
/* Scans it now if that can be done in time, and else defers the scan. */
void keeping_scan(Site *site);

/* keeping_facts.c */
void keeping_note_facts(Keeping *keeping);
/* The innermost of `roots` around `path`; empty if there is none. */
Str keeping_root_around(const Keeping *keeping, Str path);

/* keeping_loss.c */
void keeping_flag_loss(Keeping *keeping, const OpenCall *call, const Changes *changes);
void keeping_tell_user_of_loss(HookRun *run);

#endif
