/* Answers, in the form that each host obeys. There is deliberately no way to say "allow",
 * though a host may demand that word where there is no objection. */
#ifndef HOSTS_REPLY_H
#define HOSTS_REPLY_H

#include "hosts/event.h"

typedef enum {
    REPLY_PROCEED, /* no objection */
    REPLY_ASK,     /* only where event->can_ask */
    REPLY_BLOCK    /* stops a call or a settings change; at a stop, sends the agent back */
} ReplyKind;

/* What the host has no ability for is left out. */
typedef struct Reply {
    ReplyKind kind;
    Str reason;  /* for the model, and for the person asked */
    Str context; /* text for the model */
    Str notice;  /* a line for the user alone */
    Str alert;   /* the terminal's escape sequence for a desktop notice */
    Json input;  /* replaces a call's input */
    Json output; /* replaces a result, in the shape of the host's own response */
} Reply;

/* What the hook prints and exits with. */
typedef struct {
    Str out, err;
    int status;
} RenderedReply;

RenderedReply reply_render(Arena *arena, const Event *event, const Reply *reply);
/* Whether the model gets the context of a reply to this event. */
bool reply_carries_context(const Event *event);

/* For a profile's `put_reply`, which is given only what its host can take. With this status the
 * reason and the context also go to standard error. */
enum { STATUS_BLOCK = 2 };
int reply_put_neutral(Buf *out, const Event *event, const Reply *reply);
/* The reason and the context of a block, each on a line. */
Str reply_lines(Arena *arena, const Reply *reply);
static inline bool event_is_stop(const Event *event)
{
    return event->kind == EVENT_STOP || event->kind == EVENT_AGENT_STOP;
}

#endif
