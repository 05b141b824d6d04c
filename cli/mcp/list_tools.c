/* The least of an MCP client: it asks a server for its tools, and calls none. */
#include <poll.h>
#include <signal.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text/text.h"
#include "base/version.h"
#include "cli/mcp/channel.h"
#include "cli/mcp/message.h"
#include "cli/mcp/serve.h"

enum { LISTING_SECONDS = 60, MOST_PAGES = 1000, LONGEST_COMPLAINT = 200 };

#define GREETING                                                                                   \
    "{\"protocolVersion\":\"2025-06-18\",\"capabilities\":{},"                                     \
    "\"clientInfo\":{\"name\":\"hooktally\",\"version\":\"" HOOKTALLY_VERSION "\"}}"

typedef struct {
    Arena *arena;
    Child server;
    Channel answers;
    int64_t last_id, deadline_ms;
} Asking;

static bool next_answer(Asking *asking, Message *answer, Error *error)
{
    for (;;) {
        Str line;
        Json value;
        for (bool too_long; channel_line(&asking->answers, &line, &too_long);)
            if (json_parse(arena_copy(asking->arena, str_without_bom(line)), &value, NULL) &&
                message_read(asking->arena, value, answer) && !json_exists(answer->method) &&
                json_int(answer->id, 0) == asking->last_id)
                return true;
        int64_t left_ms = asking->deadline_ms - clock_steady_ms();
        if (asking->answers.fd < 0)
            return fail(error, "the server ended without an answer");
        if (left_ms <= 0)
            return fail(error, "the server gave no answer in %d s", LISTING_SECONDS);
        if (poll(&(struct pollfd){asking->answers.fd, POLLIN, 0}, 1, (int)left_ms) > 0)
            channel_read(&asking->answers);
    }
}

static bool ask(Asking *asking, const char *method, Str params, Json *result, Error *error)
{
    Arena *arena = asking->arena;
    fd_write(asking->server.input,
             arena_format(arena,
                          "{\"jsonrpc\":\"2.0\",\"id\":%lld,\"method\":\"%s\",\"params\":%s}\n",
                          (long long)++asking->last_id, method, params.ptr));
    Message answer;
    if (!next_answer(asking, &answer, error))
        return fail_within(error, "%s", method);
    *result = answer.result;
    return json_kind(*result) == JSON_OBJECT ||
           fail(error, "the server refused %s: %.*s", method,
                STR_ARG(text_line(arena, json_get_string(arena, answer.error, "message"),
                                  LONGEST_COMPLAINT)));
}

static bool ask_for_tools(Asking *asking, Buf *tools, Error *error)
{
    Json result;
    if (!ask(asking, "initialize", STR(GREETING), &result, error))
        return false;
    fd_write(asking->server.input,
             STR("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n"));
    Str params = STR("{}");
    for (int page = 0; page < MOST_PAGES; page++) {
        if (!ask(asking, "tools/list", params, &result, error))
            return false;
        for (JsonCursor at = json_each(json_get(result, "tools")); json_next(&at);)
            json_put_raw(tools, NULL, at.value);
        Json cursor = json_get(result, "nextCursor");
        if (!json_raw_string(cursor).len)
            return true;
        params = arena_format(asking->arena, "{\"cursor\":%.*s}", STR_ARG(json_source(cursor)));
    }
    return fail(error, "the server's list of tools has over %d pages", MOST_PAGES);
}

bool mcp_list_tools(Arena *arena, const StrList *command, Json *tools, Error *error)
{
    Asking asking = {.arena = arena,
                     .deadline_ms = clock_steady_ms() + LISTING_SECONDS * SECOND_MS};
    if (!child_start(arena, command, false, &asking.server, error))
        return false;
    asking.answers = channel_new(arena, asking.server.output);
    Buf list = buf_new(arena);
    json_open_array(&list, NULL);
    bool listed = ask_for_tools(&asking, &list, error);
    json_close_array(&list);
    *tools = json_written(&list);
    fd_close(&asking.server.input);
    fd_close(&asking.answers.fd);
    kill(asking.server.id, SIGTERM);
    return listed;
}
