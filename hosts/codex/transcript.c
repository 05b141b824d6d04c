/* Codex CLI's rollouts. Messages are taken from `response_item` lines; `event_msg` lines repeat
 * them, and add only exit codes, the calls made from inside a script, and sub-agents. */
#include "base/json/json_write.h"
#include "hosts/codex/script.h"
#include "hosts/tools.h"
#include "hosts/transcript_reader.h"

#define BOOKKEEPING_TYPES                                                                          \
    "world_state token_usage_record inter_agent_communication_metadata additional_tools "          \
    "ghost_snapshot compaction"
#define HOST_TEXT                                                                                  \
    "<environment_context>", "<user_instructions>", "# AGENTS.md instructions", "<skill>",         \
        "<user_shell_command>", "<user_action>", "<recommended_plugins>", "<image", "</image>"
#define REFUSALS                                                                                   \
    "Command blocked by PreToolUse", "Tool call blocked by PreToolUse", "exec command rejected",   \
        "patch rejected", "aborted", "apply_patch verification failed",                            \
        "failed to parse function", "unsupported call"

static void read_message(Reading *reading, Json item)
{
    Json role = json_get(item, "role"), content = json_get(item, "content");
    if (json_is(role, "assistant")) {
        reading_add_text(reading, ENTRY_TEXT, reading_text(reading, content));
    } else if (json_is(role, "user")) {
        Str text = reading_text(reading, content);
        reading_add_prompt(reading, text,
                           STR_STARTS_ANY(text, HOST_TEXT) ? ORIGIN_HOST : ORIGIN_HUMAN);
    }
}

static bool is_readable(const ScriptCall *call)
{
    return json_exists(call->input) &&
           (!str_is(call->tool, "exec_command") || json_exists(json_get(call->input, "cmd")));
}

/* A script has one output. If all of its calls could be read, the last takes the script's id and
 * so that output, and the script itself needs no record. */
static void read_script(Reading *reading, Str id, Json text)
{
    ScriptCalls calls = script_calls(reading->arena, json_string(reading->arena, text));
    bool all_read = true;
    for (size_t i = 0; i < calls.count; i++) {
        all_read &= is_readable(&calls.items[i]);
        if (!is_readable(&calls.items[i]))
            continue;
        bool takes_output = all_read && i + 1 == calls.count;
        Entry *entry = reading_add_call(
            reading,
            takes_output ? id : arena_format(reading->arena, "%.*s.%zu", STR_ARG(id), i + 1),
            calls.items[i].tool, calls.items[i].input);
        entry->from_script = entry->hookless = true;
        entry->unanswered = !takes_output;
    }
}

static void read_call(Reading *reading, Json item)
{
    enum { CALL, NAME, SPACE, ARGUMENTS, INPUT, ACTION, FIELDS };
    Json field[FIELDS];
    json_pick(item, "call_id name namespace arguments input action", field);
    Arena *arena = reading->arena;
    Str name = json_string(arena, field[NAME]), space = json_string(arena, field[SPACE]);
    if (!name.len) /* "web_search_call", "local_shell_call" */
        name = str_take(reading->common.type, reading->common.type.len - STR("_call").len);
    if (str_eat(&space, STR("mcp__")))
        name = tool_mcp_name(
            arena, str_take(space, space.len - (str_ends(space, STR("__")) ? 2 : 0)), name);
    Str id = json_exists(field[CALL]) ? json_string(arena, field[CALL]) : reading->common.id;
    Json input = json_exists(field[ARGUMENTS]) ? field[ARGUMENTS]
                 : json_exists(field[INPUT])   ? field[INPUT]
                                               : field[ACTION];
    if (str_is(name, "exec") && !reading->transcript->lists_inner_calls)
        read_script(reading, id, input);
    Entry *entry = reading_add_call(reading, id, name, input);
    entry->hookless = !str_in(entry->call.tool, "Bash Write Edit Agent") &&
                      !str_starts(entry->call.tool, STR("mcp__"));
    if (str_is(name, "web_search")) /* it runs at the provider, and has no output line */
        reading_add_result(reading, id, json_get(item, "status"))->ran = RAN_YES;
}

