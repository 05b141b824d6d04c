/* Secrets that the word before them gives away: an option, a keyword, a scheme. */
#include "ledger/redact/secret_values.h"

enum { SHORTEST_BEARER = 20, MOST_OPTIONS = 3 };

static Str command_before(const SecretSearch *search, Str word)
{
    Str before = str_between(search->text.ptr, word.ptr);
    if (before.len > COMMAND_REACH)
        before = str_skip(before, before.len - COMMAND_REACH);
    for (const char *end = ";|&"; *end; end++)
        before = str_skip(before, str_find_last_char(before, *end) + 1);
    return before;
}

/* Whether `program` stands before `word` in the same command. */
static bool follows(const SecretSearch *search, Str word, Str program)
{
    Str before = command_before(search, word);
    while ((before = str_skip(before, str_find_char(before, program.ptr[0]))).len) {
        if (str_starts(before, program))
            return true;
        before = str_skip(before, 1);
    }
    return false;
}

/* The password in curl's "-u name:password". */
static void find_user_option(SecretSearch *search, Str rest)
{
    rest = str_take(rest, LONGEST_SECRET_VALUE);
    size_t quoted = secrets_quote_length(rest);
    rest = str_skip(rest, quoted);
    rest = str_skip(rest, secrets_run(rest, "_-.@/").len);
    if (str_eat(&rest, STR(":")))
        secrets_in_literal(search,
                           secrets_run(rest, quoted ? TOKEN_PUNCTUATION "$&," : TOKEN_PUNCTUATION),
                           NAME_OF_PASSWORD);
}

/* Where the login starts, if `option` is curl's -u in any of its spellings. */
static Str login_after(Str option, Str rest)
{
    if (str_in(option, "--user --proxy-user") ||
        (option.len < 7 && option.ptr[1] != '-' && str_ends(option, STR("u"))))
        return str_skip(rest, 1);
    bool attached = option.ptr[1] == 'u' && str_starts(rest, STR(":"));
    return attached ? rest : STR("");
}

static bool takes_password(const SecretSearch *search, Str option)
{
    if (str_is(option, "-p"))
        return follows(search, option, STR("sshpass")) || follows(search, option, STR("login ")) ||
               follows(search, option, STR("mongo"));
    return (str_is(option, "-a") && follows(search, option, STR("redis-cli"))) ||
           (str_is(option, "-P") &&
            (follows(search, option, STR("sqlcmd")) || follows(search, option, STR("zip ")))) ||
           (str_is(option, "-k") && follows(search, option, STR("openssl "))) ||
           (str_is(option, "-w") && follows(search, option, STR("ldap")));
}

/* `gh secret set A --body …`, `aws ssm put-parameter --name /db/password --value …`. */
static bool gives_secret(const SecretSearch *search, Str option, Str rest)
{
    if (!str_in(option, "--body -b --value --from-literal"))
        return false;
    Str command = command_before(search, option);
    for (Str word; str_next(&command, ' ', &word);)
        if (str_in(word, "secret secrets SecureString") ||
            (str_is(option, "--value") &&
             secret_name_kind(secrets_run(str_skip(word, secrets_quote_length(word)), "_-./")) >=
                 NAME_OF_KEY))
            return true;
    return str_contains(str_take(rest, COMMAND_REACH), STR("--type SecureString"));
}

static void find_after_option(SecretSearch *search, Str option, Str rest)
{
    bool spaced = str_starts(rest, STR(" "));
    Str value = secrets_skip_blanks(rest);
    Str login = login_after(option, rest);
    NameKind kind = spaced ? secret_name_kind(option) : NAME_HARMLESS;
    if (spaced && str_starts(option, STR("-pass")) && str_eat(&value, STR("pass:"))) {
        secrets_in_value(search, value, NAME_OF_PASSWORD, true);
    } else if (kind != NAME_HARMLESS && !(option.ptr[1] == 'p' && option.len > 9)) {
        secrets_in_value(search, value, kind, kind == NAME_OF_PASSWORD);
    } else if ((spaced || str_starts(rest, STR("="))) && gives_secret(search, option, rest)) {
        value = spaced ? value : str_skip(rest, 1);
        if (str_is(option, "--from-literal")) /* KEY=VALUE */
            value = str_skip(value, secrets_run(value, "_-.").len + 1);
        secrets_in_value(search, value, NAME_OF_TOKEN, true);
    } else if (login.len && follows(search, option, STR("curl"))) {
        find_user_option(search, login);
    } else if (spaced && option.len == 2) {
        if (takes_password(search, option))
            secrets_in_value(search, value, NAME_OF_PASSWORD, true);
    } else if (str_starts(option, STR("-p")) &&
               (follows(search, option, STR("mysql")) || follows(search, option, STR("mariadb")))) {
        secrets_in_value(search, str_between(option.ptr + 2, rest.ptr + rest.len), NAME_OF_PASSWORD,
                         true);
    }
}

