/* Anthropic's Messages API, and OpenAI's chat completions as many servers offer them. */
#include <errno.h>
#include <inttypes.h>

#include "base/net/http.h"
#include "base/system/clock.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "judge/backend.h"

#define ANTHROPIC_URL "https://api.anthropic.com"
#define OPENAI_URL "https://api.openai.com"

enum { TRIES = 4, RESPONSE_LIMIT = 4 << 20, MESSAGE_SHOWN = 200, SHORTEST_SECRET = 8 };
enum { MOST_CHARACTERS_A_TOKEN = 6, SMALLEST_CONTEXT = 2048 };

static Str first_given(Str a, Str b)
{
    return a.len ? a : b;
}

/* Takes a server's address, with or without its "/v1", or the whole endpoint. */
static Str endpoint_of(Arena *arena, Str url, Str route)
{
    Str query = str_skip(url, str_find_char(url, '?'));
    url = str_take(url, url.len - query.len);
    while (str_ends(url, STR("/")))
        url.len--;
    bool has_path = str_has_char(str_skip(url, sizeof "https://"), '/');
    bool versioned = str_ends(url, STR("/v1")) || (has_path && !str_is(route, "/messages"));
    bool whole = str_ends(url, route);
    return arena_format(arena, "%.*s%s%s%.*s", STR_ARG(url), whole || versioned ? "" : "/v1",
                        whole ? "" : route.ptr, STR_ARG(query));
}

bool api_complete(Arena *arena, Backend *backend, Error *error)
{
    bool anthropic = backend->kind == BACKEND_ANTHROPIC;
    if (!backend->model.len)
        return fail(error, "the %.*s back end needs --model NAME, or review.model in the policy",
                    STR_ARG(backend_name(backend->kind)));
    Str url = first_given(environment(anthropic ? "ANTHROPIC_BASE_URL" : "OPENAI_BASE_URL"),
                          anthropic ? STR(ANTHROPIC_URL) : STR(OPENAI_URL));
    backend->url = endpoint_of(arena, first_given(backend->url, url),
                               anthropic ? STR("/messages") : STR("/chat/completions"));
    Str variable = anthropic ? STR("ANTHROPIC_API_KEY") : STR("OPENAI_API_KEY");
    bool at_openai = str_starts(backend->url, STR(OPENAI_URL "/"));
    backend->needs_key = anthropic || at_openai;
    backend->key_variable = arena_copy(arena, first_given(backend->key_variable, variable));
    if (anthropic || !backend->limit_field.len)
        backend->limit_field = at_openai ? STR("max_completion_tokens") : STR("max_tokens");
    if (!anthropic && !at_openai && !backend->context_tokens)
        return fail(error, "give the server's context size as --context TOKENS or review.context: "
                           "some servers cut a longer prompt without a word");
    return true;
}

static void put_message(Buf *out, const char *role, Str content)
{
    json_open_object(out, NULL);
    json_put_text(out, "role", role);
    json_put_str(out, "content", content);
    json_close_object(out);
}

static void put_anthropic_format(Buf *out)
{
    json_open_object(out, "output_config");
    json_open_object(out, "format");
    json_put_text(out, "type", "json_schema");
    json_put_raw(out, "schema", answer_schema);
    json_close_object(out);
    json_close_object(out);
}

static void put_openai_format(Buf *out)
{
    json_open_object(out, "response_format");
    json_put_text(out, "type", "json_schema");
    json_open_object(out, "json_schema");
    json_put_text(out, "name", "review");
    json_put_bool(out, "strict", true);
    json_put_raw(out, "schema", answer_schema);
    json_close_object(out);
    json_close_object(out);
}

/* No temperature, which newer models refuse, and no tools. */
Str api_request_body(Arena *arena, const Backend *backend, const ReviewPrompt *prompt)
{
    bool anthropic = backend->kind == BACKEND_ANTHROPIC;
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "model", backend->model);
    json_put_int(&out, arena_cstr(arena, backend->limit_field), backend->answer_tokens);
    if (anthropic)
        json_put_str(&out, "system", prompt->instructions);
    json_open_array(&out, "messages");
    if (!anthropic)
        put_message(&out, "system", prompt->instructions);
    put_message(&out, "user", prompt->records);
    json_close_array(&out);
    (anthropic ? put_anthropic_format : put_openai_format)(&out);
    json_close_object(&out);
    return buf_str(&out);
}

