/* Prints the host-neutral event for each payload line on stdin.
 *
 *     show-events pre|post|stop|subagent|session [HOST] */
#include <stdio.h>
#include <unistd.h>

#include "base/json/json_write.h"
#include "base/system/lines.h"
#include "hosts/tools.h"

static const char *const kinds[] = {"other",       "noise",      "call",          "result",
                                    "permission",  "stop",       "stop-failure",  "interrupt",
                                    "agent-start", "agent-stop", "session-start", "session-end",
                                    "prompt",      "compact",    "config"};

static void put_call(Buf *out, const Event *event)
{
    static const char *const uses[] = {"read", "write", "delete"};
    json_put_some(out, "tool", event->call.tool);
    json_put_some(out, "call", event->call.id);
    json_put_value(out, "input", event->call.input);
    Str command, cwd = event->cwd;
    if (tool_command(out->arena, &event->call, &command, &cwd))
        json_put_str(out, "command", command);
    json_put_str(out, "cwd", cwd);
    ToolFiles files = tool_files(out->arena, &event->call);
    json_open_array(out, "files");
    for (const ToolFile *file = files.items; file && file < LIST_END(files); file++)
        json_put_str(out, NULL,
                     arena_format(out->arena, "%s %.*s", uses[file->use], STR_ARG(file->path)));
    json_close_array(out);
    if (event->kind == EVENT_RESULT) {
        json_put_str(out, "status", result_status_name(event->result.status));
        json_put_value(out, "output", event->result.output);
        json_put_some(out, "spawned", event->result.spawned_agent);
    }
}

static void put_event(Buf *out, const Event *event)
{
    json_put_str(out, "host", host_name(event->host));
    json_put_text(out, "kind", kinds[event->kind]);
    json_put_str(out, "session", event->session);
    json_put_str(out, "agent", event->agent);
    json_put_some(out, "parent", event->parent_agent);
    json_put_bool(out, "borrowed", event->borrowed);
    json_put_bool(out, "can_ask", event->can_ask);
    json_put_some(out, "text", event->text);
    json_put_some(out, "cause", event->cause);
    if (event->kind == EVENT_PROMPT)
        json_put_str(out, "origin", prompt_origin_name(event->origin));
    put_call(out, event);
}

int main(int argc, char **argv)
{
    static const char *const hooks[] = {"pre", "post", "stop", "subagent", "session"};
    Hook hook = HOOK_PRE;
    while (argc > 1 && hook < HOOK_SESSION && !str_is(str_from(argv[1]), hooks[hook]))
        hook++;
    Host host = host_from_name(str_from(argc > 2 ? argv[2] : ""));
    Arena arena = {0};
    LineReader reader = lines_open_stream(STDIN_FILENO, PAYLOAD_LIMIT);
    for (Line line; lines_next(&reader, &line); arena_reset(&arena)) {
        Event event;
        Error error;
        Buf out = buf_new(&arena);
        json_open_object(&out, NULL);
        if (event_parse(&arena, line.text, hook, host, &event, &error))
            put_event(&out, &event);
        else
            json_put_text(&out, "error", error.message);
        json_close_object(&out);
        puts(buf_str(&out).ptr);
    }
    lines_close(&reader);
    arena_free(&arena);
    return 0;
}
