/* Claude Code's transcripts, from 1.0 on. */
#include "hosts/claude/transcript.h"
#include "base/text/dollars.h"

#include "base/system/path.h"
#include "hosts/result.h"

#define BOOKKEEPING_TYPES                                                                          \
    "progress queue-operation last-prompt call-started tools-used cost-state mode "                \
    "permission-mode atis-latch file-history-snapshot file-history-delta summary ai-title "        \
    "custom-title agent-name agent-color agent-setting tag pr-link bridge-session "                \
    "attribution-snapshot worktree-state"
/* Lists of the host's own tools and skills, the same in every session, and hooks' own output. */
#define BOOKKEEPING_ATTACHMENTS                                                                    \
    "prompt_snapshot skill_listing agent_listing_delta deferred_tools_delta "                      \
    "deferred_tools_record command_permissions hook_success hook_system_message task_reminder "    \
    "todo_reminder silent_turn_reminder remote_session_change auto_mode model date"
/* What the host, and not the user, puts into a user message. */
#define HOST_TEXT                                                                                  \
    "<ide_", "<system-reminder>", "<bash-", "<local-command-", "[Request interrupted by user",     \
        "Caveat: The messages below", "<user-prompt-submit-hook>", "<post-tool-use-hook>"
#define USER_REFUSALS "The user doesn't want to", "[Request interrupted by user"

typedef struct {
    Json type, uuid, parent, sidechain, agent, timestamp, cwd, message, meta, summary, origin;
    Json result, permission, denial, executed, attachment, rendered, subtype, content, data;
    Json spawning_call, api_error, asked_in, forked_from, sandboxed;
} ClaudeLine;

static ClaudeLine pick_line(Json object)
{
    union {
        ClaudeLine line;
        Json members[sizeof(ClaudeLine) / sizeof(Json)];
    } picked;
    json_pick(object,
              "type uuid parentUuid isSidechain agentId timestamp cwd message isMeta "
              "isCompactSummary origin toolUseResult permissionDecision toolDenialKind "
              "executedInput attachment rendered subtype content data parentToolUseID "
              "isApiErrorMessage requestSessionId forkedFrom sandboxed",
              picked.members);
    return picked.line;
}

static Str inside_tag(Str text, Str opening)
{
    size_t start = str_find(text, opening);
    text = start == STR_NOT_FOUND ? STR("") : str_skip(text, start + opening.len);
    return str_trim(str_take(text, str_find(text, STR("</command-"))));
}

/* A slash command is stored as markup; the user typed, and a hook saw, "/name arguments". */
static Str as_typed(Arena *arena, Str text)
{
    if (!str_starts(text, STR("<command-")))
        return text;
    Str name = inside_tag(text, STR("<command-name>"));
    Str arguments = inside_tag(text, STR("<command-args>"));
    str_eat(&name, STR("/"));
    return name.len ? str_trim(arena_format(arena, "/%.*s %.*s", STR_ARG(name), STR_ARG(arguments)))
                    : text;
}

static PromptOrigin origin_of(Json origin, bool meta, Str text)
{
    Str kind = json_raw_string(json_get(origin, "kind"));
    if (str_is(kind, "task-notification"))
        return ORIGIN_NOTIFICATION;
    if (kind.len && !str_is(kind, "human"))
        return ORIGIN_AGENT;
    return meta || STR_STARTS_ANY(text, HOST_TEXT) ? ORIGIN_HOST : ORIGIN_HUMAN;
}

static void read_user_text(Reading *reading, const ClaudeLine *line, Str text)
{
    if (str_starts(text, STR("[Request interrupted by user")))
        reading->common.type = STR(CONTEXT_INTERRUPT);
    if (json_is_true(line->summary))
        reading_add_text(reading, ENTRY_SUMMARY, text);
    else
        reading_add_prompt(reading, as_typed(reading->arena, text),
                           origin_of(line->origin, json_is_true(line->meta), text));
}

static const char *authority_of(Json permission)
{
    Json field[2];
    json_pick(permission, "source reasonType", field);
    Str source = json_raw_string(field[0]), reason = json_raw_string(field[1]);
    if (str_is(source, "hook") || str_is(reason, "hook"))
        return "hook";
    if (str_in(reason, "rule subcommandResults"))
        return "rule";
    if (str_starts(source, STR("user")))
        return "user";
    return str_is(reason, "mode") ? "mode" : source.len ? "host" : NULL;
}