static bool stopped_early(Arena *arena, Str reason, BackendReply *reply, Error *error)
{
    if (str_in(reason, "refusal content_filter"))
        return fail(error, "the model refused");
    if (str_in(reason, "max_tokens length"))
        return fail(error, "the answer was cut short; raise --answer-tokens");
    if (str_is(reason, "model_context_window_exceeded"))
        reply->failure = FAILURE_TOO_LONG;
    return fail(error, "the model did not finish (%s)",
                reason.len ? text_line(arena, reason, 60).ptr : "no reason given");
}

static bool read_anthropic(Arena *arena, Json body, BackendReply *reply, Error *error)
{
    reply->usage.input_tokens = json_int(json_at(body, "usage.input_tokens"), 0);
    reply->usage.output_tokens = json_int(json_at(body, "usage.output_tokens"), 0);
    Buf text = buf_new(arena);
    for (JsonCursor at = json_each(json_get(body, "content")); json_next(&at);)
        if (json_is(json_get(at.value, "type"), "text"))
            buf_add(&text, json_get_string(arena, at.value, "text"));
    reply->text = buf_str(&text);
    Str reason = json_get_string(arena, body, "stop_reason");
    return str_is(reason, "end_turn") || stopped_early(arena, reason, reply, error);
}

static bool is_usual_context(int64_t tokens)
{
    return tokens >= SMALLEST_CONTEXT && (tokens & (tokens - 1)) == 0;
}

/* A run of one character may be a single token, so it counts once. */
static int64_t fewest_tokens(Str text)
{
    int64_t characters = 0;
    for (size_t i = 1; i < text.len; i++)
        characters += text.ptr[i] != text.ptr[i - 1] && (text.ptr[i] & 0xC0) != 0x80;
    return characters / MOST_CHARACTERS_A_TOKEN;
}

/* Ollama drops what does not fit and answers as usual; only its count gives it away. It keeps half
 * of its context and two tokens, and older versions keep all of it. Dense text, such as numbers,
 * can be cut so and still leave a likely count, so those very sizes are suspect too. */
static bool was_cut(const Backend *backend, const ReviewPrompt *prompt, int64_t counted)
{
    int64_t bytes = (int64_t)(prompt->instructions.len + prompt->records.len), half = counted - 2;
    bool is_half = is_usual_context(2 * half) || half == backend->context_tokens / 2;
    return counted < fewest_tokens(prompt->instructions) + fewest_tokens(prompt->records) ||
           (is_half && bytes > 2 * half) ||
           (is_usual_context(counted) && counted < prompt_tokens(prompt));
}

static bool read_openai(Arena *arena, const Backend *backend, Json body, const ReviewPrompt *prompt,
                        BackendReply *reply, Error *error)
{
    int64_t counted = json_int(json_at(body, "usage.prompt_tokens"), 0);
    reply->usage.input_tokens = counted;
    reply->usage.output_tokens = json_int(json_at(body, "usage.completion_tokens"), 0);
    Json choice = json_at(body, "choices.0");
    reply->text = json_string(arena, json_at(choice, "message.content"));
    Str reason = json_raw_string(json_at(choice, "message.refusal")).len
                     ? STR("refusal")
                     : json_get_string(arena, choice, "finish_reason");
    if (!str_is(reason, "stop"))
        return stopped_early(arena, reason, reply, error);
    if (counted > 0 && counted < INT32_MAX && was_cut(backend, prompt, counted))
        return fail(error,
                    "the server read %" PRId64 " tokens of about %" PRId64
                    ", so it cut the prompt; set --context to its real size",
                    counted, prompt_tokens(prompt));
    return true;
}

/* OpenAI sends a 429 for one request that is over a whole minute's allowance. */
static bool is_too_long(int status, Str body)
{
    return status == 413 || ((status == 400 || status == 429) && says_too_long(body));
}

