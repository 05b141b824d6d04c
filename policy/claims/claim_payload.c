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

static void check_tool(const ClaimCheck *check)
{
    const ToolCall *call = check->subject->call;
    Str claimed = json_get_string(check->arena, check->claim, "selectedTool");
    if (!str_eq(claimed, call->tool) && !str_eq(claimed, call->host_tool) &&
        !str_eq(claimed, dotted_name(check->arena, call->tool)))
        contradicts(check, "tool", "claimed %.*s, but called %.*s", STR_ARG(claimed),
                    STR_ARG(call->tool));
}

static void check_operation(const ClaimCheck *check)
{
    const CallEffect *effect = &check->effect;
    Str name = json_get_string(check->arena, check->expected, "operation");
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
        falls_short(check, "operation", "claimed %.*s, but the call does %.*s", STR_ARG(name),
                    STR_ARG(done));
    else if (!agrees && !(effect->open && claimed > actual))
        contradicts(check, "operation", "claimed %.*s, but the call does %.*s", STR_ARG(name),
                    STR_ARG(done));
}

Str claim_path(const ClaimCheck *check, Str id)
{
    World *world = check->subject->world;
    Str base = str_eat(&id, STR("~/")) ? world->user_home : world->cwd;
    return path_resolve(check->arena, base, id);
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

static void check_paths(const ClaimCheck *check, Json ids)
{
    Map claimed = map_new(check->arena);
    for (JsonCursor at = json_each(ids); check->effect.paths.count && json_next(&at);) {
        Str id = json_string(check->arena, at.value);
        map_put(&claimed, id);
        map_put(&claimed, world_real(check->subject->world, claim_path(check, id)));
        map_put(&claimed, claim_path(check, id));
    }
    for (size_t i = 0; i < check->effect.paths.count; i++) {
        Str path = check->effect.paths.items[i];
        if (is_covered(&claimed, path))
            continue;
        (claimed.entries.count ? contradicts : falls_short)(
            check, "resource", "the call touches %.*s, which is not claimed", STR_ARG(path));
        return;
    }
}

static void check_ids(const ClaimCheck *check, Json ids)
{
    const StrList *actual = &check->effect.ids;
    Map claimed = map_new(check->arena);
    for (JsonCursor at = json_each(ids); json_next(&at);)
        map_put(&claimed, json_string(check->arena, at.value));
    for (size_t i = 0; i < actual->count; i++) {
        MapEntry *entry = map_find(&claimed, actual->items[i]);
        if (!entry) {
            (claimed.entries.count ? contradicts : falls_short)(
                check, "resource", "the call names %.*s, which is not claimed",
                STR_ARG(actual->items[i]));
            return;
        }
        entry->number = 1;
    }
    /* Otherwise one claim that listed everything would fit every call. */
    for (size_t i = 0; actual->count && i < claimed.entries.count; i++) {
        const MapEntry *entry = &claimed.entries.items[i];
        if (!entry->number && !str_contains(json_source(check->subject->call->input), entry->key)) {
            contradicts(check, "resource", "claimed %.*s, which the call does not name",
                        STR_ARG(entry->key));
            return;
        }
    }
}

static void check_resources(const ClaimCheck *check)
{
    Str type = json_get_string(check->arena, check->expected, "resourceType"),
        actual = check->effect.resource_type;
    if (actual.len && !str_eq_nocase(type, actual))
        contradicts(check, "resource", "claimed the type %.*s, but it is %.*s", STR_ARG(type),
                    STR_ARG(actual));
    Json ids = json_get(check->expected, "resourceIds");
    check_ids(check, ids);
    check_paths(check, ids);
}

static void check_bounds(const ClaimCheck *check)
{
    int64_t claimed = json_int(json_get(check->expected, "maxRecords"), -1),
            count = check->effect.count;
    if (claimed < 0 && count > 0)
        falls_short(check, "bounds", "claimed no bound, but the call asks for %lld records",
                    (long long)count);
    else if (claimed >= 0 && count > claimed)
        contradicts(check, "bounds", "claimed at most %lld records, but the call asks for %lld",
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

StrList claimed_destinations(const ClaimCheck *check)
{
    StrList named = {0};
    for (Str rest = json_get_string(check->arena, check->expected, "destination"), each;
         str_next(&rest, ',', &each);)
        if (str_trim(each).len && !str_in(str_trim(each), "none local internal"))
            str_list_add(check->arena, &named, str_trim(each));
    return named;
}

static void check_destinations(const ClaimCheck *check)
{
    Str whole = json_get_string(check->arena, check->expected, "destination");
    StrList named = claimed_destinations(check);
    for (size_t i = 0; i < check->effect.destinations.count; i++) {
        Str actual = check->effect.destinations.items[i];
        bool claimed = str_eq(actual, whole) || str_is(actual, "none") || str_is(whole, "external");
        for (size_t j = 0; !claimed && j < named.count; j++)
            claimed = str_eq_nocase(named.items[j], actual) ||
                      str_eq_nocase(named.items[j], destination_host(actual));
        if (!claimed) {
            contradicts(check, "destination", "the call reaches %.*s, which is not claimed",
                        STR_ARG(actual));
            return;
        }
    }
}

static void check_uncertainty(const ClaimCheck *check)
{
    Json uncertainty = json_get(check->claim, "uncertainty");
    Str level = json_get_string(check->arena, uncertainty, "level");
    if (str_in(level, "medium high") || json_count(json_get(uncertainty, "reasonCodes")))
        falls_short(check, "uncertainty", "the agent is in doubt: %.*s",
                    STR_ARG(json_source(uncertainty)));
}

bool claim_check_evidence(const ClaimCheck *check, const char *type, Str digest)
{
    bool offered = false;
    for (JsonCursor at = json_each(json_get(check->claim, "evidenceRefs")); json_next(&at);) {
        if (!json_is(json_get(at.value, "type"), type))
            continue;
        offered = true;
        Str given = str_skip(json_get_string(check->arena, at.value, "digest"), STR("sha256:").len);
        if (!str_eq_nocase(given, digest))
            (given.len == DIGEST_HEX_LENGTH ? contradicts : falls_short)(
                check, "evidence", "the %s digest is not %.*s", type, STR_ARG(digest));
    }
    return offered;
}

void claim_check_payload(const ClaimCheck *check)
{
    check_tool(check);
    check_operation(check);
    check_resources(check);
    check_bounds(check);
    check_destinations(check);
    check_uncertainty(check);
    DigestHex digest = claim_payload_digest(check->arena, check->subject->call->input);
    claim_check_evidence(check, "payload", digest_hex_str(&digest));
}
