/* One run of a hook executable: the event, the policy and home that it falls under, the reply. */
#ifndef HOOKS_RUN_H
#define HOOKS_RUN_H

#include "hosts/reply.h"
#include "observer/session.h"
#include "policy/load/policy.h"
#include "shell/world.h"

typedef struct {
    Arena *arena;
    Event event;
    Str program; /* as the host named it */
    World world;
    Policy *policy;
    Home *home;
    Session *session;      /* NULL unless it is open */
    struct Ingest *ingest; /* what was read of the transcripts; NULL if they were not looked at */
    Reply reply;
    bool started;      /* this run has written the `start` record */
    bool wants_worker; /* start `hooktally work` on this session before exiting */
    bool worker_waits; /* but give the host time to finish its transcript first */
} HookRun;

typedef bool HookHandler(HookRun *run, Error *error);

/* Reads the payload, calls the handler, prints the reply and returns the exit status. A failure,
 * a fatal signal or the deadline gives one line and status 2 from the gate, 1 from the others. */
int hook_main(Hook hook, int argc, char **argv, HookHandler *handle);

/* Lets the reply tell the user about a policy file that does not load. */
void hook_tell_policy_problem(HookRun *run);

/* Takes the session's lock. A new session gets its opening record. The World and the policy may
 * change here, to those of the project that the session remembers. */
bool hook_open_session(HookRun *run, Error *error);
/* A draft with the event's host and agent. */
Draft hook_draft(const HookRun *run, RecordKind kind, const char *event);
/* Appends the event's record; false if this is the second delivery of one already recorded. */
bool hook_record(HookRun *run, Draft *draft);
/* Appends the `start` record, unless it was the opening one. */
void hook_record_start(HookRun *run);
/* Commits and lets go of the lock. */
bool hook_commit(HookRun *run, Sealing sealing, Error *error);

/* Records an event that the hook has nothing else to do with. */
HookHandler hook_record_other;

#endif
