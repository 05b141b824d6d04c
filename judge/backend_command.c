/* A shell command as the reviewer, and the presets for Claude Code and Codex. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/process.h"
#include "base/system/temporary.h"
#include "base/text/text.h"
#include "judge/backend.h"
#include "judge/own_session.h"

enum { OUTPUT_LIMIT = 4 << 20, MESSAGE_SHOWN = 200, STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND };

/* Neither program may load instructions of its own, since the reviewed agent can write those. */
#define CLAUDE_ARGUMENTS                                                                           \
    "claude -p --output-format json --strict-mcp-config --no-session-persistence "                 \
    "--disable-slash-commands --setting-sources user --settings {\"outputStyle\":\"default\"}"
#define CLAUDE_SWITCHES                                                                            \
    "CLAUDE_CODE_DISABLE_ATTACHMENTS=1 CLAUDE_CODE_DISABLE_CLAUDE_MDS=1 "                          \
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1 CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1"
#define CODEX_ARGUMENTS                                                                            \
    "codex exec --json --sandbox read-only --skip-git-repo-check --ephemeral "                     \
    "-c web_search=\"disabled\" -c project_doc_max_bytes=0 -c project_root_markers=[] "            \
    "-c skills.include_instructions=false -c developer_instructions=\"\""
#define CODEX_INSTRUCTION_FILES "agents.md agents.override.md"
#define CODEX_TOOL_FEATURES                                                                        \
    "unified_exec view_image multi_agent model_catalog_lookup apps plugins browser_use "           \
    "computer_use image_generation goals sleep_tool tool_suggest memories"

static void add_option(Arena *arena, StrList *arguments, const char *name, Str value)
{
    str_list_add(arena, arguments, str_from(name));
    str_list_add(arena, arguments, value);
}

static Str output_of(Arena *arena, const ProcessRequest *main_request, const char *command)
{
    ProcessRequest request = {.folder = main_request->folder,
                              .timeout_ms = main_request->timeout_ms};
    ProcessResult result;
    process_add_words(arena, &request.arguments, command);
    process_run(arena, &request, &result, NULL);
    return result.output;
}

/* Codex has no switch for all tools, and refuses the name of a feature that its version lacks. */
static void disable_codex_tools(Arena *arena, ProcessRequest *request)
{
    add_option(arena, &request->arguments, "--disable", STR("shell_tool"));
    Str features = output_of(arena, request, "codex features list");
    for (Str line; str_next(&features, '\n', &line);) {
        Str name = str_take(line, str_find_char(line, ' '));
        if (str_in(name, CODEX_TOOL_FEATURES))
            add_option(arena, &request->arguments, "--disable", name);
    }
    Json servers = {0};
    json_parse(output_of(arena, request, "codex mcp list --json --disable plugins"), &servers,
               NULL);
    for (JsonCursor at = json_each(servers); json_next(&at);)
        add_option(arena, &request->arguments, "-c",
                   arena_format(arena, "mcp_servers.%.*s.enabled=false",
                                STR_ARG(json_get_string(arena, at.value, "name"))));
}

/* No setting keeps Codex from reading the AGENTS.md in its home. If there is one, it gets a home of
 * links to all the rest. It writes a login through such a link. */
static bool hide_codex_instructions(Arena *arena, ProcessRequest *request, Error *error)
{
    Str home = environment("CODEX_HOME");
    home = home.len ? path_resolve(arena, path_current(arena), home)
                    : path_join(arena, place_user_home(arena), STR(".codex"));
    StrList names = {0}, others = {0};
    folder_list(arena, home.ptr, &names, NULL);
    for (size_t i = 0; i < names.count; i++)
        if (!str_in_nocase(names.items[i], CODEX_INSTRUCTION_FILES))
            str_list_add(arena, &others, names.items[i]);
    if (others.count == names.count)
        return true;
    Str stand_in = path_join(arena, request->folder, STR("home"));
    if (!folder_make(stand_in.ptr, 0700, error))
        return false;
    for (size_t i = 0; i < others.count; i++)
        if (symlink(path_join(arena, home, others.items[i]).ptr,
                    path_join(arena, stand_in, others.items[i]).ptr) != 0)
            return fail_errno(error, "cannot make a link in %s", stand_in.ptr);
    str_list_add(arena, &request->environment, arena_format(arena, "CODEX_HOME=%s", stand_in.ptr));
    return true;
}

