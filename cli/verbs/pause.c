/* hooktally pause: observes for a while. */
#include "ledger/pause.h"

#include <stdio.h>

#include "base/system/clock.h"
#include "cli/context.h"
#include "cli/grant.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"

static int show(Arena *arena, const Home *home)
{
    int64_t end_ms = pause_end_ms(home, clock_now_ms());
    if (end_ms)
        printf("Paused until %s, which is %s; `hooktally pause off` ends it now.\n",
               words_clock(arena, end_ms).ptr, words_age(arena, end_ms).ptr);
    else
        puts("Not paused. `hooktally pause 15m` observes for a quarter of an hour.");
    return EXIT_FINE;
}

static bool confirm_duration(const Invocation *invocation, const Policy *policy,
                             int64_t *duration_ms, Error *error)
{
    Str wanted = invocation->operands.items[0];
    if (str_in(wanted, "off 0"))
        return true;
    if (!duration_parse(wanted, duration_ms))
        return fail(error, "'%s' is no duration; try 15m, 2h or off", wanted.ptr);
    if (*duration_ms > DAY_MS)
        return fail(error,
                    "a pause lasts at most 24h; for longer, set `mode: observe` in your policy");
    if (policy_locks_mode(policy))
        return fail(error, "the managed policy fixes the mode, so the gate cannot be paused");
    Arena *arena = invocation->arena;
    return terminal_confirm(invocation,
                            arena_format(arena,
                                         "Let dangerous calls run, in every session, for %s?",
                                         words_duration(arena, *duration_ms).ptr),
                            error);
}

static int run(Invocation *invocation)
{
    Context context = context_open(invocation->arena, STR(""));
    if (invocation->operands.count == 0)
        return show(invocation->arena, context.home);
    int64_t duration_ms = 0;
    Error error;
    if (!confirm_duration(invocation, context.policy, &duration_ms, &error))
        return trouble(&error);
    Draft act = context_draft(invocation->arena, KIND_PAUSE, NULL);
    json_put_some(&act.body, "reason", option_value(invocation, "reason"));
    if (duration_ms)
        grant_check(context.home, &act);
    int64_t now_ms = clock_now_ms();
    if (!pause_set(context.home, &act, now_ms, now_ms + duration_ms, &error))
        return trouble(&error);
    return show(invocation->arena, context.home);
}

const Verb verb_pause = {
    .name = "pause",
    .group = GROUP_SETUP,
    .operands = "[DURATION]",
    .summary = "observe for a while, blocking nothing",
    .description = "Calls are still decided and recorded, and the pause is too. Managed rules and "
                   "self-protection stay in force. DURATION is at most 24h, or `off`.",
    .options = (const Option[]){{"reason", "TEXT", "a note for the record", 'm'}, OPTION_YES, {0}},
    .examples = (const Example[]){{"hooktally pause 15m", "observe for a quarter of an hour"},
                                  {"hooktally pause off", "enforce again"},
                                  {0}},
    .run = run,
};
