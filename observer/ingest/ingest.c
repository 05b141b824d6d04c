/* The fold behind ingest: positions, entries, links, and records that wait for their entry. */
#include <string.h>

#include "hosts/transcript.h"
#include "observer/calls/calls.h"
#include "observer/folds.h"
#include "observer/ingest/ingest_facts.h"
#include "observer/ingest/usage.h"

/* A stored text may have been cut, so only its start is compared. */
enum { COMPARED_BYTES = 4096 };

static Str bytes_of(const int64_t *numbers, size_t count)
{
    return (Str){(const char *)numbers, count * sizeof *numbers};
}

static Str pair_name(Arena *arena, Str text, Str more)
{
    Buf name = buf_new(arena);
    buf_add(&name, text);
    buf_add_char(&name, '\n');
    buf_add(&name, more);
    return buf_str(&name);
}

Str span_name(Arena *arena, Str file_key, int64_t end)
{
    return pair_name(arena, file_key, bytes_of(&end, 1));
}

static Str entry_name(Arena *arena, Str stored_id, int64_t part)
{
    return pair_name(arena, stored_id, bytes_of(&part, 1));
}

bool fact_holds(Session *session, const char *purpose)
{
    Fact fact;
    return session_fact(session, purpose, STR(""), &fact) && fact.number != 0;
}

bool entry_find(Session *session, Arena *arena, Str id, int part, Record *record)
{
    Str name = entry_name(arena, record_name(arena, id), part);
    return record ? session_fact_record(session, arena, "entry", name, record)
                  : session_fact(session, "entry", name, NULL);
}

bool flag_exists(Session *session, Arena *arena, Str rule, Str call)
{
    return session_fact(session, "flagged", pair_name(arena, rule, call), NULL);
}

static int64_t queue_of(const Session *session, Arena *arena, Awaited kind, Str agent, Str text)
{
    static const char purposes[][8] = {"prompts", "calls", "tasks"};
    if (kind != AWAITED_PROMPT || str_is(agent, "unknown"))
        agent = STR("main");
    Str name = pair_name(arena, agent, str_trim(str_take(str_trim(text), COMPARED_BYTES)));
    int64_t queue = 0;
    memcpy(&queue, keyed_digest(&session->home->key, purposes[kind], name).bytes, sizeof queue);
    return queue;
}

/* A queue's fact holds how many have left it (`offset`) and how many have joined (`number`). */
static Fact queue_state(Session *session, int64_t queue)
{
    Fact state;
    return session_fact(session, "queue", bytes_of(&queue, 1), &state) ? state : (Fact){0};
}

bool awaited_first(Session *session, Arena *arena, Awaited kind, Str agent, Str text,
                   Record *record)
{
    int64_t queue = queue_of(session, arena, kind, agent, text);
    Fact state = queue_state(session, queue);
    int64_t place[] = {queue, state.offset};
    return state.offset < state.number &&
           session_fact_record(session, arena, "queued", bytes_of(place, 2), record);
}

static void join_queue(Session *session, Arena *arena, const Record *record, Awaited kind, Str text)
{
    if (!text.len)
        return;
    int64_t queue = queue_of(session, arena, kind, record->agent, text);
    Fact state = queue_state(session, queue);
    int64_t place[] = {queue, state.number};
    session_note(session, "queued", bytes_of(place, 2), (Fact){record->offset, 0});
    session_note(session, "place", bytes_of(&record->seq, 1), (Fact){queue, state.number});
    session_note(session, "queue", bytes_of(&queue, 1), (Fact){state.offset, state.number + 1});
}

static void leave_queue(Session *session, int64_t seq)
{
    Fact place;
    if (!session_fact(session, "place", bytes_of(&seq, 1), &place))
        return;
    session_note(session, "queue", bytes_of(&place.offset, 1),
                 (Fact){place.number + 1, queue_state(session, place.offset).number});
}

static void note_file(Session *session, Arena *arena, const Record *record)
{
    Str path = json_get_string(arena, record_body(record), "transcript");
    if (!path.len || session_fact(session, "file", path, NULL))
        return;
    Fact files = {0};
    session_fact(session, FACT_FILES, STR(""), &files);
    session_note(session, "file", path, (Fact){0});
    session_note(session, FACT_FILES, bytes_of(&files.number, 1), (Fact){record->offset, 0});
    session_note(session, FACT_FILES, STR(""), (Fact){0, files.number + 1});
}

static void note_state(Session *session, const char *purpose, const Record *record, bool holds)
{
    session_note(session, purpose, STR(""), (Fact){record->offset, holds});
}

