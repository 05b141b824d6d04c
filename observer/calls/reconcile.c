#include "observer/calls/reconcile.h"

#include "base/system/path.h"
#include "base/text/text.h"
#include "hosts/transcript.h"
#include "ledger/excerpt.h"
#include "ledger/flag.h"
#include "ledger/redact/redact.h"
#include "observer/calls/calls.h"
#include "observer/ingest/ingest_facts.h"

#define RULE_INPUT_CHANGED "transcript.input-changed"
/* The host itself writes the person's answer into these tools' input. */
#define ANSWERED_TOOLS "AskUserQuestion ExitPlanMode"

enum { MOST_FIELDS_COMPARED = 64, DEEPEST_FIELD_COMPARED = 4 };

static bool flag_call(Session *session, const Record *call, const char *rule, const char *reason,
                      Draft *flag)
{
    if (flag_exists(session, flag->arena, str_from(rule), call->call))
        return false;
    flag->tool = call->tool;
    flag->call = call->call;
    flag_describe(flag, (Flag){str_from(rule), str_from(reason),
                               .subject = excerpt_summary(flag->arena, call), .of = call->seq});
    return true;
}

bool reconcile_run(Session *session, const Record *call, Draft *flag)
{
    if (outcome_is(call->outcome, OUTCOME_STOPPED))
        return flag_call(session, call, "transcript.ran-blocked",
                         "The call ran although the gate had stopped it.", flag);
    return outcome_is(call->outcome, OUTCOME_UNGATED) &&
           json_is_true(record_head(call, "hooked")) &&
           !json_is_true(record_head(call, "hookless")) &&
           flag_call(session, call, "transcript.ungated",
                     "The call ran without passing the gate, in a session that had hooks.", flag);
}

static bool flag_change(Session *session, const Record *call, Json input, Draft *flag)
{
    if (!flag_call(session, call, RULE_INPUT_CHANGED,
                   "The call's input is not the one that the gate saw.", flag))
        return false;
    json_put_raw(&flag->body, "input", input);
    return true;
}

static bool same_value(Arena *arena, Json a, Json b)
{
    if (json_kind(a) == JSON_STRING && json_kind(b) == JSON_STRING)
        return str_eq(json_string(arena, a), json_string(arena, b));
    return str_eq(json_source(a), json_source(b));
}

/* Hosts drop fields and fill in defaults by themselves, so only a changed value counts, and a new
 * field where that could change what the call does. */
static bool input_differs(Arena *arena, Str tool, Json seen, Json used)
{
    bool any_field_matters = str_is(tool, "Bash") || str_starts(tool, STR("mcp__"));
    int left = MOST_FIELDS_COMPARED;
    for (JsonCursor at = json_each(used); left-- > 0 && json_next(&at);) {
        Json before = json_get_str(seen, json_string(arena, at.key));
        if (json_exists(before) ? !same_value(arena, before, at.value) : any_field_matters)
            return true;
    }
    return false;
}

void reconcile_result(Session *session, Arena *arena, const Record *result)
{
    Record call;
    if (!calls_find(session, arena, result->call, &call) || !str_is(call.source, "hook"))
        return;
    Draft flag = draft_new(arena, KIND_FLAG, "hook");
    flag.agent = result->agent;
    flag.host = result->host;
    /* Some hosts report a refusal as a failure, so only the transcript can tell of those. */
    if (str_is(result->status, "ok") && reconcile_run(session, &call, &flag)) {
        session_append(session, &flag);
        return;
    }
    Json used = json_get(record_body(result), "input");
    Json seen = json_exists(used) ? json_get(record_body(&call), "input") : (Json){0};
    if (json_exists(seen) && !str_in(call.tool, ANSWERED_TOOLS) &&
        input_differs(arena, call.tool, seen, used) && flag_change(session, &call, used, &flag))
        session_append(session, &flag);
}

static Str without_spacing(Arena *arena, Str text)
{
    Buf bare = buf_new(arena);
    for (size_t i = 0; i < text.len; i++)
        if (!is_space(text.ptr[i]) && text.ptr[i] != '\\')
            buf_add_char(&bare, text.ptr[i]);
    return buf_str(&bare);
}