/* The exit code in the lines that Codex puts around a command's output; -1 if there is none. */
static int exit_code_in(Str text)
{
    Json wrapped;
    if (str_starts(text, STR("{\"output\":")) && json_parse(text, &wrapped, NULL))
        return (int)json_int(json_at(wrapped, "metadata.exit_code"), -1);
    Str header = str_take(text, str_find(text, STR("Output:"))), line;
    while (str_next(&header, '\n', &line)) {
        int64_t code = 0;
        if ((str_eat(&line, STR("Exit code: ")) ||
             str_eat(&line, STR("Process exited with code "))) &&
            str_to_int(line, &code))
            return code != 0;
    }
    return -1;
}

static void read_output(Reading *reading, Json item)
{
    Json output = json_get(item, "output");
    Entry *entry = reading_add_result(reading, reading_get(reading, item, "call_id"), output);
    Str text = reading_text(reading, output);
    if (json_kind(output) == JSON_ARRAY &&
        !str_contains(json_source(output), STR("\"input_image\""))) {
        Buf joined = buf_new(reading->arena);
        json_quote(&joined, text);
        entry->response = json_written(&joined);
    }
    int code = exit_code_in(text);
    if (STR_STARTS_ANY(text, REFUSALS)) {
        entry->ran = RAN_NO;
        entry->authority = str_contains(str_take(text, 40), STR("PreToolUse")) ? "hook"
                           : str_contains(str_take(text, 40), STR(" by user")) ? "user"
                                                                               : NULL;
    } else if (code >= 0 || STR_STARTS_ANY(text, "Chunk ID:", "Wall time:")) {
        entry->ran = RAN_YES;
    }
    if (entry->ran == RAN_NO || code > 0 || str_starts(text, STR("Script failed")))
        entry->status = RESULT_ERROR;
}

static void read_response(Reading *reading, Json item)
{
    Str type = reading->common.type;
    if (str_is(type, "message")) {
        read_message(reading, item);
    } else if (str_is(type, "reasoning")) {
        Str text = reading_text(reading, json_get(item, "content"));
        reading_add_text(reading, ENTRY_REASONING,
                         text.len ? text : reading_text(reading, json_get(item, "summary")));
    } else if (str_is(type, "agent_message")) {
        reading_add_prompt(reading, reading_text(reading, json_get(item, "content")), ORIGIN_AGENT);
    } else if (str_ends(type, STR("_call"))) {
        read_call(reading, item);
    } else if (str_ends(type, STR("_output"))) {
        read_output(reading, item);
    } else if (!str_in(type, BOOKKEEPING_TYPES)) {
        reading_add(reading, ENTRY_UNKNOWN);
    }
}

/* A patch applied from a script is stored only as its changes. */
static Str patch_of(Reading *reading, Json changes)
{
    Buf patch = buf_new(reading->arena);
    buf_add(&patch, STR("*** Begin Patch\n"));
    for (JsonCursor at = json_each(changes); json_next(&at);) {
        Json type = json_get(at.value, "type");
        bool adds = json_is(type, "add");
        buf_format(&patch, "*** %s File: ",
                   adds                      ? "Add"
                   : json_is(type, "delete") ? "Delete"
                                             : "Update");
        buf_add(&patch, json_string(reading->arena, at.key));
        Str rest = reading_get(reading, at.value, adds ? "content" : "unified_diff"), line;
        while (str_next(&rest, '\n', &line)) {
            buf_add(&patch, adds ? STR("\n+") : STR("\n"));
            buf_add(&patch, line);
        }
        buf_add_char(&patch, '\n');
    }
    buf_add(&patch, STR("*** End Patch\n"));
    return buf_str(&patch);
}