/* Older versions say that a call was refused only in the words of its result. */
static void read_fate(const ClaudeLine *line, Str text, Entry *entry)
{
    Json decision = json_get(line->permission, "decision");
    entry->authority = authority_of(line->permission);
    if (entry->status == RESULT_OK || json_is(decision, "accept") ||
        str_starts(text, STR("Exit code "))) {
        entry->ran = RAN_YES;
        return;
    }
    const char *refuser = STR_STARTS_ANY(text, USER_REFUSALS)          ? "user"
                          : str_starts(text, STR("PreToolUse:"))       ? "hook"
                          : str_starts(text, STR("Permission to use")) ? "rule"
                                                                       : NULL;
    if (refuser || json_exists(decision) || json_raw_string(line->denial).len ||
        str_starts(text, STR("<tool_use_error>")))
        entry->ran = RAN_NO;
    if (!entry->authority)
        entry->authority = refuser;
}

static Str spill_name(Arena *arena, Json structured, Str text)
{
    Str path = json_get_string(arena, structured, "persistedOutputPath");
    Str label = STR("/tool-results/");
    if (path.len || !STR_STARTS_ANY(text, "<persisted-output>", "Error: result ("))
        return path.len ? path_name(path) : path;
    size_t at = str_find(text, label);
    Str name = at == STR_NOT_FOUND ? STR("") : str_skip(text, at + label.len);
    size_t length = 0;
    while (length < name.len && !is_space(name.ptr[length]) && name.ptr[length] != '\\')
        length++;
    return str_take(name, length - (length && name.ptr[length - 1] == '.'));
}

/* `structured` is the line's toolUseResult, which is what a hook would have been given. */
static void read_result(Reading *reading, const ClaudeLine *line, Json block, Json structured)
{
    Json field[3];
    json_pick(block, "tool_use_id content is_error", field);
    bool failed = json_is_true(field[2]);
    bool prefer = !failed && json_kind(structured) == JSON_OBJECT;
    Entry *entry = reading_add_result(reading, json_string(reading->arena, field[0]),
                                      prefer ? structured : field[1]);
    Json first = json_kind(field[1]) == JSON_ARRAY ? json_at(field[1], "0.text") : field[1];
    Str text = json_raw_string(first);
    entry->status = failed ? RESULT_ERROR : RESULT_OK;
    read_fate(line, text, entry);
    if (json_kind(line->sandboxed) == JSON_BOOL)
        entry->sandbox = json_is_true(line->sandboxed) ? STR("on") : STR("off");
    entry->rewritten = json_kind(line->executed) == JSON_OBJECT;
    Json extra[2];
    json_pick(structured, "agentId agentType", extra);
    entry->link = (AgentLink){.agent = json_string(reading->arena, extra[0]),
                              .type = json_string(reading->arena, extra[1]),
                              .call = entry->call.id,
                              .basis = "result"};
    entry->spill = spill_name(reading->arena, structured, text);
}

static void read_block(Reading *reading, const ClaudeLine *line, Json block, Json structured)
{
    enum { TYPE, TEXT, THINKING, ID, NAME, INPUT, RESULT_OF, FIELDS };
    Json field[FIELDS];
    json_pick(block, "type text thinking id name input tool_use_id", field);
    Arena *arena = reading->arena;
    Str type = json_raw_string(field[TYPE]);
    if (str_ends(type, STR("tool_use"))) {
        Entry *call = reading_add_call(reading, json_string(arena, field[ID]),
                                       json_string(arena, field[NAME]), field[INPUT]);
        call->hookless = !str_is(type, "tool_use");
    } else if (json_exists(field[RESULT_OF])) {
        read_result(reading, line, block, structured);
    } else if (str_is(type, "text") && json_is(line->type, "user")) {
        read_user_text(reading, line, json_string(arena, field[TEXT]));
    } else if (str_is(type, "text")) {
        reading_add_text(reading, json_is_true(line->api_error) ? ENTRY_CONTEXT : ENTRY_TEXT,
                         json_string(arena, field[TEXT]));
    } else if (str_in(type, "thinking redacted_thinking")) {
        reading_add_text(reading, ENTRY_REASONING, json_string(arena, field[THINKING]));
    } else if (str_in(type, "image document")) {
        Str lean = json_source(result_lean(arena, NULL, block));
        reading_add_text(reading, ENTRY_CONTEXT, lean)->type = type;
    } else {
        Entry *other = reading_add(reading, ENTRY_UNKNOWN);
        other->type = type;
        other->source = json_source(block);
    }
}

