/* Secrets that only what stands before them gives away: NAME=value, an option, a URL's login. */
#include "ledger/secrets.h"

enum { LONGEST_NAME = 64, LONGEST_VALUE = 4096, SHORTEST_VALUE = 4, COMMAND_REACH = 200 };

typedef enum { NAME_HARMLESS, NAME_OF_TOKEN, NAME_OF_PASSWORD } NameKind;

static bool ends_with_any(Str text, const char *endings)
{
    for (Str rest = str_from(endings), ending; str_next(&rest, ' ', &ending);)
        if (str_ends(text, ending))
            return true;
    return false;
}

static bool has_lower(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_lower(text.ptr[i]))
            return true;
    return false;
}

/* The last two letters rule out nearly every name at no cost. */
static bool ends_like_a_secret(Str name)
{
    static const char endings[] = "rdwdseetenysssthalsiglsoniepwey";
    if (name.len < 3)
        return false;
    char pair[] = {to_lower(name.ptr[name.len - 2]), to_lower(name.ptr[name.len - 1])};
    return str_contains((Str){endings, sizeof endings - 1}, (Str){pair, 2});
}

static NameKind kind_of_name(Str name)
{
    if (name.len > LONGEST_NAME || !ends_like_a_secret(name))
        return NAME_HARMLESS;
    char letters[LONGEST_NAME];
    Str plain = {letters, 0};
    for (size_t i = 0; i < name.len; i++)
        if (is_alnum(name.ptr[i]))
            letters[plain.len++] = to_lower(name.ptr[i]);
    if (ends_with_any(plain, "password passwd passphrase secret") ||
        ends_with_any(name, "_PASS _pass .pass -pass _PWD _pwd Pwd _PW"))
        return NAME_OF_PASSWORD;
    if (ends_with_any(plain, "pagetoken nexttoken continuationtoken publickey"))
        return NAME_HARMLESS;
    bool is_token = ends_with_any(plain, "token apikey accesskey secretkey privatekey accountkey "
                                         "signingkey encryptionkey masterkey licensekey authkey "
                                         "credential credentials secretkeybase") ||
                    str_in(plain, "auth authorization cookie setcookie sig xamzsignature") ||
                    (!has_lower(name) && ends_with_any(name, "_KEY _AUTH"));
    return is_token ? NAME_OF_TOKEN : NAME_HARMLESS;
}

static bool is_placeholder(Str value)
{
    int64_t number = 0;
    return value.len < SHORTEST_VALUE || (value.len < 6 && str_to_int(value, &number)) ||
           str_has_char(STR("~.-*%"), value.ptr[0]) ||
           (value.ptr[0] == '/' && value.len < 30 && has_lower(value)) ||
           str_contains(value, STR("://")) ||
           str_in(value, "true false True False null NULL None none undefined string String text "
                         "Bearer Basic bearer basic Token token required optional include "
                         "same-origin omit write read inherit");
}

static bool reads_as_identifier(Str value)
{
    size_t digits = 0;
    for (size_t i = 0; i < value.len; i++) {
        digits += is_digit(value.ptr[i]);
        if (!is_alnum(value.ptr[i]) && !str_has_char(STR("_.:?!"), value.ptr[i]))
            return false;
    }
    return digits == 0 || (digits < 3 && str_has_char(value, '.'));
}

/* In `token = next_token` the value is code. A literal, an environment variable's value and a
 * password that ends its line are not. */
static bool bare_value_is_secret(Str value, Str after, NameKind kind, bool is_setting)
{
    if (is_placeholder(value) || (after.len && str_has_char(STR("([<"), after.ptr[0])))
        return false;
    if (is_setting || !reads_as_identifier(value))
        return true;
    bool ends_line = after.len == 0 || after.ptr[0] == '\n' || after.ptr[0] == '\r';
    return kind == NAME_OF_PASSWORD && ends_line && secrets_run(value, "!").len == value.len &&
           kind_of_name(value) == NAME_HARMLESS;
}

/* Text with spaces or substitutions in it could be a command, and stays. */
static void find_in_literal(SecretSearch *search, Str value)
{
    for (size_t i = 0; i < value.len; i++)
        if (is_space(value.ptr[i]) || value.ptr[i] == '`')
            return;
    if (!is_placeholder(value) && !str_has_char(STR("$<{["), value.ptr[0]) &&
        !str_contains(value, STR("$(")) && !str_contains(value, STR("${")))
        secrets_add_runs(search, value, 1, "secret");
}

static void find_value(SecretSearch *search, Str rest, NameKind kind, bool is_setting)
{
    rest = str_take(rest, LONGEST_VALUE);
    size_t escaped = str_starts(rest, STR("\\\""));
    if (escaped || str_starts(rest, STR("\"")) || str_starts(rest, STR("'"))) {
        Str quote = str_take(rest, escaped + 1), inside = str_skip(rest, escaped + 1);
        find_in_literal(search, str_take(inside, str_find(inside, quote)));
        return;
    }
    Str value = secrets_run(rest, TOKEN_PUNCTUATION);
    if (bare_value_is_secret(value, str_skip(rest, value.len), kind, is_setting))
        secrets_add(search, value, "secret");
}

static Str skip_blanks(Str text)
{
    for (int i = 0; i < 40 && text.len && (text.ptr[0] == ' ' || text.ptr[0] == '\t'); i++)
        text = str_skip(text, 1);
    return text;
}

static Str name_before(Str before)
{
    for (int i = 0;
         i < 40 && before.len && str_has_char(STR(" \t\"'\\]"), before.ptr[before.len - 1]); i++)
        before.len--;
    size_t start = before.len;
    while (start > 0 && before.len - start <= LONGEST_NAME &&
           (is_alnum(before.ptr[start - 1]) || before.ptr[start - 1] == '_' ||
            before.ptr[start - 1] == '-' || before.ptr[start - 1] == '.'))
        start--;
    return str_skip(before, start);
}

