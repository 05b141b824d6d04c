#include "observer/calls/past_call.h"

static ToolCall call_of(Arena *arena, const Record *record, Json input, Json host_tool)
{
    return (ToolCall){.id = record->call,
                      .tool = record->tool,
                      .host_tool =
                          json_exists(host_tool) ? json_string(arena, host_tool) : record->tool,
                      .input = json_exists(input) ? input : JSON_LITERAL("{}"),
                      .host = host_from_name(record->host)};
}

ToolCall past_tool_call(Arena *arena, const Record *record)
{
    Json members[2];
    json_pick(record_body(record), "input host_tool", members);
    return call_of(arena, record, members[0], members[1]);
}

bool past_call_read(Arena *arena, const Record *record, PastCall *past)
{
    enum { INPUT, HOST_TOOL, CWD, WORLD, MEMBERS };
    Json members[MEMBERS], body = record_body(record);
    json_pick(body, "input host_tool cwd world", members);
    *past = (PastCall){.call = call_of(arena, record, members[INPUT], members[HOST_TOOL])};
    Str cwd = json_string(arena, members[CWD]);
    past->world = world_stored(arena, cwd.len ? cwd : STR("/"), STR(""), members[WORLD]);
    if (!tool_command(arena, &past->call, &past->command, &past->world.cwd))
        past->files = tool_files(arena, &past->call);
    return json_exists(body);
}

bool past_call_analyse(PastCall *past)
{
    past->world.names_project = host_names_project;
    return shell_analyse(&past->world, past->command, &past->effects, NULL);
}