/* Codex attaches the skill that "$name" names. The records are JSON, so an escape reads the same.
 */
static Str without_dollars(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++)
        buf_add(&out, text.ptr[i] == '$' ? STR("\\u0024") : (Str){text.ptr + i, 1});
    return buf_str(&out);
}

static bool choose_arguments(Arena *arena, const Backend *backend, ProcessRequest *request,
                             Error *error)
{
    StrList *arguments = &request->arguments;
    if (backend->kind == BACKEND_COMMAND) {
        process_add_words(arena, arguments, "/bin/sh -c");
        request->title = STR("the command");
        str_list_add(arena, arguments, backend->command);
        return true;
    }
    bool claude = backend->kind == BACKEND_CLAUDE;
    process_add_words(arena, arguments, claude ? CLAUDE_ARGUMENTS : CODEX_ARGUMENTS);
    if (backend->model.len)
        add_option(arena, arguments, "--model", backend->model);
    if (claude) {
        add_option(arena, arguments, "--tools", STR(""));
        add_option(arena, arguments, "--json-schema", json_source(answer_schema));
        add_option(arena, arguments, "--system-prompt", STR("You review AI agents' sessions."));
        return true;
    }
    disable_codex_tools(arena, request);
    Str schema = path_join(arena, request->folder, STR("schema.json"));
    add_option(arena, arguments, "--output-schema", schema);
    str_list_add(arena, arguments, STR("-"));
    request->input = without_dollars(arena, request->input);
    return hide_codex_instructions(arena, request, error) &&
           file_create(schema.ptr, json_source(answer_schema), 0600, SYNC_NONE, error);
}

static bool failed_saying(Arena *arena, const char *what, Str message, BackendReply *reply,
                          Error *error)
{
    if (says_too_long(message))
        reply->failure = FAILURE_TOO_LONG;
    Str shown = text_line(arena, str_take(message, 4 * MESSAGE_SHOWN), MESSAGE_SHOWN);
    return fail(error, "%s%s%s", what, shown.len ? ": " : "", shown.ptr);
}

static bool check_status(Arena *arena, const ProcessResult *result, BackendReply *reply,
                         Error *error)
{
    if (result->status == 0)
        return true;
    Str errors = str_trim(result->errors);
    size_t last_line = str_find_last_char(errors, '\n');
    Str what = arena_format(arena, "the command exited with status %d", result->status);
    if (result->status == STATUS_CANNOT_RUN || result->status == STATUS_NOT_FOUND)
        reply->failure = FAILURE_OF_ALL;
    return failed_saying(arena, what.ptr,
                         last_line == STR_NOT_FOUND ? errors : str_skip(errors, last_line + 1),
                         reply, error);
}

static int64_t microusd(Arena *arena, Json dollars)
{
    double amount = strtod(arena_cstr(arena, json_source(dollars)), NULL);
    return amount > 0 && amount < 1e6 ? (int64_t)(amount * 1e6) : 0;
}

