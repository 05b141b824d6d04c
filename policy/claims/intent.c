#include "policy/claims/intent.h"

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "policy/load/compile.h"

Str intent_path(Arena *arena, const Policy *policy, Str session, Str project)
{
    DigestHex name = sha256_hex(session.len ? session : path_real(arena, project));
    return arena_format(arena, "%s/intents/%s-%.32s.json", policy_state_folder(policy).ptr,
                        session.len ? "session" : "project", name.text);
}

static bool read_stored(Arena *arena, Str path, const char *origin, Intent *intent)
{
    if (!file_exists(path.ptr))
        return false;
    Str text = STR("");
    *intent = (Intent){.origin = origin};
    if (!file_read(arena, path.ptr, POLICY_FILE_LIMIT, &text, NULL) ||
        !json_parse_unambiguous(text, &intent->terms, NULL))
        intent->terms = JSON_LITERAL("{}");
    timestamp_parse(json_get_string(arena, intent->terms, "until"), &intent->until_ms);
    intent->digest = sha256_hex(text);
    return true;
}

Intent intent_find(Arena *arena, const Policy *policy, Str session, Str project, int64_t started_ms)
{
    Intent intent;
    if ((session.len &&
         read_stored(arena, intent_path(arena, policy, session, project), "session", &intent)) ||
        read_stored(arena, intent_path(arena, policy, STR(""), project), "project", &intent))
        return intent;
    Json terms = policy_setting(policy, "claims.intent");
    if (!json_exists(json_get(terms, "classes")))
        return (Intent){0};
    intent = (Intent){.terms = terms, .origin = "policy", .digest = sha256_hex(json_source(terms))};
    if (__builtin_add_overflow(started_ms, json_int(json_get(terms, "expires"), 8 * HOUR_MS),
                               &intent.until_ms))
        intent.until_ms = INT64_MAX;
    return intent;
}

bool intent_holds(const Intent *intent, int64_t now_ms)
{
    return json_exists(intent->terms) && now_ms < intent->until_ms;
}
