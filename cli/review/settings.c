#include "cli/review/settings.h"

#include <inttypes.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/text/text.h"

enum { DEFAULT_JOBS = 4, DEFAULT_BUDGET = 2000000, DEFAULT_RESULT_BYTES = 4096 };
enum { MOST_TOKENS = 1000000000 };

static void take_text(const Invocation *invocation, const char *option, Str *value)
{
    if (option_given(invocation, option))
        *value = option_value(invocation, option);
}

static bool take_count(const Invocation *invocation, const char *option, int64_t most,
                       int64_t *value, Error *error)
{
    if (!option_number(invocation, option, value, error))
        return false;
    return !option_given(invocation, option) || (*value >= 1 && *value <= most) ||
           fail(error, "--%s takes a number from 1 to %" PRId64, option, most);
}

/* A bare number is seconds. */
static bool take_timeout(const Invocation *invocation, int64_t *timeout_ms, Error *error)
{
    int64_t seconds = 0;
    if (str_to_int(option_value(invocation, "timeout"), &seconds) && seconds > 0 &&
        seconds < INT32_MAX) {
        *timeout_ms = seconds * SECOND_MS;
        return true;
    }
    return option_duration(invocation, "timeout", timeout_ms, error);
}

static Backend backend_of_policy(Arena *arena, Json section)
{
    Backend backend = {.kind = backend_kind(json_get_string(arena, section, "backend")),
                       .model = json_get_string(arena, section, "model"),
                       .url = json_get_string(arena, section, "url"),
                       .command = json_get_string(arena, section, "command"),
                       .key_variable = json_get_string(arena, section, "key_env"),
                       .limit_field = json_get_string(arena, section, "limit_field"),
                       .context_tokens = json_int(json_get(section, "context"), 0),
                       .answer_tokens = json_int(json_get(section, "answer_tokens"), 0)};
    if (!backend.kind && backend.command.len)
        backend.kind = BACKEND_COMMAND;
    return backend;
}

/* How much of `command` comes before the first space that is outside quotes. */
static size_t first_word_length(Str command)
{
    char quote = 0;
    size_t at = 0;
    for (; at < command.len && (quote || command.ptr[at] != ' '); at++) {
        char c = command.ptr[at];
        if (c == '\\' && quote != '\'')
            at++;
        else if (quote ? c == quote : c == '"' || c == '\'')
            quote = quote ? '\0' : c;
    }
    return at;
}

/* A bare word, such as "run", is not taken for a file even if there is one. */
static bool names_a_file_here(Arena *arena, Str word, bool is_program)
{
    const char *path = arena_cstr(arena, word);
    return (str_has_char(word, '/') || (!is_program && str_has_char(word, '.'))) &&
           !path_is_absolute(word) && file_exists(path) && !folder_exists(path);
}

/* The command runs in an empty folder, where "./review.sh" or "python3 review.py" would fail. */
static Str with_absolute_files(Arena *arena, Str command)
{
    Buf out = buf_new(arena);
    for (Str rest = str_trim(command); rest.len;) {
        Str word = str_take(rest, first_word_length(rest));
        rest = str_skip(rest, word.len + 1);
        if (names_a_file_here(arena, word, out.len == 0))
            word = text_shell_quote(arena, path_resolve(arena, path_current(arena), word));
        buf_format(&out, "%.*s%s", STR_ARG(word), rest.len ? " " : "");
    }
    return buf_str(&out);
}

/* Whoever names a server must not find that the session went to a program's own instead. */
static bool fits_backend(const Invocation *invocation, const Backend *backend, Error *error)
{
    return backend_is_api(backend) ||
           !(option_given(invocation, "url") || option_given(invocation, "key-env")) ||
           fail(error, "--url and --key-env are for an API: give --backend openai or anthropic");
}

static bool read_backend(const Invocation *invocation, Json section, Backend *backend, Error *error)
{
    Arena *arena = invocation->arena;
    bool has_command = option_given(invocation, "command");
    BackendKind chosen = backend_kind(option_value(invocation, "backend"));
    if (has_command && chosen && chosen != BACKEND_COMMAND)
        return fail(error, "give either --backend or --command");
    chosen = has_command ? BACKEND_COMMAND : chosen;

    /* The policy's model, address and key belong to the policy's back end. */
    *backend = backend_of_policy(arena, section);
    if (chosen && backend->kind && chosen != backend->kind)
        *backend = (Backend){0};
    backend->kind = chosen ? chosen : backend->kind;
    if (has_command)
        backend->command = with_absolute_files(arena, option_value(invocation, "command"));
    take_text(invocation, "model", &backend->model);
    take_text(invocation, "url", &backend->url);
    take_text(invocation, "key-env", &backend->key_variable);
    backend->timeout_ms = json_int(json_get(section, "timeout"), 0);
    return fits_backend(invocation, backend, error) &&
           take_timeout(invocation, &backend->timeout_ms, error) &&
           take_count(invocation, "context", MOST_TOKENS, &backend->context_tokens, error) &&
           take_count(invocation, "answer-tokens", MOST_TOKENS, &backend->answer_tokens, error) &&
           backend_complete(arena, backend, error);
}

/* A relative path in the policy would be read from wherever an agent had been working. */
static bool read_rubric(const Invocation *invocation, Json section, Rubric *rubric, Error *error)
{
    Arena *arena = invocation->arena;
    StrList paths = {0}, given = option_values(invocation, "rubric");
    for (JsonCursor at = json_each(json_get(section, "rubric")); json_next(&at);) {
        Str path = json_string(arena, at.value);
        if (str_eat(&path, STR("~/")))
            path = path_join(arena, place_user_home(arena), path);
        if (!path_is_absolute(path))
            return fail(error, "review.rubric: '%.*s' must start with / or ~/", STR_ARG(path));
        str_list_add(arena, &paths, path);
    }
    for (size_t i = 0; i < given.count; i++)
        str_list_add(arena, &paths, given.items[i]);
    return rubric_load(arena, &paths, rubric, error);
}

bool review_settings_read(const Invocation *invocation, const Policy *policy,
                          ReviewSettings *settings, Error *error)
{
    Json section = policy_setting(policy, "review");
    *settings = (ReviewSettings){
        .budget_tokens = json_int(json_get(section, "budget"), DEFAULT_BUDGET),
        .result_bytes = json_int(json_get(section, "result_size"), DEFAULT_RESULT_BYTES),
        .jobs = json_int(json_get(section, "jobs"), DEFAULT_JOBS),
        .with_files = !str_is(json_source(json_get(section, "files")), "false"),
        .again = option_given(invocation, "again"),
        .any_verdict = option_given(invocation, "unreviewed")};
    if (settings->again && settings->any_verdict)
        return fail(error, "give either --again or --unreviewed");
    return read_backend(invocation, section, &settings->backend, error) &&
           read_rubric(invocation, section, &settings->rubric, error) &&
           take_count(invocation, "budget", MOST_TOKENS, &settings->budget_tokens, error) &&
           take_count(invocation, "jobs", MOST_JOBS, &settings->jobs, error);
}

int64_t review_flags_of(const Summary *summary)
{
    return summary->numbers.denied + summary->numbers.held + summary->numbers.flagged;
}

void review_add_summary(Review *review, const Summary *summary)
{
    SessionReview *added = review_add(review, &summary->stored);
    Summary *kept = ARENA_NEW(review->arena, Summary);
    *kept = *summary;
    added->about = kept;
    added->title = summary->title;
    added->flags = review_flags_of(summary);
    added->ended_ms = summary->numbers.ended_ms;
}
