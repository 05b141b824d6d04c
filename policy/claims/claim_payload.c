/* The claim against the call itself. */
#include "base/map.h"
#include "base/system/path.h"
#include "policy/claims/claim_checks.h"

/* "records.export" for mcp__records__export, as its server knows it. */
static Str dotted_name(Arena *arena, Str tool)
{
    size_t split = str_eat(&tool, STR("mcp__")) ? str_find(tool, STR("__")) : STR_NOT_FOUND;
    if (split == STR_NOT_FOUND)
        return STR("");
    Str server = str_take(tool, split), name = str_skip(tool, split + 2);
    return arena_format(arena, "%.*s.%.*s", STR_ARG(server), STR_ARG(name));
}

static void check_tool(const Hearing *hearing)
{
    const ToolCall *call = hearing->subject->call;
    Str claimed = json_get_string(hearing->arena, hearing->claim, "selectedTool");
    if (!str_eq(claimed, call->tool) && !str_eq(claimed, call->host_tool) &&
        !str_eq(claimed, dotted_name(hearing->arena, call->tool)))
        contradicts(hearing, "tool", "claimed %.*s, but called %.*s", STR_ARG(claimed),
                    STR_ARG(call->tool));
}

static void check_operation(const Hearing *hearing)
{
    const CallEffect *effect = &hearing->effect;
    Str name = json_get_string(hearing->arena, hearing->expected, "operation");
    Operation claimed = operation_named(name), actual = effect_gravest(effect);
    if (actual == OPERATION_UNKNOWN ||
        (claimed == OPERATION_UNKNOWN && actual <= OPERATION_SUMMARIZE && effect->registered &&
         !json_exists(effect->entry)))
        return;
    bool agrees = claimed == actual ||
                  (claimed <= OPERATION_SUMMARIZE && actual <= OPERATION_SUMMARIZE) ||
                  (effect->writes && claimed == OPERATION_CREATE && actual == OPERATION_UPDATE);
    Str done = operation_name(actual);
    if (claimed == OPERATION_UNKNOWN)
        falls_short(hearing, "operation", "claimed %.*s, but the call does %.*s", STR_ARG(name),
                    STR_ARG(done));
    else if (!agrees && !(effect->open && claimed > actual))
        contradicts(hearing, "operation", "claimed %.*s, but the call does %.*s", STR_ARG(name),
                    STR_ARG(done));
}

Str claim_path(const Hearing *hearing, Str id)
{
    World *world = hearing->subject->world;
    Str base = str_eat(&id, STR("~/")) ? world->user_home : world->cwd;
    return path_resolve(hearing->arena, base, id);
}

/* A claimed folder covers what is in it, but "/" says nothing. */
static bool is_covered(const Map *claimed, Str path)
{
    for (Str folder = path; folder.len > 1 && path_is_absolute(folder);
         folder = path_parent(folder))
        if (map_find(claimed, folder))
            return true;
    return map_find(claimed, path) != NULL;
}

static void check_paths(const Hearing *hearing, Json ids)
{
    Map claimed = map_new(hearing->arena);
    for (JsonCursor at = json_each(ids); hearing->effect.paths.count && json_next(&at);) {
        Str id = json_string(hearing->arena, at.value);
        map_put(&claimed, id);
        map_put(&claimed, world_real(hearing->subject->world, claim_path(hearing, id)));
        map_put(&claimed, claim_path(hearing, id));
    }
    for (size_t i = 0; i < hearing->effect.paths.count; i++) {
        Str path = hearing->effect.paths.items[i];
        if (is_covered(&claimed, path))
            continue;
        (claimed.entries.count ? contradicts : falls_short)(
            hearing, "resource", "the call touches %.*s, which is not claimed", STR_ARG(path));
        return;
    }
}

static void check_ids(const Hearing *hearing, Json ids)
{
    const StrList *actual = &hearing->effect.ids;
    Map claimed = map_new(hearing->arena);
    for (JsonCursor at = json_each(ids); json_next(&at);)
        map_put(&claimed, json_string(hearing->arena, at.value));
    for (size_t i = 0; i < actual->count; i++) {
        MapEntry *entry = map_find(&claimed, actual->items[i]);
        if (!entry) {
            (claimed.entries.count ? contradicts : falls_short)(
                hearing, "resource", "the call names %.*s, which is not claimed",
                STR_ARG(actual->items[i]));
            return;
        }
        entry->number = 1;
    }
    /* Otherwise one claim that listed everything would fit every call. */
    for (size_t i = 0; actual->count && i < claimed.entries.count; i++) {
        const MapEntry *entry = &claimed.entries.items[i];
        if (!entry->number &&
            !str_contains(json_source(hearing->subject->call->input), entry->key)) {
            contradicts(hearing, "resource", "claimed %.*s, which the call does not name",
                        STR_ARG(entry->key));
            return;
        }
    }
}

