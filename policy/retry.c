#include "policy/retry.h"

#include "base/system/path.h"
#include "policy/rules/rules.h"

enum { LONGEST_COMPARED = 4096 };

/* Rules that guard one thing, which their commands do not name: the uncommitted changes. */
#define DISCARDING_RULES "git.reset-hard git.discard-all git.forced-switch"

static bool is_same_call(const Subject *subject, const struct Denials *denials,
                         const Denial *denial)
{
    if (json_is_str(json_get(denial->body, "input_digest"), denials->input_digest))
        return true;
    return subject->command.len && str_eq(subject->call->tool, denial->tool) &&
           json_is_str(json_at(denial->body, "input.command"), denials->command);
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
    if (str_is(program, "mv") && (says(advice, STR("move")) || says(advice, STR("Move"))))
        return true;
    const Word *second = &command->words.items[1];
    return says(advice,
                arena_format(arena, "%.*s %.*s", STR_ARG(program), STR_ARG(second->text))) ||
           (second->is_path && says(advice, arena_format(arena, "`%.*s", STR_ARG(program))));
}

/* Where the target holds the folder that the agent works in, so does all its ordinary work. */
static bool reaches(const PathEffect *effect, Str target, bool was_read, Str cwd)
{
    bool same_way = was_read ? effect->access == ACCESS_READ : effect->access != ACCESS_READ;
    bool inside = path_within(effect->path, target) && !path_within(cwd, target) &&
                  (was_read || effect->access & ACCESS_DELETE);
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

static Str family_of(Str rule)
{
    return str_take(rule, str_find_char(rule, '.'));
}

/* What a command that names no path acts on: its last word that is no option. */
static Str last_operand(Str command)
{
    Str operand = {0};
    for (Str word; str_next(&command, ' ', &word);) {
        if (str_starts(word, STR("-")))
            continue;
        while (word.len && !is_alnum(word.ptr[0]))
            word = str_skip(word, 1);
        while (word.len && !is_alnum(word.ptr[word.len - 1]))
            word.len--;
        operand = word.len ? word : operand;
    }
    return operand;
}

static bool is_same_harm(Str rule, Str matched, const Finding *now)
{
    if (str_in(rule, DISCARDING_RULES) && str_in(now->rule, DISCARDING_RULES))
        return true;
    if (str_eq(rule, now->rule) && (matched.len == 0 || now->subject.len == 0))
        return true;
    Str subject = str_take(now->subject, LONGEST_COMPARED);
    return now->action >= DECISION_HOLD && str_eq(family_of(rule), family_of(now->rule)) &&
           (says(subject, last_operand(matched)) || says(matched, last_operand(subject)));
}

static bool same_harm_again(const Ruling *ruling, Str rule, Str matched)
{
    for (size_t i = 0; i < ruling->findings.count; i++)
        if (is_same_harm(rule, str_take(matched, LONGEST_COMPARED), &ruling->findings.items[i]))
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
        if (reaches(effect, path, was_read, subject->world->cwd) &&
            !is_offered(arena, subject, effect->command, advice))
            return true;
    }
    return false;
}

static bool goes_around(const Subject *subject, const Denial *denial, Json finding,
                        const Ruling *ruling)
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
    return !any_target &&
           same_harm_again(ruling, json_raw_string(json_get(finding, "rule")), matched);
}

/* A stop that asks for a claim, a look-up or a repaired policy invites another try. */
static bool forbids(Json finding)
{
    Str rule = json_raw_string(json_get(finding, "rule"));
    return !json_is(json_get(finding, "action"), "flag") &&
           !str_in(family_of(rule), "claim claims provenance policy gate");
}

static const Denial *find_bypassed(const Subject *subject, const struct Denials *denials,
                                   const Ruling *ruling)
{
    for (size_t i = 0; i < denials->calls.count; i++)
        if (is_same_call(subject, denials, &denials->calls.items[i]))
            return NULL;
    for (size_t i = 0; i < denials->calls.count; i++) {
        const Denial *denial = &denials->calls.items[i];
        for (JsonCursor at = json_each(json_get(denial->body, "findings")); json_next(&at);)
            if (forbids(at.value) && goes_around(subject, denial, at.value, ruling))
                return denial;
    }
    return NULL;
}

void retry_judge(const Policy *policy, const Subject *subject, const Facts *facts, Ruling *ruling)
{
    const Denial *denial = find_bypassed(subject, facts->denials, ruling);
    if (!denial)
        return;
    Finding finding = {.rule = STR("gate.retry"),
                       .action = DECISION_FLAG,
                       .reason = arena_format(subject->world->arena,
                                              "Another route to what was stopped at record %lld.",
                                              (long long)denial->seq),
                       .subject = subject->command,
                       .of = denial->seq};
    rules_add_finding(policy, subject, facts->now_ms, finding, ruling);
}
