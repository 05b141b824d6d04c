#include <stdio.h>

#include "base/json/json_write.h"
#include "base/system/path.h"
#include "cli/setup/checkup.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"

enum { DETAIL_COLUMN = 20 };

static const char *const health_names[] = {"ok", "warn", "fail"};

Diagnosis *checkup_note(Checkup *checkup, const char *check, Health health, const char *cure,
                        const char *format, ...)
{
    Buf detail = buf_new(checkup->arena);
    va_list arguments;
    va_start(arguments, format);
    buf_vformat(&detail, format, arguments);
    va_end(arguments);
    Diagnosis *diagnosis = LIST_PUSH(checkup->arena, &checkup->diagnoses);
    *diagnosis = (Diagnosis){.check = check,
                             .host = checkup->host,
                             .health = health,
                             .detail = buf_str(&detail),
                             .cure = str_from(cure)};
    return diagnosis;
}

static void print_json(Arena *arena, const Diagnosis *diagnosis)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_text(&out, "check", diagnosis->check);
    if (diagnosis->host != HOST_UNKNOWN)
        json_put_str(&out, "host", host_name(diagnosis->host));
    json_put_text(&out, "status", health_names[diagnosis->health]);
    json_put_str(&out, "detail", diagnosis->detail);
    json_put_some(&out, "cure", diagnosis->cure);
    if (diagnosis->measure)
        json_put_int(&out, diagnosis->measure, diagnosis->amount);
    json_close_object(&out);
    print_json_line(buf_str(&out));
}

static void print_text(Arena *arena, const Diagnosis *diagnosis, bool starts_section)
{
    static const Style styles[] = {STYLE_GOOD, STYLE_FLAG, STYLE_BAD};
    if (starts_section)
        print_styled(STYLE_BOLD, "%s\n",
                     diagnosis->host == HOST_UNKNOWN ? "hooktally" : host_title(diagnosis->host));
    print_styled(styles[diagnosis->health], "  %-5s",
                 diagnosis->is_advice ? "note" : health_names[diagnosis->health]);
    printf("%-13s", diagnosis->check);
    print_hanging(DETAIL_COLUMN, STYLE_PLAIN, diagnosis->detail);
    if (diagnosis->cure.len)
        print_wrapped(DETAIL_COLUMN, STYLE_NAME,
                      arena_format(arena, "cure: %.*s", STR_ARG(diagnosis->cure)));
}

/* Nothing here is a fault: it matters only to someone who leaves agents running. */
static void check_being_away(Checkup *checkup)
{
    const Policy *policy = policy_load(
        checkup->arena, &(PolicyRequest){.cwd = path_current(checkup->arena), .read_only = true});
    checkup_note(checkup, "away", HEALTH_OK, NULL, "%s; %s",
                 json_is(policy_setting(policy, "approvals.ask"), "never")
                     ? "every held call becomes a ticket"
                     : "a held call waits at the prompt of an open session, unless the policy has "
                       "`approvals: {ask: never}`",
                 json_exists(policy_setting(policy, "notify"))
                     ? "`notify` is run when a run needs you"
                     : "set `notify` in the policy to hear when a run needs you");
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Checkup checkup = {.invocation = invocation, .arena = arena};
    HostSet named;
    Error error;
    if (!setup_named_hosts(invocation, &named, &error))
        return trouble(&error);
    checkup_hosts(&checkup, named);
    checkup_home(&checkup);
    check_being_away(&checkup);
    bool json = option_given(invocation, "json");
    int64_t counts[HEALTH_FAIL + 1] = {0};
    for (size_t i = 0; i < checkup.diagnoses.count; i++) {
        const Diagnosis *diagnosis = &checkup.diagnoses.items[i];
        counts[diagnosis->health]++;
        if (json)
            print_json(arena, diagnosis);
        else
            print_text(arena, diagnosis, i == 0 || diagnosis[-1].host != diagnosis->host);
    }
    if (!json && counts[HEALTH_FAIL])
        printf("\n%s to cure.\n", words_count(arena, counts[HEALTH_FAIL], "problem").ptr);
    else if (!json)
        puts(counts[HEALTH_WARN] ? "\nNothing failed, but see the warnings." : "\nThe hooks work.");
    return counts[HEALTH_FAIL] ? EXIT_FOUND : EXIT_FINE;
}

const Verb verb_doctor = {
    .name = "doctor",
    .group = GROUP_SETUP,
    .operands = "[HOST...]",
    .summary = "prove that the hooks work, and say how to cure what does not",
    .description =
        "For each host: is its version known to work, are the hooks registered, enabled and "
        "trusted, is a harmless canary denied "
        "through the very command in its settings, and how long does a call take. Then: is the "
        "policy valid, does one lie unread under a slightly wrong name, is the disk writable and "
        "how fast does it fill, is the anchor fresh, did a review at a session's end fail, and did "
        "a recent session go unhooked.\n\n"
        "Exits 1 if a check fails. Warnings leave the status at 0.",
    .options = (const Option[]){OPTION_HOST, OPTION_SETTINGS, OPTION_JSON, {0}},
    .examples =
        (const Example[]){{"hooktally doctor", "check everything, as it applies in this folder"},
                          {"hooktally doctor --host codex --json", "one host, for a script"},
                          {0}},
    .run = run,
};
