/* Answers, in the form that each host obeys. There is deliberately no way to say "allow". */
#ifndef HOSTS_REPLY_H
#define HOSTS_REPLY_H

#include "hosts/event.h"

typedef enum {
    REPLY_PROCEED, /* no objection */
    REPLY_ASK,     /* only where event->can_ask */
    REPLY_BLOCK    /* stops a call or a settings change; at a stop, sends the agent back */
} ReplyKind;

typedef struct {
    ReplyKind kind;
    Str reason;  /* for the model, and for the person asked */
    Str context; /* text for the model, where the event can carry it */
    Str notice;  /* a line for the user alone, where the host can show one */
    Json input;  /* a replacement input, applied only where that grants nothing */
} Reply;

/* What the hook prints and exits with. */
typedef struct {
    Str out, err;
    int status;
} RenderedReply;

RenderedReply reply_render(Arena *arena, const Event *event, const Reply *reply);

#endif
