/* A ruling, for the person who wants to know why. */
#include <stdio.h>

#include "base/system/clock.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "cli/gate/policy_view.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "policy/rules/rules.h"
#include "policy/schema/value.h"

enum { MOST_LISTED = 40, LONGEST_LINE = 300, SUGGESTED_DAYS = 30, MOST_EXCEPTIONS_A_RULE = 16 };

static void print_row(Arena *arena, const char *label, Str text)
{
    Str shown = text_line(arena, text, LONGEST_LINE);
    if (shown.len)
        printf("  %s %.*s\n", styled(arena, STYLE_DIM, arena_format(arena, "%-8s", label)),
               STR_ARG(shown));
}

/* `remark`, then the names of the traits, with commas between. */
static Str with_traits(Arena *arena, Str remark, Traits traits)
{
    Buf out = buf_new(arena);
    buf_add(&out, remark);
    for (Str rest = STR(TRAIT_NAMES), name; str_next(&rest, ' ', &name); traits >>= 1)
        if (traits & 1)
            buf_format(&out, "%s%.*s", out.len ? ", " : "", STR_ARG(name));
    return buf_str(&out);
}

static void print_command(Arena *arena, const Command *command)
{
    print_row(arena, "runs", command->text);
    if (!str_eq(command->canonical, command->text) && !(command->traits & TRAIT_WRAPPER))
        print_row(arena, "  as", command->canonical);
    print_row(arena, "  script", command->script);
    print_row(arena, "  traits", with_traits(arena, STR(""), command->traits));
}

static void print_path(Arena *arena, const PathEffect *path)
{
    Str verb = arena_format(arena, "%.*ss", STR_ARG(access_name(path->access)));
    Str remarks = with_traits(arena, place_name(path->place), path->traits & TRAITS_OF_PATHS);
    print_row(arena, verb.ptr,
              arena_format(arena, "%.*s (%.*s)", STR_ARG(path->path), STR_ARG(remarks)));
}

void explain_subject(const Subject *subject)
{
    Arena *arena = subject->world->arena;
    const Effects *effects = &subject->effects;
    if (subject->command.len == 0)
        print_row(arena, "tool", subject->call->tool);
    for (size_t i = 0; i < effects->commands.count && i < MOST_LISTED; i++)
        print_command(arena, &effects->commands.items[i]);
    for (size_t i = 0; i < effects->paths.count && i < MOST_LISTED; i++)
        print_path(arena, &effects->paths.items[i]);
    if (effects->commands.count > MOST_LISTED || effects->paths.count > MOST_LISTED)
        print_row(arena, "", STR("and more; `check --json` lists them"));
}

/* "built-in", or "user, ~/.config/hooktally/policy.yaml:12". */
static Str origin_of(Arena *arena, const Policy *policy, const Finding *finding)
{
    for (size_t i = 1; i < policy->sources.count; i++) {
        const PolicyFile *source = &policy->sources.items[i];
        for (size_t j = 0;
             source->layer == finding->layer && source->image && j < source->image->rule_count;
             j++) {
            const RuleEntry *entry = &source->image->rules[j];
            if (json_is_str(json_get(image_json(source->image, entry->definition), "id"),
                            finding->rule))
                return arena_format(arena, "%s, %s:%u", layer_name(finding->layer).ptr,
                                    words_path(arena, source->file, STR("")).ptr, entry->line);
        }
    }
    return layer_name(finding->layer);
}

static Str exact_pattern(Arena *arena, Str text)
{
    Buf json = buf_new(arena);
    json_put_str(&json, NULL, arena_format(arena, "^%s$", pattern_escape(arena, text).ptr));
    return value_text(arena, &(Key){.type = KEY_REGEX}, json_written(&json));
}

/* The narrowest exception that would let this finding through; empty if the user can make none. */
static Str exception_for(const Policy *policy, const Subject *subject, const Finding *finding)
{
    Arena *arena = subject->world->arena;
    if (finding->action < DECISION_HOLD || finding->always ||
        str_is(finding->rule, "policy.invalid") || str_starts(finding->rule, STR("claims.")) ||
        (finding->layer == LAYER_BUILT_IN && policy_locks(policy, "packs")))
        return STR("");
    const char *key = finding->subject.len ? "path" : "tool";
    for (size_t i = 0; i < subject->effects.commands.count; i++)
        key = str_eq(subject->effects.commands.items[i].text, finding->subject) ? "command" : key;
    Str pattern =
        exact_pattern(arena, finding->subject.len ? finding->subject : subject->call->tool);
    Timestamp until = timestamp_format(clock_now_ms() + SUGGESTED_DAYS * DAY_MS);
    return arena_format(arena, "{rule: %.*s, %s: %.*s, until: %.10s, reason: Say why.}",
                        STR_ARG(finding->rule), key, STR_ARG(pattern), until.text);
}

/* The call without the path or command that reads `text`. Paths name their command by position,
 * so a command is blanked and not taken out. */
static Subject without(const Subject *subject, Str text)
{
    Arena *arena = subject->world->arena;
    const Effects *all = &subject->effects;
    Subject rest = *subject;
    rest.effects = (Effects){0};
    for (size_t i = 0; i < all->commands.count; i++) {
        Command command = all->commands.items[i];
        if (str_eq(command.text, text))
            command = (Command){.words = command.words};
        *LIST_PUSH(arena, &rest.effects.commands) = command;
    }
    for (size_t i = 0; i < all->paths.count; i++)
        if (!str_eq(all->paths.items[i].path, text))
            *LIST_PUSH(arena, &rest.effects.paths) = all->paths.items[i];
    return rest;
}