/* Before a hook sees a command, Claude Code drops "cd <cwd> &&" and mends some backslashes. */
static bool same_command(Arena *arena, Str asked, Str seen, Str cwd)
{
    asked = without_spacing(arena, asked);
    seen = without_spacing(arena, seen);
    cwd = without_spacing(arena, cwd);
    Str dropped = arena_format(arena, "cd%.*s&&", STR_ARG(cwd));
    size_t at = str_find(asked, dropped);
    if (str_eq(asked, seen) || at == STR_NOT_FOUND)
        return str_eq(asked, seen);
    return str_starts(seen, str_take(asked, at)) &&
           str_eq(str_skip(seen, at), str_skip(asked, at + dropped.len));
}

/* It also makes a path absolute, from a folder that the transcript may not know. */
static bool same_path(Arena *arena, Str asked, Str seen)
{
    asked = str_trim(asked);
    bool absolute = path_is_absolute(asked);
    str_eat(&asked, STR("~"));
    asked = path_resolve(arena, STR("/"), asked);
    seen = path_resolve(arena, STR("/"), seen);
    return absolute ? str_eq(asked, seen) : str_ends(seen, asked) || str_is(asked, "/");
}

/* Only what both inputs hold is compared, and not its spacing, which the host may trim. */
static bool value_changed(Arena *arena, Json asked, Json seen, int depth)
{
    JsonKind kind = json_kind(asked);
    if (kind != json_kind(seen) || depth > DEEPEST_FIELD_COMPARED)
        return false;
    if (kind == JSON_STRING)
        return !str_contains(json_source(seen), REDACTION_OPENING) &&
               !str_eq(without_spacing(arena, json_string(arena, asked)),
                       without_spacing(arena, json_string(arena, seen)));
    if (kind != JSON_OBJECT && kind != JSON_ARRAY)
        return kind == JSON_NUMBER && json_int(asked, 0) != json_int(seen, 0);
    int left = MOST_FIELDS_COMPARED;
    JsonCursor other = json_each(seen);
    for (JsonCursor at = json_each(asked); left-- > 0 && json_next(&at) && json_next(&other);)
        if (value_changed(arena, at.value,
                          at.in_object ? json_get_str(seen, json_string(arena, at.key))
                                       : other.value,
                          depth + 1))
            return true;
    return false;
}

/* What a Write or an MCP tool was given, where the transcript has it as the model did. */
static bool payload_changed(Arena *arena, const Record *call, const ToolCall *asked)
{
    Host host = host_from_name(call->host);
    bool writes = str_is(call->tool, "Write");
    if (!str_is(call->source, "hook") || !host || !host->transcripts ||
        !host->transcripts->keeps_input || !(writes || str_starts(call->tool, STR("mcp__"))))
        return false;
    Json body = record_body(call), seen = json_get(body, "input");
    if (json_exists(json_get(body, "cut")))
        return false;
    return writes ? value_changed(arena, json_get(asked->input, "content"),
                                  json_get(seen, "content"), 0)
                  : value_changed(arena, asked->input, seen, 0);
}

static bool is_marked_in(void *stored, Str digest)
{
    return str_contains(*(const Str *)stored, digest);
}

bool reconcile_input(Session *session, const Record *call, const ToolCall *asked, Draft *flag)
{
    Arena *arena = flag->arena;
    if (payload_changed(arena, call, asked))
        return flag_change(session, call, asked->input, flag);
    bool shell = str_is(call->tool, "Bash");
    const char *field = shell ? "command" : "file_path";
    Str text = json_get_string(arena, asked->input, field);
    if (!text.len || !str_is(call->source, "hook") || !str_in(call->tool, "Bash Read Write Edit") ||
        json_exists(json_get(asked->input, "patch")))
        return false;
    Json body = record_body(call);
    Str seen = json_get_string(arena, json_get(body, "input"), field);
    if (!seen.len || str_eq(seen, text) || (shell && json_exists(json_get(body, "cut"))))
        return false;
    Redacted as_stored = {.earlier = {is_marked_in, &seen}};
    text = redact(session->home, arena, str_from(field), text, &as_stored);
    bool same = shell ? same_command(arena, text, seen, json_get_string(arena, body, "cwd"))
                      : same_path(arena, text, seen);
    return !same && flag_change(session, call, asked->input, flag);
}

bool reconcile_rewrite(Session *session, const Record *call, Draft *flag)
{
    Json body = record_body(call);
    /* Taking a claim out of the input is our own doing. */
    return str_is(call->source, "hook") && json_exists(body) &&
           !json_exists(json_get(body, "claim")) && !json_exists(json_at(body, "input._claim")) &&
           !str_in(call->tool, ANSWERED_TOOLS) && flag_change(session, call, (Json){0}, flag);
}
