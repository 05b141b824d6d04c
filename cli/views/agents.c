#include "cli/views/agents.h"

#include "base/text/text.h"
#include "cli/terminal/table.h"
#include "cli/terminal/words.h"

enum { TEXT_LIMIT = 300, DEEPEST_DRAWN = 12 };

typedef struct {
    Arena *arena;
    Map agents; /* in order of appearance */
    Map calls;  /* to the agent it was counted for; `number` is 1 if it was a concern */
} Census;

static Agent *agent_named(Census *census, Str id)
{
    MapEntry *entry = map_put(&census->agents, id);
    if (!entry->value) {
        Agent *agent = ARENA_NEW(census->arena, Agent);
        agent->id = entry->key;
        entry->value = agent;
    }
    return entry->value;
}

static void update(Census *census, Str *field, Str value)
{
    if (value.len && !str_is(value, "unknown"))
        *field = arena_copy(census->arena, utf8_take(value, TEXT_LIMIT));
}

static void take_description(Census *census, Agent *agent, const Record *record, Arena *scratch)
{
    Json body = record_body(record);
    update(census, &agent->parent, json_raw_string(record_head(record, "parent")));
    update(census, &agent->call, record->call);
    update(census, &agent->type, json_get_string(scratch, body, "type"));
    if (!str_is(record->event, "stop"))
        update(census, &agent->task, json_get_string(scratch, body, "text"));
}

/* Where hooks do not say who made a call, the transcript says so later. */
static void count_call(Census *census, Agent *agent, const Record *record)
{
    MapEntry *entry = map_put(&census->calls, record->call);
    Agent *before = entry->value;
    if (record_is(record, KIND_CALL)) {
        entry->number = str_in(record->decision, "flag review deny");
    } else if (before) {
        before->calls--;
        before->concerns -= entry->number;
    } else {
        return;
    }
    entry->value = agent;
    agent->calls++;
    agent->concerns += entry->number;
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Census *census = context;
    if (record->agent.len == 0 || str_is(record->source, "cli"))
        return;
    Agent *agent = agent_named(census, record->agent);
    int64_t time_ms = record_time_ms(record);
    if (time_ms > 0 && (agent->started_ms == 0 || time_ms < agent->started_ms))
        agent->started_ms = time_ms;
    if (time_ms > agent->ended_ms)
        agent->ended_ms = time_ms;
    if (record_is(record, KIND_AGENT))
        take_description(census, agent, record, scratch);
    else if (record_is(record, KIND_CALL) || (str_is(record->event, "match") && record->call.len))
        count_call(census, agent, record);
}

static Agent *parent_of(const Census *census, const Agent *agent)
{
    const MapEntry *entry = agent->parent.len ? map_find(&census->agents, agent->parent) : NULL;
    return entry ? entry->value : NULL;
}

static void adopt(Agent *parent, Agent *child)
{
    *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = child;
    parent->last_child = child;
}

/* Without recursion, since the depth is the ledger's to choose. `number` marks an agent as listed.
 */
static void list_family(Census *census, Agent *root, AgentList *agents)
{
    for (Agent *agent = root; agent;) {
        map_put(&census->agents, agent->id)->number = 1;
        *LIST_PUSH(census->arena, agents) = agent;
        Agent *next = agent->first_child;
        size_t depth = agent->depth + 1;
        for (; !next && agent != root; agent = parent_of(census, agent)) {
            next = agent->next_sibling;
            depth = agent->depth;
        }
        if (next)
            next->depth = depth;
        agent = next;
    }
}

bool agents_read(Arena *arena, const Summary *session, AgentList *agents, Error *error)
{
    Census census = {arena, map_new(arena), map_new(arena)};
    agent_named(&census, STR("main"));
    if (!view_records(&session->stored, take_record, &census, error))
        return false;
    *agents = (AgentList){0};
    for (size_t i = 0; i < census.agents.entries.count; i++) {
        Agent *agent = census.agents.entries.items[i].value;
        Agent *parent = parent_of(&census, agent);
        if (parent)
            adopt(parent, agent);
    }
    for (size_t i = 0; i < census.agents.entries.count; i++) {
        Agent *agent = census.agents.entries.items[i].value;
        bool is_idle_unknown = str_is(agent->id, "unknown") && agent->calls == 0;
        if (!parent_of(&census, agent) && !is_idle_unknown)
            list_family(&census, agent, agents);
    }
    /* Agents that name each other as parents have no root to be reached from. */
    for (size_t i = 0; i < census.agents.entries.count; i++) {
        const MapEntry *entry = &census.agents.entries.items[i];
        if (!entry->number && parent_of(&census, entry->value))
            *LIST_PUSH(arena, agents) = entry->value;
    }
    return true;
}

/* `more` says for each level above whether its branch goes on below. Table cells squeeze ordinary
 * spaces, so the indent is of no-break ones. */
static Str branch_and_name(Arena *arena, const Agent *agent, const bool *more)
{
    Buf out = buf_new(arena);
    for (size_t level = 1; level < agent->depth && level < DEEPEST_DRAWN; level++)
        buf_add(&out, more[level] ? STR("│\u00a0\u00a0") : STR("\u00a0\u00a0\u00a0"));
    if (agent->depth)
        buf_add(&out, agent->next_sibling ? STR("├─ ") : STR("└─ "));
    buf_add(&out, agent->id);
    return buf_str(&out);
}

void agents_print_tree(Arena *arena, const AgentList *agents)
{
    static const Column columns[] = {{"AGENT", .least = 18},
                                     {"TYPE", .least = 10, .most = 24},
                                     {"CALLS", .right = true},
                                     {"FLAGS", .right = true},
                                     {"TOOK", .right = true, .spare = 2},
                                     {"TASK", .least = 20, .spare = 1}};
    Table table = table_new(arena, columns, COUNT_OF(columns));
    bool more[DEEPEST_DRAWN] = {0};
    for (size_t i = 0; i < agents->count; i++) {
        const Agent *agent = agents->items[i];
        if (agent->depth < DEEPEST_DRAWN)
            more[agent->depth] = agent->next_sibling != NULL;
        bool is_stray = agent->depth == 0 && !str_in(agent->id, "main unknown");
        table_cell(&table, STYLE_NAME, branch_and_name(arena, agent, more));
        table_cell(&table, STYLE_PLAIN, agent->type);
        table_cell(&table, STYLE_PLAIN, words_number(arena, agent->calls));
        table_count(&table, STYLE_FLAG, agent->concerns);
        int64_t took_ms = agent->ended_ms - agent->started_ms;
        table_cell(&table, STYLE_DIM, took_ms ? words_duration(arena, took_ms) : STR(""));
        table_cell(&table, STYLE_PLAIN,
                   arena_format(arena, "%s%.*s", is_stray ? "(parent unknown) " : "",
                                STR_ARG(agent->task)));
    }
    table_print(&table);
}

void agent_put(Buf *out, const Summary *session, const Agent *agent)
{
    json_open_object(out, NULL);
    json_put_str(out, "session", session->stored.id);
    json_put_str(out, "agent", agent->id);
    if (!str_is(agent->id, "main"))
        json_put_str(out, "parent", agent->parent.len ? agent->parent : STR("unknown"));
    json_put_int(out, "depth", (int64_t)agent->depth);
    json_put_some(out, "type", agent->type);
    json_put_some(out, "task", agent->task);
    json_put_some(out, "call", agent->call);
    view_put_time(out, "started", agent->started_ms);
    view_put_time(out, "ended", agent->ended_ms);
    json_put_int(out, "calls", agent->calls);
    json_put_int(out, "flags", agent->concerns);
    json_close_object(out);
}
