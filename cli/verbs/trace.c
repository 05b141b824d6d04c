#include <stdio.h>

#include "base/system/clock.h"
#include "base/text/text.h"
#include "cli/terminal/words.h"
#include "cli/views/traced.h"
#include "cli/views/view.h"

enum { LONGEST_LINE = 100 };

typedef struct {
    Str session;
    const TracedCalls *spans;
    bool digests_only;
} Trace;

static Str session_status(const Trace *trace)
{
    return trace->spans->closed ? STR("complete") : STR("incomplete");
}

static void write_violations(Arena *arena, const Trace *trace, const TracedCall *span, Buf *out)
{
    json_open_array(out, "violations");
    for (JsonCursor at = json_each(span->erased ? span->rules : span->findings); json_next(&at);) {
        Json rule = span->erased ? at.value : json_get(at.value, "rule");
        json_open_object(out, NULL);
        json_put_value(out, "rule", rule);
        json_put_value(out, "action", json_get(at.value, "action"));
        if (str_starts(json_raw_string(rule), STR("provenance."))) {
            Str names = json_get_string(arena, at.value, "detail");
            json_open_array(out, "arguments");
            for (Str name; str_next(&names, '\n', &name);)
                json_put_str(out, NULL, name);
            json_close_array(out);
        }
        if (!trace->digests_only)
            json_put_value(out, "reason", json_get(at.value, "reason"));
        json_close_object(out);
    }
    json_close_array(out);
}

static void print_json(Arena *arena, const Trace *trace, const TracedCall *span)
{
    const MapEntry *spawner = map_find(&trace->spans->spawners, span->agent);
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "name", arena_format(arena, "tool.%.*s", STR_ARG(span->tool)));
    json_put_str(&out, "session", trace->session);
    json_put_str(&out, "session_status", session_status(trace));
    json_put_int(&out, "seq", span->seq);
    json_put_str(&out, "call", span->call);
    json_put_str(&out, "agent", span->agent);
    if (spawner)
        json_put_str(&out, "parent_call", *(const Str *)spawner->value);
    json_put_text(&out, "status", traced_call_is_blocked(span) ? "blocked" : "ok");
    json_put_some(&out, "decision", span->decision);
    json_put_some(&out, "outcome", span->outcome);
    json_put_some(&out, "result", span->result);
    json_put_text(&out, "start_time", timestamp_format(span->start_ms).text);
    json_put_text(&out, "end_time", timestamp_format(span->end_ms).text);
    json_put_int(&out, "duration_ms", span->end_ms - span->start_ms);
    if (span->erased)
        json_put_bool(&out, "erased", true);
    arguments_write(&span->tags, &out);
    write_violations(arena, trace, span, &out);
    view_print_object(&out);
}

static Str source_words(Arena *arena, const ArgumentTag *tag)
{
    Buf words = buf_new(arena);
    if (tag->kind == ARGUMENT_GIVEN)
        buf_add(&words, STR("by the user"));
    if (tag->source_tool.len)
        buf_format(&words, "%s %.*s %.*s",
                   tag->kind == ARGUMENT_INVENTED                        ? "in a folder from"
                   : tag->in_text && !str_is(tag->source_field, "input") ? "in the text of"
                                                                         : "from",
                   STR_ARG(tag->source_tool), STR_ARG(tag->source_field));
    if (tag->source_seq)
        buf_format(&words, " (#%lld)", (long long)tag->source_seq);
    if (tag->untrusted)
        buf_add(&words, words.len ? STR(", untrusted") : STR("at an untrusted address"));
    return text_line(arena, buf_str(&words), LONGEST_LINE);
}

static void print_tag(Arena *arena, const Trace *trace, const ArgumentTag *tag)
{
    static const Style styles[] = {STYLE_GOOD, STYLE_GOOD, STYLE_HELD, STYLE_FLAG, STYLE_DIM};
    Str source = source_words(arena, tag);
    Str value = trace->digests_only ? tag->digest : text_line(arena, tag->preview, LONGEST_LINE);
    printf("    %-17.*s ", STR_ARG(text_line(arena, tag->name, LONGEST_LINE)));
    print_styled(tag->untrusted ? STYLE_FLAG : styles[tag->kind], "%s",
                 argument_kind_name(tag->kind).ptr);
    if (source.len)
        printf(" %.*s", STR_ARG(source));
    if (value.len)
        print_styled(STYLE_DIM, "  %.*s", STR_ARG(text_line(arena, value, LONGEST_LINE)));
    putchar('\n');
}

