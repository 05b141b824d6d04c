#include "hosts/arguments.h"

static const char kind_names[][9] = {"observed", "given", "invented", "assumed", "unknown"};
static const char use_names[][12] = {"", "link", "destination", "install", "destroy"};

Str argument_kind_name(ArgumentKind kind)
{
    return str_from(kind_names[kind]);
}

static void write_tag(const ArgumentTag *tag, Buf *out)
{
    json_put_key(out, tag->name);
    json_open_object(out, NULL);
    json_put_str(out, "kind", argument_kind_name(tag->kind));
    json_put_some(out, "source_tool", tag->source_tool);
    json_put_some(out, "source_field", tag->source_field);
    json_put_some(out, "source_call", tag->source_call);
    if (tag->source_seq)
        json_put_int(out, "source_seq", tag->source_seq);
    if (tag->kind == ARGUMENT_OBSERVED)
        json_put_text(out, "found", tag->in_text ? "text" : "field");
    json_put_some(out, "projection", tag->projection);
    if (tag->untrusted)
        json_put_bool(out, "untrusted", true);
    json_put_some(out, "use", str_from(use_names[tag->use]));
    if (tag->descriptive)
        json_put_bool(out, "descriptive", true);
    json_put_some(out, "digest", tag->digest);
    json_put_some(out, "preview", tag->preview);
    json_close_object(out);
}

void arguments_write(const ArgumentTags *tags, Buf *out)
{
    json_open_object(out, "arguments");
    for (size_t i = 0; i < tags->list.count; i++)
        write_tag(&tags->list.items[i], out);
    json_close_object(out);
}

static ArgumentTag read_tag(Arena *arena, Json name, Json stored)
{
    ArgumentTag tag = {
        .name = json_string(arena, name),
        .kind = ARGUMENT_UNKNOWN,
        .digest = json_get_string(arena, stored, "digest"),
        .preview = json_get_string(arena, stored, "preview"),
        .source_seq = json_int(json_get(stored, "source_seq"), 0),
        .source_tool = json_get_string(arena, stored, "source_tool"),
        .source_field = json_get_string(arena, stored, "source_field"),
        .source_call = json_get_string(arena, stored, "source_call"),
        .in_text = json_is(json_get(stored, "found"), "text"),
        .projection = json_get_string(arena, stored, "projection"),
        .descriptive = json_is_true(json_get(stored, "descriptive")),
        .untrusted = json_is_true(json_get(stored, "untrusted")),
    };
    Json kind = json_get(stored, "kind"), use = json_get(stored, "use");
    for (size_t i = 0; i < COUNT_OF(kind_names); i++)
        if (json_is(kind, kind_names[i]))
            tag.kind = (ArgumentKind)i;
    for (size_t i = 0; i < COUNT_OF(use_names); i++)
        if (json_is(use, use_names[i]))
            tag.use = (ArgumentUse)i;
    return tag;
}

ArgumentTags arguments_read(Arena *arena, Json arguments)
{
    ArgumentTags tags = {0};
    if (json_kind(arguments) == JSON_OBJECT)
        for (JsonCursor at = json_each(arguments); json_next(&at);)
            *LIST_PUSH(arena, &tags.list) = read_tag(arena, at.key, at.value);
    return tags;
}
