/* The host-neutral event: one hook payload, whichever coding agent sent it.
 *
 * Outside hosts/, nothing knows a host's field names. Tools and their input fields carry Claude
 * Code's names on every host, so that a rule written once holds everywhere. */
#ifndef HOSTS_EVENT_H
#define HOSTS_EVENT_H

#include "hosts/host.h"

enum { PAYLOAD_LIMIT = 128 << 20 };

/* Which executable received the payload; it settles the event where the payload names none. */
typedef enum { HOOK_PRE, HOOK_POST, HOOK_STOP, HOOK_SUBAGENT, HOOK_SESSION } Hook;

typedef struct ToolCall {
    Str id; /* empty where the host sends none */
    Str tool;
    Str host_tool;
    Json input; /* always an object */
    Host host;  /* may be HOST_UNKNOWN */
} ToolCall;

typedef enum { RESULT_OK, RESULT_ERROR, RESULT_INTERRUPTED } ResultStatus;

typedef struct ToolResult {
    ResultStatus status;
    Json output;         /* lean: copies of whole files and of the input are digest and length */
    Str spawned_agent;   /* the sub-agent that the call started */
    int64_t duration_ms; /* -1 if not told */
    bool status_untold;  /* the host reports a failed command as it does a good one */
} ToolResult;

/* Who wrote a prompt. Only ORIGIN_HUMAN is the user. */
typedef enum { ORIGIN_HUMAN, ORIGIN_AGENT, ORIGIN_NOTIFICATION, ORIGIN_HOST } PromptOrigin;

/* A field that the event does not carry is empty. */
typedef struct Event {
    Host host;
    EventKind kind;
    Str host_event;
    Json payload;
    bool guessed;    /* the hook was not told this host, and knew it by the payload */
    bool borrowed;   /* delivered through another host's settings, so perhaps a second time */
    int64_t sent_ms; /* the host's own time for the event; 0 if not told */

    Str session; /* the root session, also inside a sub-agent; "unknown" if none is named */
    Str agent;   /* "main", the sub-agent's id, or "unknown" where the host does not tell */
    Str agent_type, parent_agent;
    Str spawning_call;  /* EVENT_AGENT_START, where the host tells */
    Str cwd;            /* absolute, never empty */
    Str project_folder; /* where the session started */
    StrList roots;      /* further folders that the user has given the session */
    Str transcript, agent_transcript;
    Str host_version, model, permission_mode;
    int64_t host_pid;
    bool can_ask; /* the host enforces "ask", and a person is there to answer */

    ToolCall call; /* EVENT_CALL, EVENT_RESULT, EVENT_PERMISSION */
    bool skill;    /* a skill's inline command, which has no result and no transcript entry */
    ToolResult result;

    Str text; /* the prompt, or the last message at a stop */
    PromptOrigin origin;
    Str cause;         /* a start's source, an end's reason, a trigger, an error */
    Str settings_file; /* EVENT_CONFIG_CHANGE */
    bool continued;    /* a stop hook already sent the agent back in this turn */
} Event;

/* "ok", "error", "interrupted" */
Str result_status_name(ResultStatus status);
/* "human", "agent", "notification", "host" */
Str prompt_origin_name(PromptOrigin origin);
/* Who wrote a prompt that reached the main agent, as far as its text shows. */
PromptOrigin prompt_origin_of(Str text);

/* Reads a payload, with the process's environment as further evidence. `host` may be HOST_UNKNOWN.
 * For HOOK_PRE it refuses anything that two readers could take differently, and every payload that
 * carries a call is EVENT_CALL. On failure event->host is still the best guess, for the reply. */
bool event_parse(Arena *arena, Str text, Hook hook, Host host, Event *event, Error *error);

#endif