/* `ENV DB_PASSWORD …`, `#define API_KEY …`, fish's `set -x TOKEN …` and `git config a.token …`. */
static void find_after_setter(SecretSearch *search, Str rest)
{
    int options = 0;
    for (; options < MOST_OPTIONS && str_starts(rest, STR("-")); options++)
        rest = secrets_skip_blanks(
            str_skip(rest, secrets_run(str_take(rest, COMMAND_REACH), "-").len));
    Str key = secrets_run(str_take(rest, COMMAND_REACH), "_-./:");
    size_t colon = str_find_last_char(key, ':');
    Str name = colon == STR_NOT_FOUND ? key : str_skip(key, colon + 1);
    rest = str_skip(rest, key.len);
    NameKind kind = STR_STARTS_ANY(rest, " ", "\t") ? secret_name_kind(name) : NAME_HARMLESS;
    Str value = secrets_skip_blanks(rest);
    Str word = secrets_run(str_take(value, COMMAND_REACH), "");
    /* Prose goes on: "set API_TOKEN before you start". */
    if (kind != NAME_HARMLESS && !str_starts(value, STR("=")))
        secrets_in_value(search, value, kind,
                         secret_name_is_capitals(name) &&
                             (options || str_starts(str_skip(value, word.len), STR("\n"))));
}

static void find_after_keyword(SecretSearch *search, Str word, Str rest)
{
    bool quoted = str_starts(rest, STR("'"));
    if (str_in(word, "Bearer bearer BEARER")) {
        Str start = secrets_run(str_take(rest, SHORTEST_BEARER), "_-");
        secrets_in_value(search, rest, NAME_OF_TOKEN, start.len == SHORTEST_BEARER);
    } else if (str_in(word, "echo printf")) {
        secrets_after_echo(search, rest);
    } else if (str_in(word, "ENV set setenv define config")) {
        find_after_setter(search, rest);
    } else if (str_is(word, "or")) {
        secrets_in_fallback(search, word);
    } else if (str_in(word, "requirepass masterauth") ||
               (str_is(word, "password") && follows(search, word, STR("machine ")) &&
                follows(search, word, STR("login ")))) {
        secrets_in_value(search, rest, NAME_OF_PASSWORD, true);
    } else if (quoted && (str_in(word, "PASSWORD password") ||
                          (str_is(word, "BY") && follows(search, word, STR("IDENTIFIED "))) ||
                          (str_is(word, "by") && follows(search, word, STR("identified "))))) {
        secrets_in_value(search, rest, NAME_OF_PASSWORD, false);
    }
}

/* Its first letter and length rule out nearly every word at no cost. */
static bool could_be_keyword(Str word)
{
    switch (to_lower(word.ptr[0])) {
    case 'b': return word.len == 2 || word.len == 6;
    case 'c':
    case 'd': return word.len == 6;
    case 'o': return word.len == 2;
    case 'e': return word.len == 3 || word.len == 4;
    case 'm': return word.len == 10;
    case 'p': return word.len == 6 || word.len == 8;
    case 'r': return word.len == 11;
    case 's': return word.len == 3 || word.len == 6;
    default: return false;
    }
}

void secrets_after_word(SecretSearch *search, Str word)
{
    bool is_option = word.ptr[0] == '-' && word.len > 1;
    if (!is_option && !could_be_keyword(word))
        return;
    Str rest = str_between(word.ptr + word.len, search->text.ptr + search->text.len);
    if (is_option)
        find_after_option(search, word, rest);
    else if (str_starts(rest, STR(" ")))
        find_after_keyword(search, word, secrets_skip_blanks(rest));
}
