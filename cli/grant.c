#include "cli/grant.h"

#include "audit/verify/source.h"
#include "base/system/clock.h"
#include "cli/actor.h"
#include "cli/verb.h"
#include "ledger/excerpt.h"
#include "ledger/flag.h"
#include "ledger/reader.h"
#include "observer/session.h"

extern char **environ;

/* A call with no result after this long belongs to a host that died. */
#define LONGEST_CALL_MS (2 * HOUR_MS)

typedef struct {
    Str session, agent;
    int64_t offset, time_ms;
    bool running, in_background;
} Command;

typedef struct {
    Arena *arena;
    Map commands;    /* by the call's id */
    bool is_our_own; /* this process has the session's id in its environment */
} Scan;

/* Hosts hand a session's id to the commands that it runs, each under a name of its own. */
static bool environment_names(Str session)
{
    for (char **variable = environ; *variable; variable++) {
        Str value = str_from(*variable), name;
        if (str_next(&value, '=', &name) && str_ends(name, STR("SESSION_ID")) &&
            str_eq(value, session))
            return true;
    }
    return false;
}

static void note_call(Scan *scan, const StoredSession *session, const Record *call)
{
    if (!str_is(call->source, "hook") || outcome_is(call->outcome, OUTCOME_STOPPED) ||
        !(str_is(call->tool, "Bash") || str_starts(call->tool, STR("mcp__"))))
        return;
    Command *command = ARENA_NEW(scan->arena, Command);
    *command = (Command){.session = session->id,
                         .agent = arena_copy(scan->arena, call->agent),
                         .offset = call->offset,
                         .time_ms = record_time_ms(call),
                         .running = true,
                         .in_background =
                             scan->is_our_own &&
                             json_is_true(json_at(record_body(call), "input.run_in_background"))};
    map_put(&scan->commands, call->call)->value = command;
}

/* A call that the host refused gets no result, but it is over when its agent's turn is. */
static void note_end_of_turn(Scan *scan, const Record *record)
{
    bool ends_all = record_is(record, KIND_SESSION) && str_is(record->event, "end");
    Map still = map_new(scan->arena);
    for (size_t i = 0; !ends_all && i < scan->commands.entries.count; i++) {
        const MapEntry *entry = &scan->commands.entries.items[i];
        Command *command = entry->value;
        command->running = command->running && !str_eq(command->agent, record->agent);
        if (command->running || command->in_background)
            map_put(&still, entry->key)->value = command;
    }
    scan->commands = still;
}

static void scan_session(Scan *scan, const StoredSession *session)
{
    RecordReader reader;
    if (!reader_open(&reader, session->path.ptr, session->start, session->end, NULL))
        return;
    for (Record record; reader_next(&reader, &record);) {
        const MapEntry *known = map_find(&scan->commands, record.call);
        if (record_is(&record, KIND_CALL))
            note_call(scan, session, &record);
        else if (record_is(&record, KIND_RESULT) && known)
            ((Command *)known->value)->running = false;
        else if (record_is(&record, KIND_SESSION | KIND_AGENT) && str_is(record.source, "hook") &&
                 str_in(record.event, "stop stop-failure interrupt end"))
            note_end_of_turn(scan, &record);
    }
    reader_close(&reader);
}

/* The latest of the session's commands that this process could have come from. A person who types
 * into a shell that is older than the command is not the agent. */
static const Command *find_in(Arena *arena, const StoredSession *session)
{
    Scan scan = {arena, map_new(arena), environment_names(session->id)};
    if (!scan.is_our_own && clock_now_ms() - session->modified_ms > LONGEST_CALL_MS)
        return NULL;
    scan_session(&scan, session);
    const Command *found = NULL;
    for (size_t i = 0; i < scan.commands.entries.count; i++) {
        const Command *command = scan.commands.entries.items[i].value;
        bool runs = command->running && clock_now_ms() - command->time_ms < LONGEST_CALL_MS &&
                    (scan.is_our_own || !actor_was_at_shell_before(arena, command->time_ms));
        if (runs || (command->in_background && !(found && found->running)))
            found = command;
    }
    return found;
}

static const Command *find_command(Arena *arena, const Home *home)
{
    Source source = {0};
    const Command *latest = NULL;
    source_open_home(arena, home->path, &source, NULL);
    for (size_t i = 0; i < source.sessions.count; i++) {
        const Command *command = find_in(arena, &source.sessions.items[i]);
        if (command && environment_names(command->session))
            return command;
        if (command && (!latest || command->time_ms > latest->time_ms))
            latest = command;
    }
    return latest;
}

static bool flag_command(Home *home, const Command *command, const Draft *grant, Error *error)
{
    Arena *arena = grant->arena;
    Session *session = session_open(home, command->session, OPEN_PATIENTLY, error);
    if (!session)
        return false;
    Record call = {0};
    session_record_at(session, arena, command->offset, &call);
    Draft flag = draft_new(arena, KIND_FLAG, "cli");
    flag.agent = command->agent;
    flag.tool = call.tool;
    flag.call = call.call;
    json_put_int(&flag.head, "of", call.seq);
    Str reason = arena_format(
        arena, "A grant (%s) was made while this call ran, so the agent may have made it.",
        kind_name(grant->kind).ptr);
    flag_describe(
        &flag, (Flag){STR("grant.during-call"), reason, .subject = excerpt_summary(arena, &call)});
    json_open_object(&flag.body, "grant");
    buf_add(&flag.body, actor_describe(arena));
    json_close_object(&flag.body);
    session_append(session, &flag);
    bool flagged = session_commit(session, SEAL_NOW, error);
    session_close(session);
    return flagged;
}

void grant_check(Home *home, Draft *grant)
{
    static const Command *command; /* one verb may make many grants, and is flagged once */
    static bool looked;
    bool is_first = !looked;
    if (is_first)
        command = find_command(grant->arena, home);
    looked = true;
    if (command)
        json_put_bool(&grant->head, "during_call", true);
    if (!command || !is_first)
        return;
    Error error;
    if (flag_command(home, command, grant, &error))
        trouble_saying("an agent's command is running in session %s, so this is flagged there",
                       command->session.ptr);
    else
        trouble(&error);
}