static void read_tokens(Reading *reading, Json message_id, Json usage)
{
    Str id = json_raw_string(message_id);
    reading_set_usage(reading, id.len ? id : reading->common.id,
                      usage_pick(usage, "input_tokens output_tokens cache_read_input_tokens "
                                        "cache_creation_input_tokens"),
                      false);
}

static void read_message(Reading *reading, const ClaudeLine *line)
{
    Json field[4];
    json_pick(line->message, "content id model usage", field);
    reading->common.reply = json_raw_string(field[1]);
    reading->common.model = json_raw_string(field[2]);
    read_tokens(reading, field[1], field[3]);
    if (json_is_true(line->api_error))
        reading->common.type = STR(CONTEXT_FAILURE);
    Json content = field[0];
    if (json_kind(content) == JSON_STRING && json_is(line->type, "user")) {
        read_user_text(reading, line, json_string(reading->arena, content));
    } else if (json_kind(content) == JSON_STRING) {
        reading_add_text(reading, ENTRY_TEXT, json_string(reading->arena, content));
    } else if (json_kind(content) == JSON_ARRAY) {
        /* With several results on a line, there is no telling which one toolUseResult is for. */
        Json structured = json_exists(json_at(content, "1.tool_use_id")) ? (Json){0} : line->result;
        for (JsonCursor at = json_each(content); json_next(&at);)
            read_block(reading, line, at.value, structured);
    } else {
        reading_add(reading, ENTRY_UNKNOWN);
    }
}

static void read_attachment(Reading *reading, const ClaudeLine *line)
{
    Json field[4];
    json_pick(line->attachment, "type prompt origin content", field);
    Str type = reading->common.type = json_raw_string(field[0]);
    if (str_in(type, BOOKKEEPING_ATTACHMENTS))
        return;
    if (str_is(type, "queued_command")) {
        Str text = reading_text(reading, field[1]);
        reading_add_prompt(reading, text, origin_of(field[2], false, text));
        return;
    }
    Str text = reading_text(reading, json_at(line->rendered, "0.content"));
    if (!text.len)
        text = reading_text(reading, field[3]);
    reading_add_text(reading, ENTRY_CONTEXT, text.len ? text : json_source(line->attachment));
}

static void read_system(Reading *reading, const ClaudeLine *line)
{
    Str subtype = json_raw_string(line->subtype);
    if (subtype.len)
        reading->common.type = subtype;
    if (str_in(subtype, "compact_boundary local_command informational"))
        reading_add_text(reading, ENTRY_CONTEXT, json_string(reading->arena, line->content));
}

/* It nests one line of a sub-agent's own file, which may be missing. The ids are the same in both,
 * so whichever is read second adds nothing. */
static void read_progress(Reading *reading, const ClaudeLine *line)
{
    Str agent = json_get_string(reading->arena, line->data, "agentId");
    if (agent.len == 0)
        return;
    reading_add(reading, ENTRY_LINK)->link =
        (AgentLink){.agent = agent,
                    .call = json_string(reading->arena, line->spawning_call),
                    .basis = "progress"};
    ClaudeLine nested = pick_line(json_get(line->data, "message"));
    Str type = json_raw_string(nested.type);
    if (!str_in(type, "user assistant"))
        return;
    Entry *common = &reading->common;
    common->type = type;
    common->id = json_string(reading->arena, nested.uuid);
    common->part = 0;
    common->agent = agent;
    common->basis = "entry";
    read_message(reading, &nested);
}

/* Written as the host exits. The totals run from `startTime`, through resumptions and into forks.
 */
