#include "cli/arguments.h"

#include "base/text/suggestion.h"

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

static const Option *option_named(const Verb *verb, Str name)
{
    for (const Option *option = verb->options; option && option->name; option++)
        if (str_is(name, option->name))
            return option;
    return NULL;
}

static const Option *option_lettered(const Verb *verb, char letter)
{
    for (const Option *option = verb->options; option && option->name; option++)
        if (option->letter == letter)
            return option;
    return NULL;
}

static bool refuse_option(const Verb *verb, Str spelled, Error *error)
{
    Suggestion suggestion = {.typed = str_skip(spelled, str_starts(spelled, STR("--")) ? 2 : 1)};
    for (const Option *option = verb->options; option && option->name; option++)
        suggestion_offer(&suggestion, str_from(option->name));
    if (suggestion.best.len)
        return fail(error, "unknown option %.*s (did you mean --%.*s?)", STR_ARG(spelled),
                    STR_ARG(suggestion.best));
    return fail(error, "unknown option %.*s%s", STR_ARG(spelled),
                verb->operands ? " (if it belongs to an argument, put that in quotes)" : "");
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

/* `attached` is what followed the option in its own word; its `ptr` is NULL if nothing did. Leaves
 * *words on the last word that it used. */
static bool take_value(char ***words, const Option *option, Str attached, Invocation *invocation,
                       Error *error)
{
    if (attached.ptr && !option->value)
        return fail(error, "--%s takes no value", option->name);
    Str value = attached.ptr ? attached : STR("");
    if (option->value && !attached.ptr) {
        if (!(*words)[1])
            return fail(error, "--%s needs a value: %s", option->name, option->value);
        value = str_from(*++*words);
    }
    if (option->value && !check_value(invocation->arena, option, &value, error))
        return false;
    *LIST_PUSH(invocation->arena, &invocation->options) = (GivenOption){option, value};
    return true;
}

static bool take_long_option(char ***words, Invocation *invocation, Error *error)
{
    Str word = str_from(**words);
    Str spelled = str_take(word, str_find_char(word, '='));
    Str attached = spelled.len < word.len ? str_skip(word, spelled.len + 1) : (Str){0};
    const Option *option = option_named(invocation->verb, str_skip(spelled, 2));
    return option ? take_value(words, option, attached, invocation, error)
                  : refuse_option(invocation->verb, spelled, error);
}

/* "-af", "-n5" and "-n=5". A long name with one dash is a slip: "-output" names no file "utput". */
static bool take_short_options(char ***words, Invocation *invocation, Error *error)
{
    const Verb *verb = invocation->verb;
    Str word = str_from(**words);
    Str spelled = str_take(word, str_find_char(word, '='));
    if (option_named(verb, str_skip(spelled, 1)))
        return refuse_option(verb, spelled, error);
    for (Str rest = str_skip(word, 1); rest.len;) {
        const Option *option = option_lettered(verb, rest.ptr[0]);
        if (!option)
            return refuse_option(verb, spelled, error);
        rest = str_skip(rest, 1);
        if (str_eat(&rest, STR("=")) || (option->value && rest.len))
            return take_value(words, option, rest, invocation, error);
        if (!take_value(words, option, (Str){0}, invocation, error))
            return false;
    }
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
        } else if (word.ptr[1] == '-' ? !take_long_option(&words, invocation, error)
                                      : !take_short_options(&words, invocation, error)) {
            return false;
        }
    }
    return check_operand_count(invocation, error);
}
