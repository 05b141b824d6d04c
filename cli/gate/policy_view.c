#include "cli/gate/policy_view.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "policy/load/examples.h"
#include "policy/schema/value.h"

Str view_folder(const Invocation *invocation)
{
    return path_resolve(invocation->arena, path_current(invocation->arena),
                        option_value(invocation, "cwd"));
}

static void tell(Map *told, const char *kind, Str message)
{
    if (message.len && !map_put(told, message)->number++)
        trouble_saying("%s%.*s", kind, STR_ARG(message));
}

Policy *view_load(Arena *arena, Str folder, Str file, Map *told)
{
    PolicyRequest request = {.cwd = folder, .bulk = true, .read_only = true};
    if (file.len)
        request.user_file = path_resolve(arena, path_current(arena), file);
    Policy *policy = policy_load(arena, &request);
    Map own = map_new(arena);
    told = told ? told : &own;
    tell(told, "", policy_problem(policy));
    StrList warnings = policy_warnings(arena, policy, clock_now_ms());
    for (size_t i = 0; i < warnings.count; i++)
        tell(told, "warning: ", warnings.items[i]);
    return policy;
}

MissingFacts view_missing_facts(Arena *arena, const Policy *policy, Str folder)
{
    Str project = world_live(arena, folder, STR("")).repo.project;
    return claims_missing_facts(arena, policy, project, clock_now_ms());
}

static bool managed_was_kept(Arena *arena, bool keep)
{
    PolicyRequest request = {.read_only = true, .keep_managed = keep};
    Policy *policy = policy_load(arena, &request);
    bool kept = policy_managed_is_kept(policy);
    policy_release(policy);
    return kept;
}

bool view_keep_managed(Arena *arena)
{
    /* Every user's hooks must be able to read them. */
    mode_t mask = umask(022);
    bool was_kept = managed_was_kept(arena, true);
    umask(mask);
    return !was_kept && managed_was_kept(arena, false);
}

static void print_inline(Arena *arena, const Key *key, Json value, bool whole)
{
    JsonKind kind = json_kind(value);
    if (kind != JSON_ARRAY && kind != JSON_OBJECT) {
        Str text = text_visible(arena, value_text(arena, key, value));
        printf("%.*s", STR_ARG(text));
        return;
    }
    putchar(kind == JSON_ARRAY ? '[' : '{');
    const char *separator = "";
    for (JsonCursor at = json_each(value); json_next(&at); separator = ", ") {
        bool named = key->type == KEY_SECTION && !(whole && key->shape != SHAPE_ONE);
        const Key *inner = named ? key_find(str_from(key->path), json_raw_string(at.key)) : NULL;
        fputs(separator, stdout);
        if (at.in_object) {
            print_inline(arena, &(Key){.type = KEY_TEXT}, at.key, false);
            fputs(": ", stdout);
        }
        print_inline(arena, inner ? inner : key, at.value, inner != NULL);
    }
    putchar(kind == JSON_ARRAY ? ']' : '}');
}

void view_print_yaml(Arena *arena, Str path, Json value, int indent)
{
    for (JsonCursor at = json_each(value); json_next(&at);) {
        const Key *key = key_find(path, json_raw_string(at.key));
        if (!key)
            continue;
        printf("%*s%s:", indent, "", key_name(key).ptr);
        if (key->type == KEY_SECTION && key->shape == SHAPE_ONE) {
            putchar('\n');
            view_print_yaml(arena, str_from(key->path), at.value, indent + 2);
        } else {
            putchar(' ');
            print_inline(arena, key, at.value, true);
            putchar('\n');
        }
    }
}
