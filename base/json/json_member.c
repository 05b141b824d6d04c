#include "base/json/json_member.h"

#include "base/json/json_write.h"

Json json_with(Arena *arena, Json object, const char *name, Json value)
{
    Buf out = buf_new(arena);
    bool replaced = false;
    json_open_object(&out, NULL);
    for (JsonCursor at = json_each(object); json_kind(object) == JSON_OBJECT && json_next(&at);) {
        bool named = json_is(at.key, name);
        replaced |= named;
        if (named && !json_exists(value))
            continue;
        json_put_raw(&out, NULL, at.key);
        buf_add_char(&out, ':');
        json_put_raw(&out, NULL, named ? value : at.value);
    }
    if (!replaced)
        json_put_raw(&out, name, value);
    json_close_object(&out);
    return json_written(&out);
}
