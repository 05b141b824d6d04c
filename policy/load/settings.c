/* The keys outside the rules: merging the layers as the key tables say, and reading the result. */
#include "policy/load/layers.h"
#include "policy/load/packs.h"
#include "policy/schema/value.h"

/* One file's say on a key. */
typedef struct {
    Json value;
    Layer layer;
    bool trusted, restrained;
} Say;

typedef LIST(Say) Says;

static int64_t rank(const Key *key, Json value)
{
    if (key->type == KEY_CHOICE)
        return choice_position(key->choices, json_raw_string(value));
    return key->type == KEY_BOOL ? json_is_true(value) : json_int(value, 0);
}

static Json strictest(Arena *arena, const Key *key, const Says *says)
{
    Json chosen = {0};
    for (const Say *say = says->items; say < LIST_END(*says); say++) {
        Json present = json_exists(chosen) ? chosen : value_fallback(arena, key);
        int64_t before = rank(key, present), after = rank(key, say->value);
        bool tightens = key->merge == MERGE_HIGHEST ? after >= before : after <= before;
        if (!say->restrained || (tightens && json_exists(present)))
            chosen = say->value;
    }
    return chosen;
}

static Json nearest(const Key *key, const Says *says)
{
    Json chosen = {0};
    for (const Say *say = says->items; say < LIST_END(*says); say++) {
        if (say->layer == LAYER_MANAGED)
            return say->value;
        if (say->trusted && !(key->merge == MERGE_GRANT && say->restrained))
            chosen = say->value;
    }
    return chosen;
}

static Json joined_lists(Arena *arena, const Says *says)
{
    Buf out = buf_new(arena);
    json_open_array(&out, NULL);
    for (size_t i = 0; i < says->count; i++)
        for (JsonCursor at = json_each(says->items[i].value); json_next(&at);)
            json_put_raw(&out, NULL, at.value);
    json_close_array(&out);
    return json_written(&out);
}

/* Earlier layers come first, so that nothing in a later pattern can cut their match short. */
static Json joined_patterns(Arena *arena, const Says *says)
{
    Str pattern = json_string(arena, says->items[0].value);
    for (size_t i = 1; i < says->count; i++) {
        Str more = json_string(arena, says->items[i].value);
        bool plain = !str_has_char(pattern, '(') && !str_has_char(more, '(');
        Str both =
            plain ? arena_format(arena, "%.*s|%.*s", STR_ARG(pattern), STR_ARG(more))
                  : arena_format(arena, "(?|(?:%.*s)|(?:%.*s))", STR_ARG(pattern), STR_ARG(more));
        if ((plain && both.len < 4096) || regex_compile(arena, both, REGEX_SEARCH, NULL))
            pattern = both;
    }
    Buf out = buf_new(arena);
    json_put_str(&out, NULL, pattern);
    return json_written(&out);
}

static Json merge_value(const Policy *policy, const Key *key, bool whole_map, const Says *says);

static Says says_on(const Policy *policy, const Says *says, Str name, bool top)
{
    bool managed = top && (json_exists(json_get_str(policy->managed, name)) ||
                           value_lists(json_get(policy->managed, "lock"), name));
    /* Elsewhere adding to a list tightens, but one more pattern hides more of the record. */
    bool managed_only = top && str_is(name, "redact") && policy_locks(policy, "redact");
    Says inner = {0};
    for (size_t i = 0; i < says->count; i++) {
        Say say = says->items[i];
        if (managed_only && say.layer != LAYER_MANAGED)
            continue;
        say.value = json_get_str(say.value, name);
        say.restrained |= managed && say.layer != LAYER_MANAGED;
        if (json_exists(say.value))
            *LIST_PUSH(policy->arena, &inner) = say;
    }
    return inner;
}

