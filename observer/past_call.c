#include "observer/past_call.h"

bool past_call_read(Arena *arena, const Record *record, PastCall *past)
{
    enum { INPUT, CWD, WORLD, MEMBERS };
    Json members[MEMBERS], body = record_body(record);
    json_pick(body, "input cwd world", members);
    *past = (PastCall){.call = {.id = record->call, .tool = record->tool, .input = members[INPUT]}};
    Str cwd = json_string(arena, members[CWD]);
    past->world = world_stored(arena, cwd.len ? cwd : STR("/"), STR(""), members[WORLD]);
    if (!tool_command(arena, &past->call, &past->command, &past->world.cwd))
        past->files = tool_files(arena, &past->call);
    return json_exists(body);
}

bool past_call_analyse(PastCall *past)
{
    return shell_analyse(&past->world, past->command, &past->effects, NULL);
}
