#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/lines.h"
#include "base/text/text.h"
#include "cli/gate/policy_view.h"
#include "cli/setup/executables.h"
#include "cli/terminal/terminal.h"
#include "policy/claims/claims.h"

enum { MOST_POLICIES = 256 };

typedef struct {
    const Invocation *invocation;
    Arena memory; /* of the policies */
    Map policies; /* by folder */
    Map told;
    Str gate; /* where `install` puts the hooks: this executable may be a mere build */
    bool json;
    int status;
} Checker;

static void forget_policies(Checker *checker)
{
    for (size_t i = 0; i < checker->policies.entries.count; i++)
        policy_release(checker->policies.entries.items[i].value);
    arena_free(&checker->memory);
    checker->policies = map_new(&checker->memory);
}

static const Policy *policy_in(Checker *checker, Str folder)
{
    if (checker->policies.entries.count == MOST_POLICIES)
        forget_policies(checker);
    MapEntry *entry = map_put(&checker->policies, folder);
    if (!entry->value)
        entry->value = view_load(&checker->memory, entry->key,
                                 option_value(checker->invocation, "policy"), &checker->told);
    return entry->value;
}

static bool check_call(Checker *checker, Arena *arena, const Event *event, Error *error)
{
    World world = world_live(arena, event->cwd, event->project_folder);
    world.gate = checker->gate;
    const Policy *policy = policy_in(checker, world.cwd);
    world.state = policy_state_folder(policy);
    Subject subject;
    Ruling ruling = {0};
    if (!subject_analyse(&world, &event->call, &subject, error))
        return false;
    subject.agent = event->agent;
    subject.agent_type = event->agent_type;
    Facts facts = {.now_ms = clock_now_ms()};
    ClaimFacts *claims = claims_begin(policy, &subject, facts.now_ms);
    if (claims) {
        claims->intent =
            intent_find(arena, policy, event->session, world.repo.project, facts.now_ms);
        claims->session_known = true;
        facts.claims = claims;
    }
    if (!decide(policy, &subject, &facts, &ruling, error))
        return false;
    if (ruling.decision >= DECISION_HOLD && checker->status == EXIT_FINE)
        checker->status = EXIT_FOUND;
    if (!checker->json) {
        explain_ruling(policy, &subject, &ruling);
        return true;
    }
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    explain_as_json(policy, &subject, &ruling, &out);
    json_close_object(&out);
    print_json_line(buf_str(&out));
    return true;
}

/* The gate blocks what it cannot decide. An answer for it keeps output in step with input. */
static void report_undecided(Checker *checker, Arena *arena, const Error *error)
{
    checker->status = trouble(error);
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    ruling_write_summary(&(Ruling){.decision = DECISION_DENY}, &out);
    json_put_text(&out, "error", error->message);
    json_close_object(&out);
    if (checker->json)
        print_json_line(buf_str(&out));
}

static void check_command(Checker *checker)
{
    const Invocation *invocation = checker->invocation;
    Arena *arena = invocation->arena;
    const StrList *words = &invocation->operands;
    Buf command = buf_new(arena), input = buf_new(arena);
    for (size_t i = 0; i < words->count; i++) {
        buf_add(&command, i ? STR(" ") : STR(""));
        buf_add(&command,
                words->count > 1 ? text_shell_quote(arena, words->items[i]) : words->items[i]);
    }
    json_open_object(&input, NULL);
    json_put_str(&input, "command", buf_str(&command));
    json_close_object(&input);
    Event event = {.cwd = view_folder(invocation),
                   .agent = STR("main"),
                   .call = {.tool = STR("Bash"), .input = json_written(&input)}};
    Error error;
    if (!check_call(checker, arena, &event, &error))
        report_undecided(checker, arena, &error);
}

static bool check_line(Checker *checker, Arena *arena, const Line *line, Error *error)
{
    Event event;
    if (line->too_long)
        return fail(error, "the payload is over %d MiB", PAYLOAD_LIMIT >> 20);
    Host host = host_from_name(option_value(checker->invocation, "host"));
    if (!event_parse(arena, str_without_bom(line->text), HOOK_PRE, host, &event, error))
        return false;
    if (event.kind != EVENT_CALL)
        return fail(error, "the payload holds no tool call");
    if (option_given(checker->invocation, "cwd"))
        event.cwd = view_folder(checker->invocation);
    return check_call(checker, arena, &event, error);
}

static void check_payloads(Checker *checker)
{
    LineReader lines = lines_open_stream(STDIN_FILENO, PAYLOAD_LIMIT);
    Arena scratch = {0};
    size_t number = 0, checked = 0;
    for (Line line; lines_next(&lines, &line); arena_reset(&scratch)) {
        number++;
        if (!line.too_long && str_trim(str_without_bom(line.text)).len == 0)
            continue;
        if (checked++ && !checker->json)
            putchar('\n');
        Error error;
        if (!check_line(checker, &scratch, &line, &error)) {
            error_prefix(&error, "line %zu", number);
            report_undecided(checker, &scratch, &error);
        }
        /* A program that feeds one payload at a time waits for each answer. */
        if (lines.start == lines.filled)
            fflush(stdout);
    }
    if (lines.failure)
        checker->status = trouble_saying("cannot read the input: %s", strerror(lines.failure));
    else if (!checked)
        checker->status =
            trouble_saying("nothing to check: give a command, or payloads on standard input");
    lines_close(&lines);
    arena_free(&scratch);
}

static int run(Invocation *invocation)
{
    Checker checker = {.invocation = invocation,
                       .told = map_new(invocation->arena),
                       .gate = executables_folder(invocation->arena, false, STR("")),
                       .json = option_given(invocation, "json")};
    checker.policies = map_new(&checker.memory);
    if (invocation->operands.count)
        check_command(&checker);
    else if (isatty(STDIN_FILENO))
        return trouble_saying(
            "give a command in quotes, as in: hooktally check 'git push --force'");
    else
        check_payloads(&checker);
    forget_policies(&checker);
    return checker.status;
}

const Verb verb_check = {
    .name = "check",
    .group = GROUP_GATE,
    .operands = "[COMMAND...]",
    .summary = "decide a command without running or recording it, and say why",
    .description =
        "Shows the commands and paths that were found, each rule that fired with its layer, and "
        "the exception to paste if a stop is wrong. With no COMMAND it reads hook payloads, one a "
        "line. Each call is taken as the first of a new session, and provenance is left out. Exits "
        "1 if anything would be reviewed or denied, and 2 if something could not be decided.",
    .options = (const Option[]){OPTION_JSON,
                                OPTION_CWD,
                                OPTION_POLICY,
                                {"host", host_choices, "whose payloads these are", 0},
                                {0}},
    .examples =
        (const Example[]){
            {"hooktally check 'cd .. && rm -r app'", "see what the gate would do"},
            {"hooktally check --json < payloads.jsonl", "decide many calls"},
            {"hooktally check --policy new.yaml 'make deploy'", "try a policy before using it"},
            {0}},
    .run = run,
};
