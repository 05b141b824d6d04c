/* A ruling, for the person who wants to know why. */
#include <stdio.h>

#include "base/system/clock.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "cli/gate/exceptions.h"
#include "cli/gate/policy_view.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"

enum { MOST_LISTED = 40, LONGEST_LINE = 300, SUGGESTED_DAYS = 30 };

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
    for (size_t i = 0; i < command->branches.count; i++)
        print_row(arena, "  branch", command->branches.items[i]);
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

static bool add_exceptions(const Policy *policy, Subject subject, Finding finding, StrList *list)
{
    Timestamp until = timestamp_format(clock_now_ms() + SUGGESTED_DAYS * DAY_MS);
    Str terms = arena_format(subject.world->arena, ", until: %.10s, reason: Say why.", until.text);
    return exceptions_suggest(policy, subject, finding, terms, list);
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
    for (const PolicyFile *source = policy->sources.items; source < LIST_END(policy->sources);
         source++)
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