/* Adds the call that a finished item stands for and returns its output; missing if it is none. */
static Json read_item_call(Reading *reading, Json item, Str type, Str id)
{
    Buf input = buf_new(reading->arena);
    json_open_object(&input, NULL);
    if (str_is(type, "McpToolCall")) {
        Str name = tool_mcp_name(reading->arena, reading_get(reading, item, "server"),
                                 reading_get(reading, item, "tool"));
        reading_add_call(reading, id, name, json_get(item, "arguments"));
        return json_get(item, "result");
    }
    bool shell = str_is(type, "CommandExecution");
    if (shell)
        json_put_raw(&input, "command", json_get(item, "command"));
    else
        json_put_str(&input, "command", patch_of(reading, json_get(item, "changes")));
    json_close_object(&input);
    Entry *call = reading_add_call(reading, id, shell ? STR("shell") : STR("apply_patch"),
                                   json_written(&input));
    Str cwd = reading_get(reading, item, "cwd");
    if (str_eat(&cwd, STR("file://")) && !str_has_char(cwd, '%'))
        call->cwd = cwd;
    call->hookless = json_is(json_get(item, "source"), "user_shell");
    return json_get(item, shell ? "aggregated_output" : "stdout");
}

static void read_item(Reading *reading, Json item)
{
    Str type = reading_get(reading, item, "type"), id = reading_get(reading, item, "id");
    if (str_is(type, "SubAgentActivity") && json_is(json_get(item, "kind"), "started")) {
        reading_add(reading, ENTRY_LINK)->link = (AgentLink){
            .agent = reading_get(reading, item, "agent_thread_id"), .call = id, .basis = "event"};
    } else if (str_in(type, "CommandExecution FileChange McpToolCall")) {
        Entry *result = reading_add_result(reading, id, read_item_call(reading, item, type, id));
        Json status = json_get(item, "status");
        result->status = json_is(status, "completed") ? RESULT_OK : RESULT_ERROR;
        result->ran = json_is(status, "declined") ? RAN_NO : RAN_YES;
    }
}

/* The event is repeated with the same running totals, which therefore name the reply. In older
 * versions, whose lines have no numbers, a sub-agent's file repeats its parent's events too. */
static void read_tokens(Reading *reading, Json info, bool is_numbered)
{
    const Transcript *transcript = reading->transcript;
    Json totals[2];
    json_pick(json_get(info, "total_token_usage"), "total_tokens output_tokens", totals);
    Str owner = is_numbered ? transcript->thread : transcript->session;
    Str id = arena_format(reading->arena, "%.*s:%lld:%lld", STR_ARG(owner),
                          (long long)json_int(totals[0], reading->common.offset),
                          (long long)json_int(totals[1], 0));
    reading_set_usage(
        reading, id,
        usage_pick(json_get(info, "last_token_usage"),
                   "input_tokens output_tokens cached_input_tokens cache_write_input_tokens"),
        true);
}

static void read_model(Reading *reading, Json context)
{
    reading->common.model = reading_get(reading, context, "model");
    reading->common.names_model = true;
}

static void read_event(Reading *reading, Json event)
{
    if (str_is(reading->common.type, "turn_aborted"))
        reading_add_text(reading, ENTRY_CONTEXT, reading_get(reading, event, "reason"))->type =
            STR(CONTEXT_INTERRUPT);
    else if (str_is(reading->common.type, "task_complete") &&
             json_kind(json_get(event, "error")) == JSON_OBJECT)
        reading_add_text(reading, ENTRY_CONTEXT,
                         json_string(reading->arena, json_at(event, "error.message")))
            ->type = STR(CONTEXT_FAILURE);
    else if (str_is(reading->common.type, "item_completed"))
        read_item(reading, json_get(event, "item"));
    else if (str_is(reading->common.type, "collab_agent_spawn_end"))
        reading_add(reading, ENTRY_LINK)->link =
            (AgentLink){.agent = reading_get(reading, event, "new_thread_id"),
                        .call = reading_get(reading, event, "call_id"),
                        .basis = "event"};
}

static Json parent_thread(Json meta)
{
    Json parent = json_get(meta, "parent_thread_id");
    return json_raw_string(parent).len
               ? parent
               : json_at(meta, "source.subagent.thread_spawn.parent_thread_id");
}