static bool is_temporary(const HttpResponse *response)
{
    Str advice = http_header(response, "x-should-retry");
    int status = response->status;
    if (is_too_long(status, response->body))
        return false;
    if (http_succeeded(response) || advice.len)
        return !http_succeeded(response) && str_is(advice, "true");
    return status == 408 || status == 409 || status == 429 || status >= 500;
}

static bool refused_request(Arena *arena, Str url, int status, Str body, BackendReply *reply,
                            Error *error)
{
    if (is_too_long(status, body))
        reply->failure = FAILURE_TOO_LONG;
    else if (status < 400 || (status >= 401 && status <= 404) || status == 429)
        reply->failure = FAILURE_OF_ALL;
    Json parsed = {0};
    json_parse(body, &parsed, NULL);
    Str message = first_given(json_string(arena, json_at(parsed, "error.message")), body);
    return fail(error, "HTTP %d: %s (%s)", status,
                text_line(arena, str_take(message, 4 * MESSAGE_SHOWN), MESSAGE_SHOWN).ptr,
                http_url_shown(arena, url).ptr);
}

/* Servers repeat a key that they refuse. */
static Str without_key(Arena *arena, Str text, Str key)
{
    Buf out = buf_new(arena);
    for (size_t at; key.len >= SHORTEST_SECRET && (at = str_find(text, key)) != STR_NOT_FOUND;) {
        buf_add(&out, str_take(text, at));
        buf_add(&out, STR("[key]"));
        text = str_skip(text, at + key.len);
    }
    buf_add(&out, text);
    return buf_str(&out);
}

static HttpHeaders headers_for(Arena *arena, const Backend *backend, Str key)
{
    HttpHeaders headers = {0};
    http_add_header(arena, &headers, "content-type", STR("application/json"));
    if (backend->kind == BACKEND_ANTHROPIC) {
        http_add_header(arena, &headers, "anthropic-version", STR("2023-06-01"));
        http_add_header(arena, &headers, "x-api-key", key);
    } else if (key.len) {
        http_add_header(arena, &headers, "authorization",
                        arena_format(arena, "Bearer %.*s", STR_ARG(key)));
    }
    return headers;
}

bool api_ask(Arena *arena, const Backend *backend, const ReviewPrompt *prompt, BackendReply *reply,
             Error *error)
{
    /* A request that timed out may have been paid for, so it is not sent again. */
    static const HttpRetry retry = {.tries = TRIES,
                                    .first_wait_ms = SECOND_MS / 2,
                                    .longest_wait_ms = MINUTE_MS,
                                    .is_temporary = is_temporary};
    Str key = str_trim(environment(backend->key_variable.ptr));
    HttpRequest request = {.method = "POST",
                           .url = backend->url,
                           .headers = headers_for(arena, backend, key),
                           .body = api_request_body(arena, backend, prompt),
                           .timeout_ms = backend->timeout_ms,
                           .body_limit = RESPONSE_LIMIT};
    HttpResponse response;
    HttpClient *client = http_open();
    bool answered = http_send_retrying(client, arena, &request, &retry, &response, error);
    http_close(client);
    if (!answered) {
        if (error->code != ETIMEDOUT && error->code != EFBIG)
            reply->failure = FAILURE_OF_ALL;
        return false;
    }
    Str text = without_key(arena, response.body, key);
    Json body;
    if (!http_succeeded(&response))
        return refused_request(arena, backend->url, response.status, text, reply, error);
    if (!json_parse(text, &body, error))
        return fail_within(error, "the server's reply is not JSON");
    /* A gateway may have sent its 200 before the model failed. */
    Str complaint = json_string(arena, json_at(body, "error.message"));
    if (complaint.len)
        return fail(error, "the server says: %s", text_line(arena, complaint, MESSAGE_SHOWN).ptr);
    reply->model = json_get_string(arena, body, "model");
    return backend->kind == BACKEND_ANTHROPIC
               ? read_anthropic(arena, body, reply, error)
               : read_openai(arena, backend, body, prompt, reply, error);
}