static void read_cost(Reading *reading, Json state)
{
    if (json_is_true(json_get(state, "hasUnknownModelCost")))
        return;
    for (JsonCursor at = json_each(json_get(state, "modelUsage")); json_next(&at);) {
        Entry *entry = reading_add(reading, ENTRY_BOOKKEEPING);
        entry->model = json_raw_string(at.key);
        if (dollars_parse(json_source(json_get(at.value, "costUSD")), &entry->usage.of[USAGE_COST]))
            entry->usage_id = arena_format(reading->arena, "cost:%lld:%.*s",
                                           (long long)json_int(json_get(state, "startTime"), 0),
                                           STR_ARG(entry->model));
    }
}

static void read_agent(Reading *reading, const ClaudeLine *line)
{
    Entry *common = &reading->common;
    bool in_main_file = str_is(common->agent, "main");
    bool says_main = in_main_file && json_exists(line->sidechain) && !json_is_true(line->sidechain);
    if (json_raw_string(line->agent).len && !says_main) {
        common->agent = json_string(reading->arena, line->agent);
        common->basis = "entry";
    } else if (json_is_true(line->sidechain) && in_main_file) {
        common->agent = STR("");
        common->basis = "chain";
        common->follows = json_string(reading->arena, line->parent);
    }
}

void claude_read(Reading *reading, Json object)
{
    ClaudeLine line = pick_line(object);
    Str type = reading->common.type = json_raw_string(line.type);
    reading->common.id = json_string(reading->arena, line.uuid);
    reading->common.time_ms = reading_time(line.timestamp);
    reading->common.cwd = json_string(reading->arena, line.cwd);
    reading->common.origin_session = json_raw_string(
        json_exists(line.asked_in) ? line.asked_in : json_get(line.forked_from, "sessionId"));
    read_agent(reading, &line);
    if (str_in(type, "user assistant"))
        read_message(reading, &line);
    else if (str_is(type, "attachment"))
        read_attachment(reading, &line);
    else if (str_is(type, "system"))
        read_system(reading, &line);
    else if (str_is(type, "progress"))
        read_progress(reading, &line);
    else if (str_is(type, "cost-state"))
        read_cost(reading, object);
    else if (!str_in(type, BOOKKEEPING_TYPES) && !str_starts(type, STR("api-request")))
        reading_add(reading, ENTRY_UNKNOWN);
}

bool claude_is_bookkeeping(Str line)
{
    Json object;
    return json_parse(line, &object, NULL) &&
           str_in(json_raw_string(json_get(object, "type")), BOOKKEEPING_TYPES);
}

bool claude_describe(Arena *arena, Json object, Transcript *transcript)
{
    enum { TYPE, UUID, SESSION, CWD, BRANCH, VERSION, MESSAGE, ASKED_IN, FORKED, TIME, FIELDS };
    Json field[FIELDS];
    json_pick(object,
              "type uuid sessionId cwd gitBranch version message requestSessionId forkedFrom "
              "timestamp",
              field);
    bool speaks = str_in(json_raw_string(field[TYPE]), "user assistant") &&
                  json_kind(field[MESSAGE]) == JSON_OBJECT;
    if (!speaks &&
        !(json_exists(field[TYPE]) && json_exists(field[SESSION]) && json_exists(field[UUID])))
        return false;
    describe_field(arena, &transcript->session, field[SESSION]);
    describe_field(arena, &transcript->cwd, field[CWD]);
    describe_field(arena, &transcript->branch, field[BRANCH]);
    describe_field(arena, &transcript->version, field[VERSION]);
    describe_field(arena, &transcript->model, json_get(field[MESSAGE], "model"));
    describe_field(arena, &transcript->copied_from, json_get(field[FORKED], "sessionId"));
    if (!json_is_str(field[ASKED_IN], transcript->session))
        describe_field(arena, &transcript->copied_from, field[ASKED_IN]);
    if (speaks && !transcript->first_message.len) {
        describe_field(arena, &transcript->first_message, field[UUID]);
        transcript->resumes = json_is_true(json_get(object, "isCompactSummary"));
    }
    if (!transcript->started_ms)
        transcript->started_ms = reading_time(field[TIME]);
    return true;
}
