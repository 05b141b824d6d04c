/* Reaching a person who may be away: by the policy's `notify` command, and by what the host can
 * show with no set-up. */
#ifndef HOOKS_NOTIFY_H
#define HOOKS_NOTIFY_H

#include "hooks/run.h"

typedef enum {
    NOTICE_TICKET,
    NOTICE_WAITING, /* on a prompt of the host's */
    NOTICE_FAILED,
    NOTICE_DISCARDED
} NoticeEvent;

/* All but the event and the message may be empty. The texts are redacted and shortened here. */
typedef struct {
    NoticeEvent event;
    Str message; /* one line that says it all: "A prompt is waiting: git push" */
    Str ticket, rule, reason;
    Str what; /* the command or the path */
} Notice;

/* Starts the `notify` command, detached, and asks the host for a desktop notice. */
void notify(HookRun *run, const Notice *notice);
/* At a permission event, with the session open: notifies if the host has put a question of its
 * own to a person. */
void notify_of_prompt(HookRun *run);
/* `detail` is the error as the host words it, and may be empty. */
void notify_of_failure(HookRun *run, Str detail);
/* The desktop notice alone. */
void notify_desktop(HookRun *run, Str message);

/* These add to what the reply says already. */
void reply_tell_user(HookRun *run, Str line);
void reply_tell_agent(HookRun *run, Str text);

#endif