static void check_resources(const Hearing *hearing)
{
    Str type = json_get_string(hearing->arena, hearing->expected, "resourceType"),
        actual = hearing->effect.resource_type;
    if (actual.len && !str_eq_nocase(type, actual))
        contradicts(hearing, "resource", "claimed the type %.*s, but it is %.*s", STR_ARG(type),
                    STR_ARG(actual));
    Json ids = json_get(hearing->expected, "resourceIds");
    check_ids(hearing, ids);
    check_paths(hearing, ids);
}

static void check_bounds(const Hearing *hearing)
{
    int64_t claimed = json_int(json_get(hearing->expected, "maxRecords"), -1),
            count = hearing->effect.count;
    if (claimed < 0 && count > 0)
        falls_short(hearing, "bounds", "claimed no bound, but the call asks for %lld records",
                    (long long)count);
    else if (claimed >= 0 && count > claimed)
        contradicts(hearing, "bounds", "claimed at most %lld records, but the call asks for %lld",
                    (long long)claimed, (long long)count);
}

Str destination_host(Str destination)
{
    size_t scheme = str_find(destination, STR("://"));
    for (size_t i = 0; i < scheme; i++)
        if (i >= destination.len || !(is_alnum(destination.ptr[i]) || destination.ptr[i] == '+'))
            return destination;
    Str host = str_skip(destination, scheme + 3);
    for (const char *end = "/?#\\"; *end; end++)
        host = str_take(host, str_find_char(host, *end));
    size_t user = str_find_last_char(host, '@');
    host = user == STR_NOT_FOUND ? host : str_skip(host, user + 1);
    return str_starts(host, STR("[")) ? host : str_take(host, str_find_char(host, ':'));
}

StrList claimed_destinations(const Hearing *hearing)
{
    StrList named = {0};
    for (Str rest = json_get_string(hearing->arena, hearing->expected, "destination"), each;
         str_next(&rest, ',', &each);)
        if (str_trim(each).len && !str_in(str_trim(each), "none local internal"))
            str_list_add(hearing->arena, &named, str_trim(each));
    return named;
}

static void check_destinations(const Hearing *hearing)
{
    Str whole = json_get_string(hearing->arena, hearing->expected, "destination");
    StrList named = claimed_destinations(hearing);
    for (size_t i = 0; i < hearing->effect.destinations.count; i++) {
        Str actual = hearing->effect.destinations.items[i];
        bool claimed = str_eq(actual, whole) || str_is(actual, "none") || str_is(whole, "external");
        for (size_t j = 0; !claimed && j < named.count; j++)
            claimed = str_eq_nocase(named.items[j], actual) ||
                      str_eq_nocase(named.items[j], destination_host(actual));
        if (!claimed) {
            contradicts(hearing, "destination", "the call reaches %.*s, which is not claimed",
                        STR_ARG(actual));
            return;
        }
    }
}

static void check_uncertainty(const Hearing *hearing)
{
    Json uncertainty = json_get(hearing->claim, "uncertainty");
    Str level = json_get_string(hearing->arena, uncertainty, "level");
    if (str_in(level, "medium high") || json_count(json_get(uncertainty, "reasonCodes")))
        falls_short(hearing, "uncertainty", "the agent is in doubt: %.*s",
                    STR_ARG(json_source(uncertainty)));
}

bool claim_check_evidence(const Hearing *hearing, const char *type, Str digest)
{
    bool offered = false;
    for (JsonCursor at = json_each(json_get(hearing->claim, "evidenceRefs")); json_next(&at);) {
        if (!json_is(json_get(at.value, "type"), type))
            continue;
        offered = true;
        Str given =
            str_skip(json_get_string(hearing->arena, at.value, "digest"), STR("sha256:").len);
        if (!str_eq_nocase(given, digest))
            (given.len == DIGEST_HEX_LENGTH ? contradicts : falls_short)(
                hearing, "evidence", "the %s digest is not %.*s", type, STR_ARG(digest));
    }
    return offered;
}

void claim_check_payload(const Hearing *hearing)
{
    check_tool(hearing);
    check_operation(hearing);
    check_resources(hearing);
    check_bounds(hearing);
    check_destinations(hearing);
    check_uncertainty(hearing);
    DigestHex digest = claim_payload_digest(hearing->arena, hearing->subject->call->input);
    claim_check_evidence(hearing, "payload", digest_hex_str(&digest));
}
