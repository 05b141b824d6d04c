#include "base/text/suggestion.h"
#include "base/text/text.h"
#include "policy/load/examples.h"
#include "policy/load/packs.h"
#include "policy/protect/guards.h"
#include "policy/rules/afterwards.h"
#include "policy/schema/mistakes.h"

/* Findings that code makes, outside self-protection, have ids that start like this. */
#define CODED_FAMILIES "shell provenance claims retry work"

StrList policy_rule_ids(Arena *arena, const Policy *policy)
{
    StrList ids = {0};
    for (size_t i = 0; i < policy->sources.count; i++) {
        const Image *image = policy->sources.items[i].image;
        for (size_t j = 0; image && j < image->rule_count; j++)
            str_list_add(
                arena, &ids,
                json_get_string(arena, image_json(image, image->rules[j].definition), "id"));
    }
    for (Guard guard = GUARD_NONE + 1; guard < GUARD_COUNT; guard++)
        str_list_add(arena, &ids, guard_finding(guard).rule);
    for (Str rest = STR(AFTERWARDS_RULES " " RETIRED_RULES), id; str_next(&rest, ' ', &id);)
        str_list_add(arena, &ids, id);
    return ids;
}

static Str not_known(Arena *arena, const char *kind, const Suggestion *suggestion)
{
    if (suggestion->best.len == 0)
        return arena_format(arena, "there is no such %s", kind);
    return arena_format(arena, "there is no such %s; did you mean \"%.*s\"?", kind,
                        STR_ARG(suggestion->best));
}

/* False if there are rules with this id, and none of them looks at paths. */
static bool may_match_path(const Policy *policy, Str id)
{
    bool found = false;
    for (size_t i = 0; i < policy->sources.count; i++) {
        const Image *image = policy->sources.items[i].image;
        for (size_t j = 0; image && j < image->rule_count; j++) {
            if (!json_is_str(json_get(image_json(image, image->rules[j].definition), "id"), id))
                continue;
            if (image->rules[j].on_paths)
                return true;
            found = true;
        }
    }
    return !found;
}

static Str fault_of_exception(Arena *arena, const Policy *policy, const PolicyFile *source,
                              Json exception, int64_t now_ms)
{
    Str wanted = json_get_string(arena, exception, "rule");
    if (now_ms > json_int(json_get(exception, "until"), INT64_MAX))
        return STR("it has expired");
    if (!source->trusted)
        return STR("it has no effect until you run `hooktally trust`");
    if (source->layer != LAYER_MANAGED && str_starts(wanted, STR(SELF_PROTECTION)))
        return STR("only the managed policy can set self-protection aside");
    if (mistake_starts_relative(json_get_string(arena, exception, "cwd")) ||
        mistake_starts_relative(json_get_string(arena, exception, "path")))
        return STR("it never applies: paths are absolute, so write / in place of ^");
    if (json_exists(json_get(exception, "path")) && !may_match_path(policy, wanted))
        return STR("it never applies: the rule matches no path, so use `cwd` or `command`");
    StrList ids = policy_rule_ids(arena, policy);
    Suggestion suggestion = {.typed = wanted};
    for (size_t i = 0; i < ids.count; i++) {
        if (exception_names(wanted, ids.items[i]))
            return STR("");
        suggestion_offer(&suggestion, ids.items[i]);
    }
    bool coded = str_in(str_take(wanted, str_find_char(wanted, '.')), CODED_FAMILIES);
    return coded ? STR("") : not_known(arena, "rule", &suggestion);
}

static Str fault_of_pack(Arena *arena, const Policy *policy, const PolicyFile *source, Str pack)
{
    const Image *image = packs_image();
    Suggestion suggestion = {.typed = pack};
    for (size_t i = 0; i < image->rule_count; i++)
        suggestion_offer(&suggestion, image_text(image, image->rules[i].pack));
    if (!str_eq(suggestion.best, pack))
        return not_known(arena, "pack", &suggestion);
    if (policy_pack_is_off(policy, pack))
        return STR("");
    return source->trusted ? STR("it stays on, since another layer decides that")
                           : STR("it stays on until you run `hooktally trust`");
}

static void add_warning(Arena *arena, StrList *warnings, const PolicyFile *source, const char *key,
                        Str name, Str fault)
{
    Str shown = text_line(arena, name, 80);
    if (fault.len)
        str_list_add(arena, warnings,
                     arena_format(arena, "%s: %s: %.*s: %s", source->file.ptr, key, STR_ARG(shown),
                                  fault.ptr));
}

StrList policy_warnings(Arena *arena, const Policy *policy, int64_t now_ms)
{
    StrList warnings = {0};
    for (size_t i = 1; i < policy->sources.count; i++) {
        const PolicyFile *source = &policy->sources.items[i];
        const Image *image = source->image;
        if (!image)
            continue;
        for (JsonCursor at = json_each(image_json(image, image->warnings)); json_next(&at);)
            str_list_add(arena, &warnings, json_string(arena, at.value));
        for (JsonCursor at = json_each(image_json(image, image->exceptions)); json_next(&at);)
            add_warning(arena, &warnings, source, "except",
                        json_get_string(arena, at.value, "rule"),
                        fault_of_exception(arena, policy, source, at.value, now_ms));
        for (JsonCursor at =
                 json_each(json_at(image_json(image, image->settings), "packs.disable"));
             json_next(&at);) {
            Str pack = json_string(arena, at.value);
            add_warning(arena, &warnings, source, "packs.disable", pack,
                        fault_of_pack(arena, policy, source, pack));
        }
    }
    return warnings;
}
