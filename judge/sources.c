#include "judge/sources.h"

#include <inttypes.h>

#include "base/text/utf8.h"

enum { MOST_SUPPLIED = 16, LONGEST_VALUE = 300, VALUE_SHOWN = 80 };

/* A fork inherits sources, and their numbers are those of another session. */
static Exhibit *source_of(Arena *scratch, const Evidence *evidence, Json tag)
{
    Exhibit *source = evidence_exhibit(evidence, json_int(json_get(tag, "source_seq"), 0));
    Record record;
    bool is_here =
        source && evidence_record(scratch, evidence, source->seq, &record, NULL) &&
        str_eq(record.call, record_name(scratch, json_get_string(scratch, tag, "source_call")));
    return is_here ? source : NULL;
}

static void link_source(Evidence *evidence, Exhibit *call, Exhibit *source, Str value)
{
    *LIST_PUSH(evidence->arena, &call->sources) = source->seq;
    value = utf8_take(value, LONGEST_VALUE);
    if (source->supplied.count < MOST_SUPPLIED && !str_list_has(&source->supplied, value))
        str_list_add(evidence->arena, &source->supplied, arena_copy(evidence->arena, value));
}

static void add_argument(Buf *out, Evidence *evidence, Exhibit *call, Json input, JsonCursor at)
{
    Arena *scratch = out->arena;
    Json tag = at.value;
    bool untrusted = json_is_true(json_get(tag, "untrusted"));
    bool assumed =
        json_is(json_get(tag, "kind"), "assumed") && !json_is_true(json_get(tag, "descriptive"));
    bool followed = json_exists(json_get(tag, "use")) && json_is(json_get(tag, "found"), "text");
    if (!untrusted && !assumed && !followed)
        return;
    Str name = json_string(scratch, at.key);
    Str field = json_string(scratch, json_at(input, arena_cstr(scratch, name)));
    Str value = field.len ? field : json_get_string(scratch, tag, "preview");
    buf_format(out, "%s%.*s", out->len ? "\n" : "", STR_ARG(name));
    /* An operand of a command has no field that would show which one is meant. */
    if (!field.len)
        buf_format(out, " %.*s", STR_ARG(utf8_take(value, VALUE_SHOWN)));
    buf_add(out, untrusted ? STR(": untrusted") : assumed ? STR(": assumed") : STR(": seen"));
    Str tool = json_get_string(scratch, tag, "source_tool");
    if (tool.len)
        buf_format(out, ", from %.*s", STR_ARG(tool));
    Exhibit *source = source_of(scratch, evidence, tag);
    if (source) {
        buf_format(out, " in record %" PRId64, source->seq);
        link_source(evidence, call, source, value);
    }
}

Str sources_note(Arena *scratch, Evidence *evidence, const Record *call, Exhibit *exhibit)
{
    Json members[2];
    json_pick(record_body(call), "input arguments", members);
    Buf out = buf_new(scratch);
    for (JsonCursor at = json_each(members[1]); json_next(&at);)
        add_argument(&out, evidence, exhibit, members[0], at);
    return buf_str(&out);
}
