#include <stdio.h>

#include "cli/context.h"
#include "cli/terminal/words.h"
#include "cli/views/concerns.h"
#include "ledger/ledger.h"

/* "40" names every finding of verdict 40. */
static bool is_named(Arena *arena, const Concern *concern, Str name)
{
    int64_t seq = 0;
    return str_eq(concern_number(arena, concern), name) ||
           (str_to_int(name, &seq) && seq == concern->seq);
}

/* The first operand is the session. */
static bool keep_named(const Invocation *invocation, ConcernList *concerns, Error *error)
{
    ConcernList named = {0};
    for (size_t i = 1; i < invocation->operands.count; i++) {
        bool found = false;
        for (size_t j = 0; j < concerns->count; j++) {
            Concern *concern = &concerns->items[j];
            if (!is_named(invocation->arena, concern, invocation->operands.items[i]))
                continue;
            if (!concern->dismissed)
                *LIST_PUSH(invocation->arena, &named) = *concern;
            found = concern->dismissed = true;
        }
        if (!found)
            return fail(error, "record %s is no flag or finding; `hooktally flags %s` lists them",
                        invocation->operands.items[i].ptr, invocation->operands.items[0].ptr);
    }
    *concerns = named;
    return true;
}

/* The concerns are all of one session. */
static bool record_dismissals(const Invocation *invocation, Home *home, const Concern *concerns,
                              size_t count, Error *error)
{
    Arena *arena = invocation->arena;
    Ledger ledger;
    if (!ledger_open(&ledger, arena, home, concerns->session->stored.id, VERB_LOCK_WAIT_MS, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        Draft draft = context_draft(arena, KIND_DISMISSAL, NULL);
        json_put_int(&draft.head, "of", concerns[i].seq);
        if (concerns[i].finding)
            json_put_int(&draft.head, "finding", concerns[i].finding);
        json_put_some(&draft.body, "reason", option_value(invocation, "reason"));
        chain_add(&ledger.chain, &draft);
    }
    Sealing sealing = concerns->session->numbers.closed ? SEAL_CLOSED : SEAL_NOW;
    bool committed = ledger_commit(&ledger, sealing, error);
    ledger_close(&ledger);
    return committed;
}

static bool dismiss_all(const Invocation *invocation, const ConcernList *concerns, Error *error)
{
    Home *home = context_open(invocation->arena, STR("")).home;
    for (size_t i = 0; i < concerns->count; i++)
        if (!str_eq(concerns->items[i].session->stored.archive->path, home->path))
            return fail(error, "only a session in this machine's home can be written to");
    for (size_t first = 0, end = 0; first < concerns->count; first = end) {
        while (end < concerns->count &&
               concerns->items[end].session == concerns->items[first].session)
            end++;
        if (!record_dismissals(invocation, home, &concerns->items[first], end - first, error))
            return false;
    }
    return true;
}

static bool choose(const Invocation *invocation, ChosenConcerns *chosen, Error *error)
{
    StrList session = invocation->operands;
    bool names_records = session.count > 1;
    session.count = session.count ? 1 : 0;
    if (!names_records && !option_given(invocation, "rule") &&
        !(session.count && option_given(invocation, "all")))
        return fail(error,
                    "name a session and its records, or give a session and --all, or --rule");
    return concerns_choose(invocation, &session, names_records, chosen, error) &&
           (!names_records || keep_named(invocation, &chosen->concerns, error));
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error error;
    ChosenConcerns chosen;
    if (!choose(invocation, &chosen, &error))
        return trouble(&error);
    ConcernList concerns = chosen.concerns;
    if (concerns.count == 0) {
        puts("There is nothing left to dismiss.");
        return EXIT_FINE;
    }
    Str count = words_count(arena, (int64_t)concerns.count, "flag");
    bool is_unseen = invocation->operands.count < 2;
    if ((is_unseen &&
         !terminal_confirm(invocation, arena_format(arena, "Dismiss %s?", count.ptr), &error)) ||
        !dismiss_all(invocation, &concerns, &error))
        return trouble(&error);
    printf("Dismissed %s, on the record.\n", count.ptr);
    return EXIT_FINE;
}

const Verb verb_dismiss = {
    .name = "dismiss",
    .group = GROUP_READ,
    .operands = "[SESSION] [RECORD...]",
    .summary = "take a flag or finding off the list, on the record",
    .description = "Adds a record saying who looked at a flag and why it needs no more attention. "
                   "`flags` then leaves it out; nothing is removed and no call is allowed. RECORD "
                   "is the number that `flags` shows, such as 17, or 40.2 for a finding. With "
                   "--all or --rule it asks first.",
    .options = (const Option[]){{"reason", "TEXT", "why it needs no more attention", 'm'},
                                {"all", NULL, "all of the session's", 'a'},
                                {"rule", "ID", "all of this rule's, in the session or in all", 0},
                                OPTIONS_FILTER,
                                OPTION_YES,
                                {0}},
    .examples = (const Example[]){{"hooktally dismiss last 17 -m 'a scratch clone'", "one flag"},
                                  {"hooktally dismiss --rule git.reset-hard --until 30d",
                                   "a rule's old flags"},
                                  {0}},
    .run = run};
