#include "cli/arguments.h"

#include "base/text.h"

static size_t words_matched(const Verb *verb, char **words)
{
    size_t count = 0;
    for (Str rest = str_from(verb->name), word; str_next(&rest, ' ', &word); count++)
        if (!words[count] || !str_is(word, words[count]))
            return 0;
    return count;
}

const Verb *arguments_take_verb(char ***words)
{
    const Verb *found = NULL;
    size_t most = 0;
    for (const Verb *const *verb = all_verbs; *verb; verb++) {
        size_t count = words_matched(*verb, *words);
        if (count > most) {
            found = *verb;
            most = count;
        }
    }
    *words += most;
    return found;
}

static const Option *find_option(const Verb *verb, Str spelled, Error *error)
{
    Str name = spelled;
    bool is_long = str_eat(&name, STR("--"));
    Suggestion suggestion = {.typed = is_long ? name : str_skip(name, 1)};
    for (const Option *option = verb->options; option && option->name; option++) {
        if (is_long ? str_is(name, option->name) : name.len == 2 && name.ptr[1] == option->letter)
            return option;
        suggestion_offer(&suggestion, str_from(option->name));
    }
    if (suggestion.best.len)
        error_set(error, "unknown option %.*s (did you mean --%.*s?)", STR_ARG(spelled),
                  STR_ARG(suggestion.best));
    else
        error_set(error, "unknown option %.*s%s", STR_ARG(spelled),
                  verb->operands ? " (if it belongs to an argument, put that in quotes)" : "");
    return NULL;
}

/* An empty value is usually a script's unset variable. A choice gets the table's letter case. */
static bool check_value(Arena *arena, const Option *option, Str *value, Error *error)
{
    Str choices = str_from(option->value);
    if (!str_has_char(choices, '|') && (value->len || str_is(choices, "TEXT")))
        return true;
    for (Str choice; str_next(&choices, '|', &choice);)
        if (str_eq_nocase(choice, *value)) {
            *value = arena_copy(arena, choice);
            return true;
        }
    return fail(error, "--%s takes %s, not '%s'", option->name, option->value, value->ptr);
}

/* Leaves *words on the last word that it used. */
static bool take_option(char ***words, Invocation *invocation, Error *error)
{
    Str word = str_from(**words);
    Str spelled = str_take(word, str_find_char(word, '='));
    const Option *option = find_option(invocation->verb, spelled, error);
    if (!option)
        return false;
    bool attached = spelled.len < word.len;
    if (attached && !option->value)
        return fail(error, "--%s takes no value", option->name);
    Str value = str_skip(word, spelled.len + 1);
    if (option->value && !attached) {
        if (!(*words)[1])
            return fail(error, "--%s needs a value: %s", option->name, option->value);
        value = str_from(*++*words);
    }
    if (option->value && !check_value(invocation->arena, option, &value, error))
        return false;
    *LIST_PUSH(invocation->arena, &invocation->options) = (GivenOption){option, value};
    return true;
}

/* The usage text says how many operands there may be: "A [B]" is one or two. */
static bool check_operand_count(const Invocation *invocation, Error *error)
{
    Str usage = str_from(invocation->verb->operands);
    size_t given = invocation->operands.count, allowed = 0;
    for (Str rest = usage, operand; str_next(&rest, ' ', &operand); allowed++)
        if (allowed >= given && !str_starts(operand, STR("[")))
            return fail(error, "missing %.*s", STR_ARG(operand));
    if (given > allowed && !str_contains(usage, STR("...")))
        return fail(error, "unexpected argument '%s'", invocation->operands.items[allowed].ptr);
    return true;
}

bool arguments_parse(char **words, Invocation *invocation, bool *wants_help, Error *error)
{
    for (bool options_ended = false; *words; words++) {
        Str word = str_from(*words);
        if (options_ended || word.len < 2 || word.ptr[0] != '-') {
            str_list_add(invocation->arena, &invocation->operands, word);
        } else if (str_is(word, "--")) {
            options_ended = true;
        } else if (str_in(word, "--help -h")) {
            *wants_help = true;
            return true;
        } else if (!take_option(&words, invocation, error)) {
            return false;
        }
    }
    return check_operand_count(invocation, error);
}
