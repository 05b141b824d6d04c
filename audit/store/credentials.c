#include "audit/store/credentials.h"

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/process.h"

enum { TEXT_LIMIT = 1 << 20, PROCESS_TIMEOUT_MS = 60000, REUSE_MINUTES = 5 };

static struct {
    Arena memory;
    Json settings;
    HttpSigning signing; /* kept, so that a command is not run for every object */
    int64_t expires_ms;
} policy;

void s3_use_settings(Json settings)
{
    if (str_eq(json_source(settings), json_source(policy.settings)))
        return;
    Str copy = arena_copy(&policy.memory, json_source(settings));
    policy.settings = (Json){copy.ptr, copy.len};
    policy.expires_ms = 0;
}

static bool parse_json(Arena *arena, Str text, HttpSigning *signing, int64_t *expires_ms,
                       Error *error)
{
    Json answer;
    if (!json_parse(text, &answer, NULL))
        return fail(error, "it is not valid JSON");
    if (json_int(json_get(answer, "Version"), 0) != 1)
        return fail(error, "its Version is not 1");
    signing->key_id = arena_copy(arena, json_get_string(arena, answer, "AccessKeyId"));
    signing->secret = arena_copy(arena, json_get_string(arena, answer, "SecretAccessKey"));
    signing->session_token = arena_copy(arena, json_get_string(arena, answer, "SessionToken"));
    Str expiry = json_get_string(arena, answer, "Expiration");
    if (expiry.len && !timestamp_parse(expiry, expires_ms))
        return fail(error, "its Expiration is not a time such as 2027-01-31T12:00:00Z");
    return (signing->key_id.len && signing->secret.len) ||
           fail(error, "it lacks AccessKeyId or SecretAccessKey");
}

/* No key holds a quote, and some of AWS's own tools allow them around one. */
static Str unquoted(Str value)
{
    bool is_quoted = value.len > 1 && STR_STARTS_ANY(value, "\"", "'") &&
                     value.ptr[0] == value.ptr[value.len - 1];
    return is_quoted ? str_skip(str_take(value, value.len - 1), 1) : value;
}

static bool parse_profile(Arena *arena, Str text, HttpSigning *signing, Error *error)
{
    bool wanted = true;
    for (Str line, name; str_next(&text, '\n', &line);) {
        line = str_trim(line);
        if (str_starts(line, STR("[")))
            wanted = str_eq_nocase(line, STR("[default]"));
        if (!wanted || !str_next(&line, '=', &name))
            continue;
        name = str_trim(name);
        Str value = arena_copy(arena, unquoted(str_trim(line)));
        if (str_eq_nocase(name, STR("aws_access_key_id")))
            signing->key_id = value;
        else if (str_eq_nocase(name, STR("aws_secret_access_key")))
            signing->secret = value;
        else if (str_eq_nocase(name, STR("aws_session_token")))
            signing->session_token = value;
    }
    return (signing->key_id.len && signing->secret.len) ||
           fail(error, "it is neither JSON with an AccessKeyId, nor a [default] profile with "
                       "aws_access_key_id and aws_secret_access_key");
}

bool credentials_parse(Arena *arena, Str text, HttpSigning *signing, int64_t *expires_ms,
                       Error *error)
{
    *signing = (HttpSigning){0};
    text = str_trim(str_without_bom(text));
    return str_starts(text, STR("{")) ? parse_json(arena, text, signing, expires_ms, error)
                                      : parse_profile(arena, text, signing, error);
}

static bool run_process(Arena *arena, Str command, Str *output, Error *error)
{
    ProcessRequest request = {
        .folder = STR("/"), .timeout_ms = PROCESS_TIMEOUT_MS, .output_limit = TEXT_LIMIT};
    process_add_words(arena, &request.arguments, "/bin/sh -c");
    str_list_add(arena, &request.arguments, arena_copy(arena, command));
    ProcessResult result;
    if (!process_run(arena, &request, &result, error))
        return false;
    *output = result.output;
    return result.status == 0 || fail(error, "it exited with status %d: %.*s", result.status,
                                      STR_ARG(str_take(str_trim(result.errors), 300)));
}

static bool read_file(Arena *arena, Str path, Str *text, Error *error)
{
    str_eat(&path, STR("~/"));
    return file_read(arena, path_resolve(arena, place_user_home(arena), path).ptr, TEXT_LIMIT, text,
                     error);
}

static bool refresh(Arena *arena, Str command, Str file, Error *error)
{
    int64_t now_ms = clock_now_ms(), expires_ms = now_ms + REUSE_MINUTES * MINUTE_MS;
    if (policy.expires_ms > now_ms + MINUTE_MS)
        return true;
    Str text;
    bool loaded = (command.len ? run_process(arena, command, &text, error)
                               : read_file(arena, file, &text, error)) &&
                  credentials_parse(&policy.memory, text, &policy.signing, &expires_ms, error) &&
                  (expires_ms > now_ms ||
                   fail(error, "they expired at %s", timestamp_format(expires_ms).text));
    policy.expires_ms = loaded ? expires_ms : 0;
    return loaded || fail_within(error, "no credentials from audit.s3.%s",
                                 command.len ? "credential_process" : "credentials_file");
}

static Str first_of(Str first, Str second)
{
    return first.len ? first : second;
}

bool s3_access(Arena *arena, bool to_write, S3Access *access, Error *error)
{
    Str key_id = environment("AWS_ACCESS_KEY_ID");
    Str command = json_get_string(arena, policy.settings, "credential_process");
    Str file = json_get_string(arena, policy.settings, "credentials_file");
    Str region = json_get_string(arena, policy.settings, "region");
    *access = (S3Access){.endpoint = json_get_string(arena, policy.settings, "endpoint"),
                         .signing = {.key_id = key_id,
                                     .secret = environment("AWS_SECRET_ACCESS_KEY"),
                                     .session_token = environment("AWS_SESSION_TOKEN")},
                         .from_policy = json_exists(policy.settings) && (to_write || !key_id.len)};
    if (!access->from_policy) {
        Str endpoint =
            first_of(environment("AWS_ENDPOINT_URL_S3"), environment("AWS_ENDPOINT_URL"));
        access->endpoint = first_of(endpoint, access->endpoint);
        region = first_of(first_of(environment("AWS_REGION"), environment("AWS_DEFAULT_REGION")),
                          region);
    } else if (command.len || file.len) {
        if (!refresh(arena, command, file, error))
            return false;
        access->signing = policy.signing;
    }
    access->signing.region = arena_copy(arena, first_of(region, STR("us-east-1")));
    access->signing.service = STR("s3");
    return (access->signing.key_id.len && access->signing.secret.len) ||
           fail(error,
                "it needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the environment, or "
                "audit.s3.credential_process in the policy");
}