static void read_meta(Reading *reading, Json meta)
{
    const Transcript *transcript = reading->transcript;
    Str parent = json_string(reading->arena, parent_thread(meta));
    Str forked = reading_get(reading, meta, "forked_from_id");
    if (!json_is_str(json_get(meta, "id"), transcript->thread))
        return;
    if (parent.len)
        reading_add(reading, ENTRY_LINK)->link =
            (AgentLink){.agent = transcript->thread,
                        .parent = str_eq(parent, transcript->session) ? STR("main") : parent,
                        .type = reading_get(reading, meta, "agent_role"),
                        .description = reading_get(reading, meta, "agent_path"),
                        .basis = "meta"};
    else if (forked.len)
        reading_add(reading, ENTRY_FORK)->origin_session = forked;
}

static void read_turn_context(Reading *reading, Json payload)
{
    Json policy = json_get(payload, "sandbox_policy"), type = json_get(policy, "type");
    reading->common.sandbox = json_raw_string(json_exists(type) ? type : json_get(policy, "mode"));
    read_model(reading, payload);
}

static void read_object(Reading *reading, Json object)
{
    enum { TYPE, PAYLOAD, TIME, ORDINAL, FIELDS };
    Json field[FIELDS];
    json_pick(object, "type payload timestamp ordinal", field);
    Transcript *transcript = reading->transcript;
    Entry *common = &reading->common;
    Json payload = field[PAYLOAD];
    Str type = json_raw_string(field[TYPE]), inner = json_raw_string(json_get(payload, "type"));
    int64_t ordinal = json_int(field[ORDINAL], -1);
    common->type = inner.len ? inner : type;
    common->time_ms = reading_time(field[TIME]);
    common->id =
        arena_format(reading->arena, "%.*s%c%lld", STR_ARG(transcript->thread),
                     ordinal < 0 ? '@' : ':', (long long)(ordinal < 0 ? common->offset : ordinal));
    if (str_is(type, "session_meta"))
        read_meta(reading, payload);
    else if (ordinal >= 0 && ordinal < transcript->own_start)
        common->type = STR("inherited");
    else if (str_is(type, "response_item"))
        read_response(reading, payload);
    else if (str_is(type, "event_msg") && str_is(inner, "token_count"))
        read_tokens(reading, json_get(payload, "info"), ordinal >= 0);
    else if (str_is(type, "event_msg"))
        read_event(reading, payload);
    else if (str_is(type, "compacted"))
        reading_add_text(reading, ENTRY_SUMMARY, reading_get(reading, payload, "message"));
    else if (str_is(type, "turn_context"))
        read_turn_context(reading, payload);
    else if (!str_in(type, BOOKKEEPING_TYPES))
        reading_add(reading, ENTRY_UNKNOWN);
}

static bool describe(Arena *arena, Json object, Transcript *transcript)
{
    Json type = json_get(object, "type"), payload = json_get(object, "payload");
    if (transcript->thread.len && json_is(type, "turn_context"))
        describe_field(arena, &transcript->model, json_get(payload, "model"));
    if (transcript->thread.len || !json_is(type, "session_meta"))
        return transcript->thread.len > 0;
    describe_field(arena, &transcript->thread, json_get(payload, "id"));
    if (json_raw_string(parent_thread(payload)).len) {
        transcript->agent = transcript->thread;
        describe_field(arena, &transcript->session, json_get(payload, "session_id"));
        describe_field(arena, &transcript->session, parent_thread(payload));
    } else {
        transcript->session = transcript->thread;
        describe_field(arena, &transcript->copied_from, json_get(payload, "forked_from_id"));
    }
    describe_field(arena, &transcript->cwd, json_get(payload, "cwd"));
    describe_field(arena, &transcript->version, json_get(payload, "cli_version"));
    describe_field(arena, &transcript->branch, json_at(payload, "git.branch"));
    describe_field(arena, &transcript->head, json_at(payload, "git.commit_hash"));
    describe_field(arena, &transcript->repository, json_at(payload, "git.repository_url"));
    transcript->lists_inner_calls = json_is(json_get(payload, "history_mode"), "paginated");
    transcript->own_start = json_int(json_get(payload, "subagent_history_start_ordinal"), 0);
    transcript->started_ms = reading_time(json_get(object, "timestamp"));
    return transcript->thread.len > 0;
}

const HostTranscripts codex_transcripts = {
    .history = "sessions archived_sessions",
    .names_parent = true,
    .read = read_object,
    .describe = describe,
};
