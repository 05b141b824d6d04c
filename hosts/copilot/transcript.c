/* Copilot CLI's event logs, which hold a session's sub-agents too. */
#include "hosts/transcript_reader.h"

#define BOOKKEEPING_PREFIXES                                                                       \
    "session.", "hook.", "system.message", "assistant.turn_", "assistant.usage",                   \
        "assistant.intent", "subagent.", "tool.execution_p", "permission."

static void read_call(Reading *reading, Json request, const char *name_key)
{
    Entry *entry =
        reading_add_call(reading, reading_get(reading, request, "toolCallId"),
                         reading_get(reading, request, name_key), json_get(request, "arguments"));
    entry->hookless = str_is(entry->call.host_tool, "report_intent");
}

static void read_reply(Reading *reading, Json data)
{
    reading->common.model = reading_get(reading, data, "model");
    reading_add_text(reading, ENTRY_REASONING, reading_get(reading, data, "reasoningText"));
    reading_add_text(reading, ENTRY_TEXT, reading_get(reading, data, "content"));
    for (JsonCursor at = json_each(json_get(data, "toolRequests")); json_next(&at);)
        read_call(reading, at.value, "name");
}

static void read_result(Reading *reading, Json data)
{
    bool succeeded = json_is_true(json_get(data, "success"));
    Json output = json_at(data, succeeded ? "result.content" : "error.message");
    Entry *entry = reading_add_result(reading, reading_get(reading, data, "toolCallId"), output);
    Json sandboxed = json_at(data, "toolTelemetry.properties.sandboxApplied");
    if (json_exists(sandboxed))
        entry->sandbox = json_is(sandboxed, "true") ? STR("on") : STR("off");
    bool exited_well = json_int(json_at(data, "shellExecution.exitCode"), 0) == 0;
    entry->status = succeeded && exited_well ? RESULT_OK : RESULT_ERROR;
    Str code = json_raw_string(json_at(data, "error.code"));
    if (succeeded) {
        entry->ran = RAN_YES;
    } else if (str_in(code, "denied rejected")) {
        entry->ran = RAN_NO;
        entry->authority = str_starts(json_raw_string(output), STR("Denied by preToolUse")) ? "hook"
                           : str_is(code, "rejected")                                       ? "user"
                                                      : "host";
    }
}

static void read_tokens(Reading *reading, Json usage)
{
    reading->common.model = reading_get(reading, usage, "model");
    reading_set_usage(
        reading, reading->common.id,
        usage_pick(usage, "inputTokens outputTokens cacheReadTokens cacheWriteTokens"), true);
}

static void read_object(Reading *reading, Json object)
{
    enum { TYPE, DATA, ID, TIME, AGENT, FIELDS };
    Json field[FIELDS];
    json_pick(object, "type data id timestamp agentId", field);
    Entry *common = &reading->common;
    Json data = field[DATA];
    Str type = common->type = json_raw_string(field[TYPE]);
    common->id = json_string(reading->arena, field[ID]);
    common->time_ms = reading_time(field[TIME]);
    if (json_raw_string(field[AGENT]).len || json_exists(json_get(data, "parentToolCallId"))) {
        Str agent = json_string(reading->arena, field[AGENT]);
        common->agent = agent.len ? agent : STR("unknown");
        common->basis = "entry";
    }
    if (str_is(type, "user.message"))
        reading_add_prompt(reading, reading_get(reading, data, "content"), ORIGIN_HUMAN);
    else if (str_is(type, "assistant.message"))
        read_reply(reading, data);
    else if (str_is(type, "assistant.reasoning"))
        reading_add_text(reading, ENTRY_REASONING, reading_get(reading, data, "content"));
    else if (str_is(type, "tool.execution_start"))
        read_call(reading, data, "toolName");
    else if (str_is(type, "tool.execution_complete"))
        read_result(reading, data);
    else if (str_is(type, "session.compaction_complete"))
        reading_add_text(reading, ENTRY_SUMMARY, reading_get(reading, data, "summaryContent"));
    else if (str_is(type, "session.usage_record"))
        read_tokens(reading, json_get(data, "usage"));
    else if (str_is(type, "session.error"))
        reading_add_text(reading, ENTRY_CONTEXT, reading_get(reading, data, "message"))->type =
            STR(CONTEXT_FAILURE);
    else if (str_is(type, "subagent.started"))
        reading_add(reading, ENTRY_LINK)->link =
            (AgentLink){.agent = json_string(reading->arena, field[AGENT]),
                        .call = reading_get(reading, data, "toolCallId"),
                        .type = reading_get(reading, data, "agentName"),
                        .description = reading_get(reading, data, "agentDescription"),
                        .basis = "event"};
    else if (!STR_STARTS_ANY(type, BOOKKEEPING_PREFIXES))
        reading_add(reading, ENTRY_UNKNOWN);
}

static bool describe(Arena *arena, Json object, Transcript *transcript)
{
    Json data = json_get(object, "data");
    if (!json_is(json_get(object, "type"), "session.start")) {
        describe_field(arena, &transcript->model, json_get(data, "model"));
        return transcript->session.len > 0;
    }
    describe_field(arena, &transcript->session, json_get(data, "sessionId"));
    describe_field(arena, &transcript->version, json_get(data, "copilotVersion"));
    describe_field(arena, &transcript->model, json_get(data, "selectedModel"));
    describe_field(arena, &transcript->cwd, json_at(data, "context.cwd"));
    describe_field(arena, &transcript->branch, json_at(data, "context.branch"));
    describe_field(arena, &transcript->head, json_at(data, "context.headCommit"));
    transcript->started_ms = reading_time(json_get(object, "timestamp"));
    return transcript->session.len > 0;
}

const HostTranscripts copilot_transcripts = {
    .history = "session-state",
    .own_ids = true,
    .writes_late = true,
    .read = read_object,
    .describe = describe,
};
