/* Secrets that nothing gives away but having been seen before. */
#include "ledger/redact/secret_values.h"

enum { LONGEST_FOLLOWED = 200, MOST_BREAKS = 6 };

/* Naming a program as a secret must not hide its runs. */
static bool starts_command(Str text, const char *place)
{
    while (place > text.ptr && place[-1] == ' ')
        place--;
    return place == text.ptr || str_has_char(STR(";|&(`\n"), place[-1]);
}

/* A word such as `user:value@host` is also tried in parts. */
static void find_in_word(SecretSearch *search, Str word, SecretTest *is_known, void *context)
{
    size_t starts[MOST_BREAKS + 1] = {0}, breaks = 0;
    for (size_t end = 1; end <= word.len; end++) {
        if (end < word.len &&
            (!str_has_char(STR("=:/@.?!"), word.ptr[end]) || breaks == MOST_BREAKS))
            continue;
        for (size_t i = 0; i <= breaks; i++) {
            Str part = str_skip(str_take(word, end), starts[i]);
            if (secret_is_worth_following(part) && is_known(context, part))
                secrets_add(search, part, "secret");
        }
        if (end < word.len)
            starts[++breaks] = end + 1;
    }
}

void secrets_find_again(SecretSearch *search, Str field, SecretTest *is_known, void *context)
{
    bool is_command = str_is(field, "command");
    for (Str rest = search->text; rest.len;) {
        Str word = secrets_run(rest, TOKEN_PUNCTUATION);
        if (word.len && word.len <= LONGEST_FOLLOWED &&
            !(is_command && starts_command(search->text, word.ptr)))
            find_in_word(search, word, is_known, context);
        rest = str_skip(rest, word.len);
        rest = str_skip(rest, 1 + secrets_is_escape(rest));
    }
}
