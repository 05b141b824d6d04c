#include "judge/backend.h"

#include "base/system/clock.h"
#include "base/system/places.h"

enum { LARGE_CONTEXT = 128000, UNKNOWN_CONTEXT = 32000, MOST_ANSWER_TOKENS = 16000 };

Str backend_name(BackendKind kind)
{
    Str rest = STR(BACKEND_NAMES), name = STR("none");
    for (BackendKind at = BACKEND_NONE; at < kind; at++)
        str_next(&rest, ' ', &name);
    return name;
}

BackendKind backend_kind(Str name)
{
    for (BackendKind kind = BACKEND_ANTHROPIC; kind <= BACKEND_COMMAND; kind++)
        if (str_eq(name, backend_name(kind)))
            return kind;
    return BACKEND_NONE;
}

bool backend_is_api(const Backend *backend)
{
    return backend->kind == BACKEND_ANTHROPIC || backend->kind == BACKEND_OPENAI;
}

/* Run as typed, these two would have their tools, so they stand for the presets. */
static BackendKind kind_of_command(Str command)
{
    return str_is(command, "claude -p")    ? BACKEND_CLAUDE
           : str_is(command, "codex exec") ? BACKEND_CODEX
                                           : BACKEND_COMMAND;
}

bool backend_complete(Arena *arena, Backend *backend, Error *error)
{
    if (backend->kind == BACKEND_COMMAND && !str_trim(backend->command).len)
        return fail(error, "the command back end needs a command: give --command CMD");
    if (backend->kind == BACKEND_COMMAND)
        backend->kind = kind_of_command(str_trim(backend->command));
    if (backend->kind != BACKEND_COMMAND)
        backend->command = STR("");
    if (backend_is_api(backend) && !api_complete(arena, backend, error))
        return false;

    bool unknown_model = backend->kind == BACKEND_COMMAND || backend->kind == BACKEND_NONE;
    if (!backend->context_tokens)
        backend->context_tokens = unknown_model ? UNKNOWN_CONTEXT : LARGE_CONTEXT;
    int64_t quarter = backend->context_tokens / 4;
    if (!backend->answer_tokens)
        backend->answer_tokens = quarter < MOST_ANSWER_TOKENS ? quarter : MOST_ANSWER_TOKENS;
    if (!backend->timeout_ms)
        backend->timeout_ms = 5 * MINUTE_MS;
    return true;
}

bool backend_is_ready(const Backend *backend, Error *error)
{
    if (backend->kind == BACKEND_NONE)
        return fail(error, "no reviewer is chosen: give --backend claude or codex to use that "
                           "program's login, --backend anthropic or openai with --model for an "
                           "API, or --command CMD; the policy's review.backend sets a default");
    if (backend->needs_key && !str_trim(environment(backend->key_variable.ptr)).len)
        return fail(error, "set %s, or use --backend %s, which needs no key",
                    backend->key_variable.ptr,
                    backend->kind == BACKEND_ANTHROPIC ? "claude" : "codex");
    return true;
}

DigestHex backend_identity(const Backend *backend)
{
    Str parts[] = {backend_name(backend->kind), STR("\n"), backend->model, STR("\n"),
                   backend->command};
    return digest_hex(sha256_parts(parts, COUNT_OF(parts)));
}

bool says_too_long(Str message)
{
    Str signs = STR("exceed_context_size|context_length_exceeded|maximum context length|"
                    "rompt is too long|context window|Request too large");
    for (Str sign; str_next(&signs, '|', &sign);)
        if (str_contains(message, sign))
            return true;
    return false;
}

bool backend_ask(Arena *arena, const Backend *backend, const ReviewPrompt *prompt, Str ticket,
                 BackendReply *reply, Error *error)
{
    *reply = (BackendReply){0};
    return backend_is_api(backend) ? api_ask(arena, backend, prompt, reply, error)
                                   : command_ask(arena, backend, prompt, ticket, reply, error);
}