static bool read_claude(Arena *arena, const ProcessResult *result, BackendReply *reply,
                        Error *error)
{
    Json outcome = {0};
    if (!json_parse(result->output, &outcome, NULL))
        return check_status(arena, result, reply, error) &&
               failed_saying(arena, "claude printed no result", result->output, reply, error);
    /* With its `verbose` setting it prints every event, the result last. */
    if (json_kind(outcome) == JSON_ARRAY)
        for (JsonCursor at = json_each(outcome); json_next(&at);)
            outcome = at.value;
    Json usage = json_get(outcome, "usage"), answer = json_get(outcome, "structured_output");
    Str inputs = STR("input_tokens cache_creation_input_tokens cache_read_input_tokens");
    for (Str name; str_next(&inputs, ' ', &name);)
        reply->usage.input_tokens += (int32_t)json_int(json_get_str(usage, name), 0);
    reply->usage.output_tokens = json_int(json_get(usage, "output_tokens"), 0);
    reply->usage.cost_microusd = microusd(arena, json_get(outcome, "total_cost_usd"));
    JsonCursor models = json_each(json_get(outcome, "modelUsage"));
    if (json_next(&models))
        reply->model = json_string(arena, models.key);
    reply->text = json_source(answer);
    if (json_is_true(json_get(outcome, "is_error")) || json_kind(answer) != JSON_OBJECT)
        return failed_saying(arena, "claude gave no structured answer",
                             json_get_string(arena, outcome, "result"), reply, error);
    return check_status(arena, result, reply, error);
}

static bool read_codex(Arena *arena, const ProcessResult *result, BackendReply *reply, Error *error)
{
    bool completed = false;
    Json event;
    for (Str rest = result->output, line; str_next(&rest, '\n', &line);) {
        if (!json_parse(line, &event, NULL))
            continue;
        Json type = json_get(event, "type"), item = json_get(event, "item");
        Str item_type = json_raw_string(json_get(item, "type"));
        if (str_in(item_type, "command_execution file_change mcp_tool_call web_search"))
            return fail(error, "the reviewer used a tool (%.*s)", STR_ARG(item_type));
        if (json_is(type, "turn.failed"))
            return failed_saying(arena, "codex failed",
                                 json_string(arena, json_at(event, "error.message")), reply, error);
        if (str_is(item_type, "agent_message"))
            reply->text = json_get_string(arena, item, "text");
        if (json_is(type, "turn.completed")) {
            completed = true;
            reply->usage.input_tokens = json_int(json_at(event, "usage.input_tokens"), 0);
            reply->usage.output_tokens = json_int(json_at(event, "usage.output_tokens"), 0);
        }
    }
    return check_status(arena, result, reply, error) &&
           (completed || fail(error, "codex did not finish its turn"));
}

static bool run_in_folder(Arena *arena, const Backend *backend, ProcessRequest *request,
                          BackendReply *reply, Error *error)
{
    ProcessResult result;
    if (!choose_arguments(arena, backend, request, error))
        return false;
    if (!process_run(arena, request, &result, error)) {
        if (error->code != ETIMEDOUT && error->code != EFBIG)
            reply->failure = FAILURE_OF_ALL;
        return false;
    }
    if (backend->kind == BACKEND_CLAUDE)
        return read_claude(arena, &result, reply, error);
    if (backend->kind == BACKEND_CODEX)
        return read_codex(arena, &result, reply, error);
    reply->text = result.output;
    return check_status(arena, &result, reply, error);
}

bool command_ask(Arena *arena, const Backend *backend, const ReviewPrompt *prompt, Str ticket,
                 BackendReply *reply, Error *error)
{
    Str folder;
    if (!temporary_folder_named(arena, ticket, &folder, error))
        return false;
    ProcessRequest request = {.folder = folder,
                              .input = prompt_joined(arena, prompt),
                              .timeout_ms = backend->timeout_ms,
                              .output_limit = OUTPUT_LIMIT};
    /* The others would make the reviewer take itself for part of the session that just ended. */
    process_add_words(arena, &request.environment,
                      CLAUDE_SWITCHES " CLAUDECODE CLAUDE_CODE_SESSION_ID "
                                      "CLAUDE_PROJECT_DIR CODEX_SESSION_ID CODEX_THREAD_ID");
    str_list_add(arena, &request.environment, arena_format(arena, "PWD=%s", folder.ptr));
    str_list_add(arena, &request.environment,
                 arena_format(arena, TICKET_VARIABLE "=%.*s", STR_ARG(ticket)));
    bool answered = run_in_folder(arena, backend, &request, reply, error);
    folder_remove(folder.ptr, NULL);
    return answered;
}