/* The members of a section, or of a map if `map_key` is given. */
static Json merge_members(const Policy *policy, Str section, const Key *map_key, const Says *says)
{
    Buf out = buf_new(policy->arena);
    Map seen = map_new(policy->arena);
    json_open_object(&out, NULL);
    for (size_t i = 0; i < says->count; i++)
        for (JsonCursor at = json_each(says->items[i].value); json_next(&at);) {
            Str name = json_string(policy->arena, at.key);
            const Key *key = map_key ? map_key : key_find(section, name);
            if (map_put(&seen, name)->number++ || !key)
                continue;
            Says inner = says_on(policy, says, name, section.len == 0);
            Json value = merge_value(policy, key, key->shape == SHAPE_MAP && !map_key, &inner);
            if (json_exists(value)) {
                json_put_key(&out, name);
                json_put_raw(&out, NULL, value);
            }
        }
    json_close_object(&out);
    return out.len > 2 ? json_written(&out) : (Json){0};
}

static Json merge_value(const Policy *policy, const Key *key, bool whole_map, const Says *says)
{
    if (says->count == 0 || (says->count == 1 && !says->items[0].restrained))
        return says->count ? says->items[0].value : (Json){0};
    if (whole_map || (key->type == KEY_SECTION && key->shape == SHAPE_ONE))
        return merge_members(policy, str_from(key->path), whole_map ? key : NULL, says);
    if (key->merge == MERGE_HIGHEST || key->merge == MERGE_LOWEST)
        return strictest(policy->arena, key, says);
    if (key->merge != MERGE_UNION)
        return nearest(key, says);
    return key->shape == SHAPE_LIST ? joined_lists(policy->arena, says)
                                    : joined_patterns(policy->arena, says);
}

Json settings_merge(const Policy *policy)
{
    Says says = {0};
    for (size_t i = 0; i < policy->sources.count; i++) {
        const PolicyFile *source = &policy->sources.items[i];
        if (source->image && source->image->settings.length)
            *LIST_PUSH(policy->arena, &says) =
                (Say){image_json(source->image, source->image->settings), source->layer,
                      source->trusted, !source->trusted};
    }
    if (says.count == 0 || (says.count == 1 && says.items[0].trusted))
        return says.count ? says.items[0].value : (Json){0};
    return merge_members(policy, STR(""), NULL, &says);
}

Json policy_setting(const Policy *policy, const char *path)
{
    return json_at(policy->settings, path);
}

Json policy_managed_redaction(const Policy *policy)
{
    Json patterns = json_at(policy->managed, "redact.patterns");
    bool is_managed = policy->sources.count > 1 && policy->sources.items[1].layer == LAYER_MANAGED;
    return is_managed && !json_exists(patterns) ? JSON_LITERAL("[]") : patterns;
}

Layer policy_setting_layer(const Policy *policy, const char *path)
{
    for (size_t i = 0; i < policy->sources.count; i++) {
        const PolicyFile *source = &policy->sources.items[i];
        if (source->image &&
            json_exists(json_at(image_json(source->image, source->image->settings), path)))
            return source->layer;
    }
    return LAYER_BUILT_IN;
}

bool policy_names(const Policy *policy, const char *path, Str name)
{
    Str pattern = json_string(policy->arena, policy_setting(policy, path));
    return pattern.len &&
           patterns_test(policy->patterns, pattern, REGEX_WHOLE, name) != REGEX_NO_MATCH;
}

bool policy_locks(const Policy *policy, const char *what)
{
    return value_lists(json_get(policy->managed, "lock"), str_from(what));
}

bool policy_locks_mode(const Policy *policy)
{
    return policy_locks(policy, "mode") || json_is(json_get(policy->managed, "mode"), "enforce");
}

bool policy_pack_is_off(const Policy *policy, Str pack)
{
    Json settings = str_is(pack, SELF_PROTECTION) ? policy->managed : policy->settings;
    return value_lists(json_at(settings, "packs.disable"), pack) ||
           (str_in(pack, OPT_IN_PACKS) && !value_lists(json_at(settings, "packs.enable"), pack));
}

bool policy_observes(const Policy *policy)
{
    return json_is(policy_setting(policy, "mode"), "observe");
}

Decision policy_unrecorded(const Policy *policy)
{
    bool lenient =
        policy_observes(policy) && (!policy_locks(policy, "unrecorded") ||
                                    json_is(json_get(policy->managed, "mode"), "observe"));
    Decision decision = lenient ? DECISION_PASS : DECISION_HOLD;
    decision_from_name(json_raw_string(policy_setting(policy, "unrecorded")), &decision);
    return decision;
}
