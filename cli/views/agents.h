/* A session's agents, and which started which. */
#ifndef CLI_VIEWS_AGENTS_H
#define CLI_VIEWS_AGENTS_H

#include "cli/views/view.h"

typedef struct Agent Agent;
struct Agent {
    Str id, type, task;
    Str parent; /* empty if it is not known */
    Str call;   /* the one that started it */
    int64_t started_ms, ended_ms;
    int64_t calls, concerns;
    size_t depth;
    Agent *first_child, *last_child, *next_sibling;
};
typedef LIST(Agent *) AgentList;

/* Each agent comes before its children. One whose parent is unknown stands at the top level. */
bool agents_read(Arena *arena, const Summary *session, AgentList *agents, Error *error);
void agents_print_tree(Arena *arena, const AgentList *agents);
/* Adds one object, as `log --tree --json` prints it. */
void agent_put(Buf *out, const Summary *session, const Agent *agent);

#endif