/* Moves `finding` on to its rule's next hit in `rest`; false if there is none. */
static bool next_hit(const Policy *policy, Subject *rest, Finding *finding)
{
    Ruling ruling = {0};
    Error error;
    *rest = without(rest, finding->subject);
    if (!rules_judge(policy, rest, clock_now_ms(), &ruling, &error))
        return false;
    for (size_t i = 0; i < ruling.findings.count; i++) {
        const Finding *next = &ruling.findings.items[i];
        if (str_eq(next->rule, finding->rule) && next->layer == finding->layer &&
            next->subject.len && !str_eq(next->subject, finding->subject)) {
            *finding = *next;
            return true;
        }
    }
    return false;
}

/* A finding names its rule's first hit, and an exception covers only one. False if the user can
 * make none. */
static bool add_exceptions(const Policy *policy, Subject subject, Finding finding, StrList *list)
{
    size_t added = 0;
    do {
        Str exception = exception_for(policy, &subject, &finding);
        if (exception.len == 0)
            return false;
        str_list_add(subject.world->arena, list, exception);
    } while (++added < MOST_EXCEPTIONS_A_RULE && next_hit(policy, &subject, &finding));
    return true;
}

static void print_finding(Arena *arena, const Policy *policy, const Finding *finding, Str action)
{
    Str origin = text_visible(arena, origin_of(arena, policy, finding));
    printf("\n%s %s (%.*s)\n", styled(arena, style_of_decision(action), action),
           styled(arena, STYLE_NAME, finding->rule), STR_ARG(origin));
    print_row(arena, "on", finding->subject);
    print_row(arena, "why", finding->reason);
    print_row(arena, "instead", finding->instead);
    print_row(arena, "detail", finding->detail);
}

static void print_exceptions(const Policy *policy, const Subject *subject, const Ruling *ruling)
{
    Arena *arena = subject->world->arena;
    StrList exceptions = {0};
    for (size_t i = 0; i < ruling->findings.count; i++) {
        Finding finding = ruling->findings.items[i];
        if (finding.action >= DECISION_HOLD &&
            !add_exceptions(policy, *subject, finding, &exceptions))
            return;
    }
    Buf lines = buf_new(arena);
    for (size_t i = 0; i < exceptions.count; i++)
        buf_format(&lines, "  - %.*s\n", STR_ARG(exceptions.items[i]));
    Str text = text_visible(arena, buf_str(&lines));
    Str file = text_visible(arena, words_path(arena, place_user_policy(arena), STR("")));
    bool has_list = false;
    for (const PolicyFile *source = policy->sources.items;
         source < policy->sources.items + policy->sources.count; source++)
        has_list |=
            source->layer == LAYER_USER && source->image && source->image->exceptions.length;
    if (text.len)
        printf("\nIf this stop is wrong, add to %s%.*s:\n\n%s%.*s",
               has_list ? "the `except` list in " : "", STR_ARG(file), has_list ? "" : "except:\n",
               STR_ARG(text));
}

static bool only_observed(const Policy *policy, const Ruling *ruling)
{
    const Finding *enforced = ruling_strictest(ruling, policy_observes(policy));
    return ruling->decision >= DECISION_HOLD && (!enforced || enforced->action < DECISION_HOLD);
}

void explain_ruling(const Policy *policy, const Subject *subject, const Ruling *ruling)
{
    Arena *arena = subject->world->arena;
    Str decision = decision_name(ruling->decision);
    printf("%s%s\n", styled(arena, style_of_decision(decision), decision),
           only_observed(policy, ruling) ? " (observe mode: recorded, but not stopped)" : "");
    explain_subject(subject);
    for (Decision action = DECISION_DENY; action > DECISION_PASS; action--)
        for (size_t i = 0; i < ruling->findings.count; i++)
            if (ruling->findings.items[i].action == action)
                print_finding(arena, policy, &ruling->findings.items[i], decision_name(action));
    for (size_t i = 0; i < ruling->excepted.count; i++)
        print_finding(arena, policy, &ruling->excepted.items[i], STR("set aside"));
    print_exceptions(policy, subject, ruling);
}

void explain_as_json(const Policy *policy, const Subject *subject, const Ruling *ruling, Buf *out)
{
    ruling_write_summary(ruling, out);
    json_put_str(out, "tool", subject->call->tool);
    json_put_some(out, "call", subject->call->id);
    if (only_observed(policy, ruling))
        json_put_text(out, "mode", "observe");
    json_open_array(out, "commands");
    for (size_t i = 0; i < subject->effects.commands.count; i++)
        json_put_str(out, NULL, subject->effects.commands.items[i].text);
    json_close_array(out);
    effects_write_paths(&subject->effects, out);
    ruling_write_findings(ruling, out);
    StrList exceptions = {0};
    for (size_t i = 0; i < ruling->findings.count; i++)
        add_exceptions(policy, *subject, ruling->findings.items[i], &exceptions);
    if (exceptions.count)
        json_put_list(out, "except", &exceptions);
}
