/* The members of a hook payload, under every spelling that a host uses. Private to hosts/. */
#ifndef HOSTS_PAYLOAD_H
#define HOSTS_PAYLOAD_H

#include "hosts/event.h"

typedef struct {
    Json event, session, conversation, cwd, workspace_roots, transcript, timestamp, turn;
    Json agent, agent_type, parent_agent, parent_conversation, agent_transcript;
    Json cursor_version, model, permission_mode;
    Json tool, input, call, response, error, interrupted, duration, mcp_context;
    Json command, file_path, edits; /* Cursor's events for one kind of tool */
    Json prompt, message, source, reason, trigger, stop_reason, continued, loop_count;
    bool camel_case;
} Payload;

/* Of two spellings, the one that is there. */
static inline Json first_of(Json first, Json second)
{
    return json_exists(first) ? first : second;
}

Payload payload_read(Json object);
/* The host whose dialect this is; HOST_CLAUDE where nothing says otherwise. */
Host payload_host(const Payload *payload);
EventKind payload_kind(const Payload *payload, Hook hook);

#endif
