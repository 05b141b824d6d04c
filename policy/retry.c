#include "policy/retry.h"

#include "base/json_digest.h"
#include "base/path.h"
#include "policy/rules.h"

static bool is_same_call(Arena *arena, const Subject *subject, const Denial *denial)
{
    Json input = json_get(denial->body, "input");
    if (!str_eq(subject->call->tool, denial->tool))
        return false;
    if (subject->command.len)
        return json_is_str(json_get(input, "command"), subject->command);
    return digest_eq(json_digest(arena, input), json_digest(arena, subject->call->input));
}

static bool says(Str advice, Str words)
{
    for (size_t at; words.len && (at = str_find(advice, words)) != STR_NOT_FOUND;) {
        bool starts_word = at == 0 || !is_alnum(advice.ptr[at - 1]);
        advice = str_skip(advice, at + words.len);
        if (starts_word && (advice.len == 0 || !is_alnum(advice.ptr[0])))
            return true;
    }
    return false;
}

/* Advice names a command by its program and subcommand, or by its program in backquotes. */
static bool is_offered(Arena *arena, const Subject *subject, int command_index, Str advice)
{
    if (command_index < 0)
        return says(advice, arena_format(arena, "%.*s tool", STR_ARG(subject->call->tool)));
    const Command *command = &subject->effects.commands.items[command_index];
    Str program = command->program;
    if (command->words.count < 2)
        return false;
    const Word *second = &command->words.items[1];
    return says(advice,
                arena_format(arena, "%.*s %.*s", STR_ARG(program), STR_ARG(second->text))) ||
           (second->is_path && says(advice, arena_format(arena, "`%.*s", STR_ARG(program))));
}

static bool reaches(const PathEffect *effect, Str target, bool was_read)
{
    bool same_way = was_read ? effect->access == ACCESS_READ : effect->access != ACCESS_READ;
    bool inside = path_within(effect->path, target) && (was_read || effect->access & ACCESS_DELETE);
    return same_way && !(effect->traits & (TRAIT_DRY_RUN | TRAIT_METADATA)) &&
           (path_eq(effect->path, target) || inside ||
            (effect->access & ACCESS_DELETE && effect_reaches(effect, target)));
}

/* A finding's subject is the path itself, or the command that names it. */
static bool is_target(Str path, Str finding_subject)
{
    return path_is_absolute(finding_subject) && !str_has_char(finding_subject, ' ')
               ? path_eq(path, finding_subject)
               : path_eq(path, finding_subject) || says(finding_subject, path_name(path));
}

static bool same_rule_again(const Verdict *verdict, Json rule)
{
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (json_is_str(rule, verdict->findings.items[i].rule))
            return true;
    return false;
}

static bool reaches_target(const Subject *subject, Json target, Str advice)
{
    Arena *arena = subject->world->arena;
    Str path = json_get_string(arena, target, "path");
    bool was_read = json_is(json_get(target, "access"), "read");
    for (size_t i = 0; i < subject->effects.paths.count; i++) {
        const PathEffect *effect = &subject->effects.paths.items[i];
        if (reaches(effect, path, was_read) && !is_offered(arena, subject, effect->command, advice))
            return true;
    }
    return false;
}

static bool goes_around(const Subject *subject, const Denial *denial, Json finding,
                        const Verdict *verdict)
{
    Arena *arena = subject->world->arena;
    Str matched = json_get_string(arena, finding, "subject");
    Str advice = json_get_string(arena, finding,
                                 json_exists(json_get(finding, "instead")) ? "instead" : "reason");
    bool any_target = false;
    for (JsonCursor at = json_each(json_get(denial->body, "paths")); json_next(&at);) {
        if (!is_target(json_get_string(arena, at.value, "path"), matched))
            continue;
        any_target = true;
        if (reaches_target(subject, at.value, advice))
            return true;
    }
    return !any_target && same_rule_again(verdict, json_get(finding, "rule"));
}

/* A stop that asks for a claim, a look-up or a repaired policy invites another try. */
static bool forbids(Json finding)
{
    Str rule = json_raw_string(json_get(finding, "rule"));
    Str family = str_take(rule, str_find_char(rule, '.'));
    return !json_is(json_get(finding, "action"), "flag") &&
           !str_in(family, "claim claims provenance policy gate");
}

const Denial *retry_find(const Subject *subject, const struct Denials *denials,
                         const Verdict *verdict)
{
    for (size_t i = 0; i < denials->calls.count; i++)
        if (is_same_call(subject->world->arena, subject, &denials->calls.items[i]))
            return NULL;
    for (size_t i = 0; i < denials->calls.count; i++) {
        const Denial *denial = &denials->calls.items[i];
        for (JsonCursor at = json_each(json_get(denial->body, "findings")); json_next(&at);)
            if (forbids(at.value) && goes_around(subject, denial, at.value, verdict))
                return denial;
    }
    return NULL;
}

void retry_judge(const Policy *policy, const Subject *subject, const Facts *facts, Verdict *verdict)
{
    const Denial *denial = retry_find(subject, facts->denials, verdict);
    if (!denial)
        return;
    Finding finding = {.rule = STR(RETRY_RULE),
                       .action = DECISION_FLAG,
                       .reason = arena_format(subject->world->arena,
                                              "Another route to what was stopped at record %lld.",
                                              (long long)denial->seq),
                       .subject = subject->command};
    rules_add_finding(policy, subject, facts->now_ms, finding, verdict);
}
