/* Lines from a client and, where one starts with "<", from a server. The server must never get a
 * call of the forbidden tool or a claim, and both sides must only ever get lines of JSON. */
#include <stdlib.h>

#include "cli/mcp/relay.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static Str judge(void *context, Arena *arena, GatedCall *call)
{
    (void)context, (void)arena;
    call->number = 1;
    return str_is(call->tool, "bad") ? STR("denied") : STR("");
}

static void record(void *context, Arena *arena, const GatedCall *call, ResultStatus status,
                   Json outcome)
{
    (void)context, (void)arena, (void)status;
    Json parsed;
    if (!json_parse(json_source(outcome), &parsed, NULL) ||
        !json_parse_unambiguous(json_source(call->arguments), &parsed, NULL))
        abort();
}

static Json claim_schema(void *context, Arena *arena, Str tool)
{
    (void)context, (void)arena;
    return str_is(tool, "get") ? JSON_LITERAL("{}") : (Json){0};
}

static void check_forwarded(Json message)
{
    if (json_is(json_get(message, "method"), "tools/call") &&
        (json_is(json_at(message, "params.name"), "bad") ||
         json_exists(json_at(message, "params.arguments._claim"))))
        abort();
}

static void check_lines(Str rest, bool to_server)
{
    Json message;
    for (Str line; str_next(&rest, '\n', &line);) {
        if (!json_parse(line, &message, NULL) || str_has_char(line, '\r'))
            abort();
        if (!to_server)
            continue;
        check_forwarded(message);
        for (JsonCursor at = json_each(message); json_next(&at) && !at.in_object;)
            check_forwarded(at.value);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Arena arena = {0}, scratch = {0};
    Buf to_client = buf_new(&arena), to_server = buf_new(&arena);
    Relay relay = {
        {NULL, judge, record, claim_schema}, .to_client = &to_client, .to_server = &to_server};
    for (Str rest = {(const char *)bytes, count}, line; str_next(&rest, '\n', &line);) {
        line = arena_copy(&scratch, line);
        if (str_is(line, "wait"))
            relay_give_up(&relay, &scratch, true, STR("no answer"));
        else if (!str_eat(&line, STR("<")))
            relay_from_client(&relay, &scratch, line);
        else if (!relay_from_server(&relay, &scratch, line))
            relay_doubt(&relay);
        arena_reset(&scratch);
    }
    relay_give_up(&relay, &scratch, false, STR("ended"));
    if (relay.awaited || relay.doubted)
        abort();
    check_lines(buf_str(&to_client), false);
    check_lines(buf_str(&to_server), true);
    relay_free(&relay);
    arena_free(&scratch);
    arena_free(&arena);
    return 0;
}
