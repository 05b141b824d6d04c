#include "cli/mcp/message.h"

#define MEMBERS "id method params result error"

bool message_keys_are_plain(Arena *arena, Json object, const char *keys)
{
    StrList found = {0};
    for (JsonCursor at = json_each(object); json_next(&at);) {
        Str key = json_string(arena, at.key), folded = arena_lowercase(arena, key);
        for (size_t i = 0; i < key.len; i++)
            if (key.ptr[i] == '\0' || (unsigned char)key.ptr[i] >= 0x80)
                return false;
        if (!str_in(folded, keys))
            continue;
        if (!str_eq(key, folded) || str_list_has(&found, key))
            return false;
        str_list_add(arena, &found, key);
    }
    return true;
}

bool message_is_id(Json id)
{
    return json_kind(id) == JSON_STRING || json_kind(id) == JSON_NUMBER;
}

bool message_read(Arena *arena, Json value, Message *message)
{
    Json member[5];
    json_pick(value, MEMBERS, member);
    *message = (Message){value, member[0], member[1], member[2], member[3], member[4]};
    if (json_kind(value) != JSON_OBJECT || !message_keys_are_plain(arena, value, MEMBERS))
        return false;
    if (json_exists(message->method))
        return json_kind(message->method) == JSON_STRING;
    return json_exists(message->error) ||
           (json_exists(message->id) && json_exists(message->result));
}

static Buf begin_answer(Arena *arena, Json id, const char *member)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_text(&out, "jsonrpc", "2.0");
    json_put_raw(&out, "id", message_is_id(id) ? id : JSON_LITERAL("null"));
    json_open_object(&out, member);
    return out;
}

static Json end_answer(Buf *out)
{
    json_close_object(out);
    json_close_object(out);
    return json_written(out);
}

Json message_error(Arena *arena, Json id, int code, Str text)
{
    Buf out = begin_answer(arena, id, "error");
    json_put_int(&out, "code", code);
    json_put_str(&out, "message", arena_format(arena, "hooktally: %.*s", STR_ARG(text)));
    return end_answer(&out);
}

Json message_tool_error(Arena *arena, const Message *call, Str text)
{
    Buf out = begin_answer(arena, call->id, "result");
    /* From 2026-07-28 on, each request names its version, and each result its type. */
    if (json_exists(
            json_get(json_get(call->params, "_meta"), "io.modelcontextprotocol/protocolVersion")))
        json_put_text(&out, "resultType", "complete");
    json_open_array(&out, "content");
    json_open_object(&out, NULL);
    json_put_text(&out, "type", "text");
    json_put_str(&out, "text", text);
    json_close_object(&out);
    json_close_array(&out);
    json_put_bool(&out, "isError", true);
    return end_answer(&out);
}

/* A carriage return is white space to JSON, but would start another message for some readers. */
void message_send(Buf *out, Json message)
{
    for (Str rest = json_source(message), piece; str_next(&rest, '\r', &piece);) {
        buf_add(out, piece);
        buf_add_char(out, rest.len ? ' ' : '\n');
    }
}