static void find_login(SecretSearch *search, Str rest)
{
    Str authority = secrets_run(str_take(rest, 512), "_-+=.~@%^*!:,$#&");
    size_t at = str_find_last_char(authority, '@');
    if (at == STR_NOT_FOUND)
        return;
    Str login = str_take(authority, at);
    size_t colon = str_find_char(login, ':');
    Str password = colon == STR_NOT_FOUND ? login : str_skip(login, colon + 1);
    if (password.len >= (colon == STR_NOT_FOUND ? 20U : 1U) && password.ptr[0] != '$')
        secrets_add_runs(search, password, 1, "password");
}

/* The secret found last covers this place, so looking again would only cost time. */
static bool already_covered(const SecretSearch *search, const char *place)
{
    const Secret *last = search->found.count ? &search->found.items[search->found.count - 1] : NULL;
    return last && place >= last->text.ptr && place < last->text.ptr + last->text.len;
}

void secrets_after_separator(SecretSearch *search, size_t at)
{
    char separator = search->text.ptr[at];
    Str before = str_take(search->text, at), rest = str_skip(search->text, at + 1);
    if (separator == ':' && str_eat(&rest, STR("//"))) {
        find_login(search, rest);
        return;
    }
    Str name = name_before(before);
    NameKind kind = kind_of_name(name);
    if (kind == NAME_HARMLESS || already_covered(search, name.ptr) ||
        (rest.len && rest.ptr[0] == separator))
        return;
    char lead = (char)(name.ptr > before.ptr ? name.ptr[-1] : '\n');
    if (separator == '>' && lead != '<')
        return;
    if (separator == '>') {
        find_in_literal(search, str_take(rest, str_find_char(str_take(rest, LONGEST_VALUE), '<')));
        return;
    }
    bool tight = separator == '=' && str_ends(before, name) && !str_starts(rest, STR(" "));
    str_eat(&rest, separator == ':' ? STR("=") : STR(">"));
    rest = skip_blanks(rest);
    if (!str_eat(&rest, STR("Basic ")) && !str_eat(&rest, STR("token ")))
        str_eat(&rest, STR("Token "));
    bool in_list = lead == '?' || lead == '&' || lead == ';' || name.ptr[0] == '-';
    bool spaced_password =
        kind == NAME_OF_PASSWORD && lead == ' ' &&
        str_starts(str_skip(rest, secrets_run(str_take(rest, LONGEST_VALUE), "").len), STR(" "));
    find_value(search, rest, kind, tight && (!has_lower(name) || in_list || spaced_password));
}

void secrets_in_field(SecretSearch *search, Str field)
{
    Str value = search->text;
    if (kind_of_name(field) == NAME_HARMLESS || value.len > LONGEST_VALUE)
        return;
    if (!str_eat(&value, STR("Basic ")))
        str_eat(&value, STR("token "));
    find_in_literal(search, value);
}

static bool follows(const SecretSearch *search, Str word, Str program)
{
    Str before = str_between(search->text.ptr, word.ptr);
    if (before.len > COMMAND_REACH)
        before = str_skip(before, before.len - COMMAND_REACH);
    size_t start = str_find(before, program);
    if (start == STR_NOT_FOUND)
        return false;
    before = str_skip(before, start);
    return !str_has_char(before, ';') && !str_has_char(before, '|') && !str_has_char(before, '&');
}

/* The password in curl's "-u name:password". */
static void find_user_option(SecretSearch *search, Str rest)
{
    rest = str_take(rest, LONGEST_VALUE);
    if (!str_eat(&rest, STR("'")))
        str_eat(&rest, STR("\""));
    rest = str_skip(rest, secrets_run(rest, "_-.@").len);
    if (str_eat(&rest, STR(":")))
        find_in_literal(search, secrets_run(rest, TOKEN_PUNCTUATION));
}

static void find_after_option(SecretSearch *search, Str option, Str rest)
{
    bool spaced = str_starts(rest, STR(" "));
    if (str_starts(option, STR("--")) && spaced && kind_of_name(option) != NAME_HARMLESS) {
        find_value(search, skip_blanks(rest), NAME_OF_TOKEN,
                   kind_of_name(option) == NAME_OF_PASSWORD);
    } else if (spaced && str_in(option, "-u --user") && follows(search, option, STR("curl"))) {
        find_user_option(search, skip_blanks(rest));
    } else if (str_is(option, "-p") && spaced) {
        if (follows(search, option, STR("sshpass")) || follows(search, option, STR(" login ")))
            find_value(search, skip_blanks(rest), NAME_OF_PASSWORD, true);
    } else if (str_starts(option, STR("-p")) &&
               (follows(search, option, STR("mysql")) || follows(search, option, STR("mariadb")))) {
        find_value(search, str_between(option.ptr + 2, rest.ptr + rest.len), NAME_OF_PASSWORD,
                   true);
    }
}

void secrets_after_word(SecretSearch *search, Str word)
{
    Str rest = str_between(word.ptr + word.len, search->text.ptr + search->text.len);
    if (word.ptr[0] == '-')
        find_after_option(search, word, rest);
    else if (word.len == 6 && str_eq_nocase(word, STR("bearer")) && str_eat(&rest, STR(" ")))
        find_value(search, rest, NAME_OF_TOKEN, secrets_run(str_take(rest, 20), "_-").len == 20);
    else if (word.len == 8 && str_is(word, "password") && str_starts(rest, STR(" ")) &&
             follows(search, word, STR("machine ")) && follows(search, word, STR("login ")))
        find_value(search, skip_blanks(rest), NAME_OF_PASSWORD, true);
}
