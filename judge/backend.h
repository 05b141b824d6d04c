/* The model that reviews, behind an API or a command.
 *
 * HTTP 200 or exit status 0 is not yet an answer: backend_ask() succeeds only if the model also
 * came to a normal stop. Any number of threads may ask at once. */
#ifndef JUDGE_BACKEND_H
#define JUDGE_BACKEND_H

#include "judge/prompt.h"

/* In the order of BACKEND_NAMES, after the first. */
typedef enum {
    BACKEND_NONE,
    BACKEND_ANTHROPIC,
    BACKEND_OPENAI,
    BACKEND_CLAUDE,
    BACKEND_CODEX,
    BACKEND_COMMAND
} BackendKind;
#define BACKEND_NAMES "anthropic openai claude codex command"

/* backend_complete() fills in whatever is left empty or 0. */
typedef struct {
    BackendKind kind;
    Str model, url, command;
    Str key_variable; /* the environment variable that holds the API key */
    bool needs_key;   /* without it the session would be sent only to be refused */
    Str limit_field;  /* what an OpenAI-compatible server calls the limit on the answer */
    int64_t context_tokens, answer_tokens;
    int64_t timeout_ms;
} Backend;

typedef struct {
    int64_t input_tokens, output_tokens;
    int64_t cost_microusd; /* where the back end says */
} ReviewUsage;

typedef enum {
    FAILURE_OF_THIS,  /* another prompt may fare better */
    FAILURE_TOO_LONG, /* a shorter one may */
    FAILURE_OF_ALL    /* none will: a wrong key, a missing program */
} Failure;

typedef struct {
    Str text;
    Str model; /* as the back end names it; may be empty */
    ReviewUsage usage;
    Failure failure;
} BackendReply;

BackendKind backend_kind(Str name);
Str backend_name(BackendKind kind);

/* Applies the defaults and refuses settings that cannot work. Contacts nothing. */
bool backend_complete(Arena *arena, Backend *backend, Error *error);
/* Whether it has what only sending needs: a back end at all, and its key. */
bool backend_is_ready(const Backend *backend, Error *error);
/* Equal for two runs that would ask the same model. */
DigestHex backend_identity(const Backend *backend);

/* A command runs in a new, empty folder that is named after `ticket`: see judge/own_session.h. */
bool backend_ask(Arena *arena, const Backend *backend, const ReviewPrompt *prompt, Str ticket,
                 BackendReply *reply, Error *error);

/* The two halves of the above. */
bool backend_is_api(const Backend *backend);
bool api_complete(Arena *arena, Backend *backend, Error *error);
Str api_request_body(Arena *arena, const Backend *backend, const ReviewPrompt *prompt);
bool api_ask(Arena *arena, const Backend *backend, const ReviewPrompt *prompt, BackendReply *reply,
             Error *error);
bool command_ask(Arena *arena, const Backend *backend, const ReviewPrompt *prompt, Str ticket,
                 BackendReply *reply, Error *error);
/* Whether an error's text says that the prompt did not fit. */
bool says_too_long(Str message);

#endif
