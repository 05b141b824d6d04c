#include "cli/export/encode.h"
#include "ledger/excerpt.h"
#include "ledger/reader.h"

bool exported_record(Arena *arena, const Exported *session, int64_t seq, Record *record,
                     Error *error)
{
    const TracedRecord *traced = &session->trace.records.items[seq - 1];
    DigestHex hash = digest_hex(traced->hash);
    return (record_read_at(arena, session->fd, traced->offset, record) &&
            str_is(record->hash, hash.text)) ||
           fail(error, "%s changed during the export", session->summary->stored.path.ptr);
}

static void add_text(Arena *arena, FlatFields *fields, Str name, Str text)
{
    Buf quoted = buf_new(arena);
    json_quote(&quoted, text);
    if (text.len)
        *LIST_PUSH(arena, fields) = (FlatField){name, json_written(&quoted)};
}

/* A list of names is joined by commas, and any other container stays JSON, as text. */
static void add_value(Arena *arena, FlatFields *fields, Str name, Json value)
{
    if (json_kind(value) != JSON_ARRAY && json_kind(value) != JSON_OBJECT) {
        *LIST_PUSH(arena, fields) = (FlatField){name, value};
        return;
    }
    Buf names = buf_new(arena);
    for (JsonCursor at = json_each(value); json_next(&at);) {
        if (at.in_object || json_kind(at.value) != JSON_STRING) {
            add_text(arena, fields, name, json_source(value));
            return;
        }
        buf_add(&names, names.len ? STR(",") : STR(""));
        buf_add(&names, json_string(arena, at.value));
    }
    add_text(arena, fields, name, buf_str(&names));
}

static void add_head(Arena *arena, FlatFields *fields, const Record *record)
{
    Json head = {0};
    json_parse(arena_format(arena, "%.*s}", STR_ARG(record->head)), &head, NULL);
    for (JsonCursor at = json_each(head); json_next(&at);) {
        Str name = json_string(arena, at.key);
        if (json_kind(at.value) != JSON_OBJECT) {
            add_value(arena, fields, name, at.value);
            continue;
        }
        for (JsonCursor inner = json_each(at.value); json_next(&inner);)
            add_value(arena, fields,
                      arena_format(arena, "%.*s_%.*s", STR_ARG(name),
                                   STR_ARG(json_string(arena, inner.key))),
                      inner.value);
    }
}

FlatFields flat_fields(Arena *arena, const Exported *session, const Record *record)
{
    FlatFields fields = {0};
    add_head(arena, &fields, record);
    add_text(arena, &fields, STR("hash"), record->hash);
    if (session->with_content) {
        add_text(arena, &fields, STR("user"), session->summary->user);
        add_text(arena, &fields, STR("project"), summary_project(session->summary));
        add_text(arena, &fields, STR("summary"), excerpt_summary(arena, record));
        add_text(arena, &fields, STR("body"), record->body);
    }
    return fields;
}

void encode_flat(Buf *out, const Exported *session, const Record *record)
{
    FlatFields fields = flat_fields(out->arena, session, record);
    json_open_object(out, NULL);
    for (size_t i = 0; i < fields.count; i++) {
        json_put_key(out, fields.items[i].name);
        json_put_value(out, NULL, fields.items[i].value);
    }
    json_put_some(out, "machine", session->machine);
    json_close_object(out);
}
