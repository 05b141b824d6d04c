#include <stdio.h>

#include "cli/actor.h"
#include "cli/audit/retention.h"
#include "cli/context.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "keep/trim.h"
#include "policy/schema/value.h"

static bool read_limits(const Invocation *invocation, const Policy *policy, Limits *limits,
                        Error *error)
{
    Str size = option_value(invocation, "max-size");
    bool has_size = option_given(invocation, "max-size");
    *limits = has_size || option_given(invocation, "older-than")
                  ? (Limits){.max_age_ms = -1, .max_bytes = -1}
                  : retention_limits(policy);
    Buf bytes = buf_new(invocation->arena);
    if (has_size && !value_read(key_find(STR("retention"), STR("max_size")), size, &bytes, error))
        return fail_within(error, "--max-size");
    limits->max_bytes = json_int(json_written(&bytes), limits->max_bytes);
    return option_duration(invocation, "older-than", &limits->max_age_ms, error) &&
           (limits->max_age_ms >= 0 || limits->max_bytes >= 0 ||
            json_exists(policy_setting(policy, "keep")) ||
            fail(error, "give --older-than or --max-size, or set retention in the policy"));
}

static Str describe(Arena *arena, const Pruning *pruning)
{
    return arena_format(arena, "%s (%s) from %s",
                        words_count(arena, pruning->bodies, "body|bodies").ptr,
                        words_size(arena, pruning->bytes).ptr,
                        words_count(arena, (int64_t)pruning->plans.count, "session").ptr);
}

static void print_result(Invocation *invocation, const Pruning *pruning, Limits limits,
                         Trimmed trimmed)
{
    Arena *arena = invocation->arena;
    bool dry = option_given(invocation, "dry-run");
    if (option_given(invocation, "json")) {
        Buf out = buf_new(arena);
        json_open_object(&out, NULL);
        retention_put_plans(&out, &pruning->plans, dry);
        json_put_int(&out, "bytes", pruning->bytes);
        json_put_int(&out, "cache_bytes", pruning->cache_bytes);
        json_put_int(&out, "kept_bytes", trimmed.bytes);
        json_put_bool(&out, "limit_out_of_reach", pruning->out_of_reach);
        json_close_object(&out);
        print_json_line(buf_str(&out));
        return;
    }
    if (pruning->plans.count)
        printf("%s %s.\n", dry ? "Would drop" : "Dropped", describe(arena, pruning).ptr);
    else if (!pruning->cache_bytes && !trimmed.copies)
        puts("Nothing to prune.");
    if (trimmed.copies)
        printf("%s %s of old kept copies.\n", dry ? "Would delete" : "Deleted",
               words_size(arena, trimmed.bytes).ptr);
    if (pruning->cache_bytes)
        printf("%s %s of idle sessions' caches.\n", dry ? "Would delete" : "Deleted",
               words_size(arena, pruning->cache_bytes).ptr);
    if (pruning->out_of_reach)
        printf("The %s. Give --max-size to drop them all the same.\n",
               limits_out_of_reach(arena, limits).ptr);
    else if (limits.max_bytes >= 0 && pruning->bytes_after > limits.max_bytes)
        printf("The ledgers %s hold %s: heads always stay, and so does a session whose bundle is "
               "still to be sent.\n",
               dry ? "would still" : "still", words_size(arena, pruning->bytes_after).ptr);
}

static bool prune(Invocation *invocation, Home *home, Limits limits, Pruning *pruning, Error *error)
{
    Arena *arena = invocation->arena;
    if (!pruning_plan(arena, home, limits, pruning, error))
        return false;
    if (option_given(invocation, "dry-run"))
        return true;
    Str reason = option_value(invocation, "reason");
    EraseAct act = {"prune", actor_describe(arena),
                    reason.len ? reason : limits_words(arena, limits)};
    Str question = arena_format(arena, "Drop %s, for good?", describe(arena, pruning).ptr);
    return (pruning->plans.count == 0 || terminal_confirm(invocation, question, error)) &&
           pruning_apply(home, pruning, act, error);
}

/* Those of the pruned sessions have gone with them. These are past the `keep` limits. */
static Trimmed trim_kept(const Invocation *invocation, Context context, Limits limits)
{
    Kept *kept = kept_open(invocation->arena, context.home->path);
    kept->settings = keep_settings(invocation->arena, policy_setting(context.policy, "keep"));
    if (limits.max_age_ms >= 0 && limits.max_age_ms < kept->settings.max_age_ms)
        kept->settings.max_age_ms = limits.max_age_ms;
    return trim_store(kept, 0, option_given(invocation, "dry-run"));
}

static int run(Invocation *invocation)
{
    Context context = context_open(invocation->arena, STR(""));
    Limits limits;
    Pruning pruning;
    Error error;
    if (!retention_allows(context.policy, "prune", &error) ||
        !read_limits(invocation, context.policy, &limits, &error) ||
        !prune(invocation, context.home, limits, &pruning, &error))
        return trouble(&error);
    print_result(invocation, &pruning, limits, trim_kept(invocation, context, limits));
    for (size_t i = 0; i < pruning.refused.count; i++)
        trouble_saying("%s", pruning.refused.items[i].ptr);
    return pruning.refused.count ? EXIT_FOUND : EXIT_FINE;
}

const Verb verb_prune = {
    .name = "prune",
    .group = GROUP_AUDIT,
    .summary = "drop the bodies of old sessions",
    .description =
        "Drops what people and agents wrote from whole sessions, the longest idle first, and "
        "records that it did. The heads stay, so every chain still verifies and still shows each "
        "call's tool and decision. Idle sessions' caches and kept copies go too. It works on a "
        "full disk.\n\n"
        "With no limit given it uses the policy's `retention`, which also applies by itself as "
        "sessions end. Once heads alone exceed retention.max_size, that limit drops nothing, and "
        "`doctor` warns.",
    .options =
        (const Option[]){{"older-than", "DURATION", "sessions idle for this long, such as 90d", 0},
                         {"max-size", "SIZE", "until the ledgers fit in this, such as 2GB", 0},
                         OPTIONS_ERASING,
                         {0}},
    .examples =
        (const Example[]){{"hooktally prune --older-than 90d", "keep a quarter's content"},
                          {"hooktally prune --max-size 2GB --dry-run", "see what that would cost"},
                          {0}},
    .run = run,
};