static void fold_hook_event(Session *session, Arena *arena, const Record *record)
{
    if (!session_fact(session, FACT_HOOKED, STR(""), NULL)) {
        Str cause = json_get_string(arena, record_body(record), "cause");
        bool from_start =
            str_is(record->event, "start") && (!cause.len || str_in(cause, "startup clear new"));
        session_note(session, FACT_HOOKED, STR(""), (Fact){record_time_ms(record), from_start});
    }
    if (record_is(record, KIND_PROMPT))
        join_queue(session, arena, record, AWAITED_PROMPT,
                   json_get_string(arena, record_body(record), "text"));
    else
        note_file(session, arena, record);
    if (record_is(record, KIND_SESSION) && str_in(record->event, "start end"))
        note_state(session, FACT_ENDED, record, str_is(record->event, "end"));
}

static void fold_position(Session *session, Arena *arena, const Record *record, Str file, Json to)
{
    Fact position = {record->offset, json_int(to, 0)};
    session_note(session, FACT_POSITION, file, position);
    session_note(session, FACT_POSITION, str_take(file, FILE_NAME_KEY_LENGTH), position);
    session_note(session, FACT_SPAN, span_name(arena, file, position.number), position);
    note_state(session, FACT_UNCLOSED, record, true);
    note_file(session, arena, record);
}

static void fold_turn(Session *session, const Record *record)
{
    if (!str_is(record->agent, "main"))
        return;
    bool speaks = record_is(record, KIND_MESSAGE) && str_is(record->event, "text");
    if (speaks || record_is(record, KIND_CALL | KIND_SESSION))
        note_state(session, FACT_REPLY, record, speaks);
    if (record_is(record, KIND_SESSION) && str_is(record->event, "end"))
        note_state(session, FACT_UNCLOSED, record, false);
}

static void fold_entry(Session *session, Arena *arena, const Record *record)
{
    enum { ENTRY, PART, ROOT, FILE_KEY, TO, OF, HOST_CALL, FIELDS };
    Json field[FIELDS];
    Buf head = buf_new(arena);
    buf_add(&head, record->head);
    buf_add_char(&head, '}');
    json_pick(json_written(&head), "entry part root file to of host_call", field);
    Fact here = {record->offset, record->seq};
    if (record_is(record, KIND_FORK))
        session_note(session, FACT_FORK, STR(""), here);
    else if (json_exists(field[ENTRY]))
        session_note(session, "entry",
                     entry_name(arena, json_raw_string(field[ENTRY]), json_int(field[PART], 0)),
                     here);
    if (json_exists(field[ROOT]))
        session_note(session, FACT_ROOT, STR(""), here);
    if (json_exists(field[TO]))
        fold_position(session, arena, record, json_raw_string(field[FILE_KEY]), field[TO]);
    if (json_exists(field[HOST_CALL]))
        session_note(session, FACT_MATCH, json_raw_string(field[HOST_CALL]), here);
    if (str_in(record->event, "match link"))
        leave_queue(session, json_int(field[OF], 0));
    if (str_is(record->event, "link"))
        session_note(session, FACT_LINK, record->agent, here);
    else if (str_in(record->event, "result spill"))
        session_note(session, str_is(record->event, "spill") ? FACT_SPILL : FACT_OUTCOME,
                     record->call, here);
    fold_turn(session, record);
}

static void fold_call(Session *session, Arena *arena, const Record *record)
{
    if (str_is(record->source, "hook") && transcript_ids_are_its_own(host_from_name(record->host)))
        join_queue(session, arena, record, AWAITED_CALL,
                   json_get_string(arena, record_body(record), "input_digest"));
    else if (str_is(record->tool, "Task"))
        join_queue(session, arena, record, AWAITED_TASK,
                   json_string(arena, json_at(record_body(record), "input.prompt")));
}

/* Where the gate missed a call and its result has a made-up id, the result waits in its place. */
static void fold_result(Session *session, Arena *arena, const Record *record)
{
    if (!str_is(record->source, "hook") ||
        !transcript_ids_are_its_own(host_from_name(record->host)) ||
        calls_find(session, arena, record->call, NULL))
        return;
    ToolCall call = {.tool = record->tool, .input = json_get(record_body(record), "input")};
    if (json_exists(call.input))
        join_queue(session, arena, record, AWAITED_CALL,
                   call_input_digest(arena, session->home, &call));
}

void ingest_fold(Session *session, Arena *scratch, const Record *record)
{
    if (record_is(record, KIND_CALL)) {
        fold_call(session, scratch, record);
    } else if (record_is(record, KIND_RESULT)) {
        fold_result(session, scratch, record);
    } else if (record_is(record, KIND_FLAG) && record->call.len) {
        Str rule = json_raw_string(json_at(record->rules, "0"));
        session_note(session, "flagged", pair_name(scratch, rule, record->call), (Fact){0});
    }
    if (record_tells_of_unread(record))
        session_note(session, FACT_UNREAD, STR(""),
                     (Fact){record->offset, json_int(record_head(record, "unread"), 0)});
    usage_fold(session, record);
    if (str_is(record->source, "transcript"))
        fold_entry(session, scratch, record);
    else if (str_is(record->source, "hook") &&
             record_is(record, KIND_SESSION | KIND_PROMPT | KIND_AGENT))
        fold_hook_event(session, scratch, record);
}