static void print_span(Arena *arena, const Trace *trace, const TracedCall *span)
{
    bool blocked = traced_call_is_blocked(span);
    print_styled(STYLE_DIM, "\n#%lld %s ", (long long)span->seq,
                 words_clock(arena, span->start_ms).ptr);
    print_styled(STYLE_BOLD, "tool.%.*s", STR_ARG(text_line(arena, span->tool, LONGEST_LINE)));
    print_styled(blocked ? STYLE_BAD : STYLE_GOOD, " %s", blocked ? "stopped" : "ok");
    if (!str_is(span->agent, "main"))
        printf(" by %.*s", STR_ARG(text_line(arena, span->agent, LONGEST_LINE)));
    if (span->erased)
        print_styled(STYLE_DIM, "  (erased)");
    else if (!trace->digests_only && span->summary.len)
        printf("  %.*s", STR_ARG(text_line(arena, span->summary, LONGEST_LINE)));
    putchar('\n');
    for (size_t i = 0; i < span->tags.list.count; i++)
        print_tag(arena, trace, &span->tags.list.items[i]);
    for (JsonCursor at = json_each(span->findings); json_next(&at);) {
        Str reason = trace->digests_only ? STR("") : json_get_string(arena, at.value, "reason");
        print_styled(
            style_of_decision(json_raw_string(json_get(at.value, "action"))), "    %.*s",
            STR_ARG(text_line(arena, json_get_string(arena, at.value, "rule"), LONGEST_LINE)));
        printf("%s%.*s\n", reason.len ? ": " : "",
               STR_ARG(text_line(arena, reason, 4 * LONGEST_LINE)));
    }
}

static void print_heading(Arena *arena, const Trace *trace)
{
    int64_t blocked = 0;
    for (size_t i = 0; i < trace->spans->list.count; i++)
        blocked += traced_call_is_blocked(&trace->spans->list.items[i]);
    print_styled(STYLE_NAME, "%.*s", STR_ARG(text_line(arena, trace->session, LONGEST_LINE)));
    printf(": %s, %s stopped, %s\n",
           words_count(arena, (int64_t)trace->spans->list.count, "call").ptr,
           blocked ? words_number(arena, blocked).ptr : "none", session_status(trace).ptr);
}

static void drop_previews(TracedCalls *spans)
{
    for (size_t i = 0; i < spans->list.count; i++) {
        ArgumentTags *tags = &spans->list.items[i].tags;
        for (size_t j = 0; j < tags->list.count; j++)
            tags->list.items[j].preview = STR("");
    }
}

static int run(Invocation *invocation)
{
    Error error;
    StoredSession session;
    TracedCalls spans;
    Str name = invocation->operands.count ? invocation->operands.items[0] : STR("");
    if (!select_one(invocation, name, &session, &error) ||
        !traced_calls_read(invocation->arena, &session, &spans, &error))
        return trouble(&error);
    Trace trace = {session.id, &spans, option_given(invocation, "digests-only")};
    if (trace.digests_only)
        drop_previews(&spans);
    size_t first = 0, end = spans.list.count;
    if (option_given(invocation, "last-blocked")) {
        while (end > 0 && !traced_call_is_blocked(&spans.list.items[end - 1]))
            end--;
        first = end ? end - 1 : 0;
    }
    bool json = option_given(invocation, "json");
    view_begin(invocation, EXIT_FINE);
    if (!json)
        print_heading(invocation->arena, &trace);
    Arena scratch = {0};
    for (size_t i = first; i < end; i++, arena_reset(&scratch))
        (json ? print_json : print_span)(&scratch, &trace, &spans.list.items[i]);
    arena_free(&scratch);
    return EXIT_FINE;
}

static const Option options[] = {
    {"last-blocked", NULL, "only the last call that was stopped", 0},
    {"digests-only", NULL, "show keyed digests, and no value or reason", 0},
    OPTION_FROM,
    OPTION_JSON,
    {0}};

static const Example examples[] = {
    {"hooktally trace", "where each argument of the latest session came from"},
    {"hooktally trace --last-blocked", "why the last call was stopped"},
    {0}};

const Verb verb_trace = {
    .name = "trace",
    .group = GROUP_READ,
    .operands = "[SESSION]",
    .summary = "show where each call's arguments came from",
    .description =
        "Prints one span for each call. An argument is observed (an earlier result showed "
        "it), given (the user typed it), invented (a new name in an observed folder) or "
        "assumed. A session that never closed reads incomplete.\n\n"
        "With --json, a span has its name, status (ok or blocked), violations, times, and its "
        "arguments by name. parent_call is the call that started its sub-agent, and never a "
        "source.\n\n"
        "An argument has its kind and, where they apply: source_tool, source_call, source_seq and "
        "source_field, which say what showed it; found (field or text); projection, which says how "
        "the source yields it (token, line, listed, parent, prefix, host, created or confirmed); "
        "untrusted; descriptive, if it is no identifier; use (link, destination, install or "
        "destroy); a keyed digest; and a redacted preview.",
    .options = options,
    .examples = examples,
    .run = run};
