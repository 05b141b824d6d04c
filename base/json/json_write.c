#include "base/json/json_write.h"

#include "base/json/json_string.h"
#include "base/text/text.h"

static void add_escape(Buf *out, char c)
{
    switch (c) {
    case '"': buf_add(out, STR("\\\"")); break;
    case '\\': buf_add(out, STR("\\\\")); break;
    case '\n': buf_add(out, STR("\\n")); break;
    case '\r': buf_add(out, STR("\\r")); break;
    case '\t': buf_add(out, STR("\\t")); break;
    default: buf_add(out, STR("\\u00")); buf_add_hex(out, &c, 1);
    }
}

/* Adds the character that ended a plain run, and returns its length. */
static size_t add_special(Buf *out, Str text)
{
    uint32_t code = 0;
    size_t length = utf8_decode(text, &code);
    if (length == 1)
        add_escape(out, text.ptr[0]);
    else
        buf_add(out, length ? str_take(text, length) : STR(UTF8_REPLACEMENT));
    return length ? length : 1;
}

void json_quote(Buf *out, Str text)
{
    buf_reserve(out, text.len + 2);
    buf_add_char(out, '"');
    while (text.len) {
        size_t run = json_plain_run(text, true);
        buf_add(out, str_take(text, run));
        text = str_skip(text, run);
        if (text.len)
            text = str_skip(text, add_special(out, text));
    }
    buf_add_char(out, '"');
}

static void separate(Buf *out)
{
    char last = (char)(out->len ? out->ptr[out->len - 1] : '\n');
    if (last != '{' && last != '[' && last != ':' && last != '\n')
        buf_add_char(out, ',');
}

void json_put_key(Buf *out, Str key)
{
    separate(out);
    json_quote(out, key);
    buf_add_char(out, ':');
}

static void begin_value(Buf *out, const char *key)
{
    if (key)
        json_put_key(out, str_from(key));
    else
        separate(out);
}

void json_open_object(Buf *out, const char *key)
{
    begin_value(out, key);
    buf_add_char(out, '{');
}

void json_close_object(Buf *out)
{
    buf_add_char(out, '}');
}

void json_open_array(Buf *out, const char *key)
{
    begin_value(out, key);
    buf_add_char(out, '[');
}

void json_close_array(Buf *out)
{
    buf_add_char(out, ']');
}

void json_put_str(Buf *out, const char *key, Str text)
{
    begin_value(out, key);
    json_quote(out, text);
}

void json_put_text(Buf *out, const char *key, const char *text)
{
    json_put_str(out, key, str_from(text));
}

void json_put_some(Buf *out, const char *key, Str text)
{
    if (text.len)
        json_put_str(out, key, text);
}

void json_put_list(Buf *out, const char *key, const StrList *texts)
{
    json_open_array(out, key);
    for (size_t i = 0; i < texts->count; i++)
        json_put_str(out, NULL, texts->items[i]);
    json_close_array(out);
}

void json_put_int(Buf *out, const char *key, int64_t number)
{
    begin_value(out, key);
    buf_add_int(out, number);
}

void json_put_bool(Buf *out, const char *key, bool truth)
{
    json_put_raw(out, key, truth ? JSON_LITERAL("true") : JSON_LITERAL("false"));
}

bool json_string_is_clean(Json token)
{
    Str rest = json_raw_string(token);
    while ((rest = str_skip(rest, json_plain_run(rest, true))).len)
        if (json_read_character(&rest) == 0xFFFD)
            return false;
    return true;
}

void json_put_value(Buf *out, const char *key, Json value)
{
    if (!json_exists(value))
        return;
    begin_value(out, key);
    Json token;
    for (Str rest = json_source(value); json_next_token(&rest, &token);) {
        if (json_string_is_clean(token))
            buf_add(out, json_source(token));
        else
            json_quote(out, json_string(out->arena, token));
    }
}

void json_put_raw(Buf *out, const char *key, Json value)
{
    if (!json_exists(value))
        return;
    begin_value(out, key);
    buf_add(out, json_source(value));
}

Json json_written(const Buf *out)
{
    return (Json){out->ptr, out->len};
}
