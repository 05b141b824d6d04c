/* Secrets that a separator gives away: NAME=value, name: value, <name>value, name("value"), a URL's
 * login. */
#include "ledger/redact/secret_values.h"

enum { LONGEST_GAP = 40, LONGEST_LOGIN = 512, MOST_COOKIES = 50, BOT_TOKEN_LENGTH = 35 };

/* Drops the blanks, quotes and escaped line breaks that end `text`, and any of `others`. */
static Str without_gap(Str text, Str others)
{
    for (int i = 0; i < LONGEST_GAP && text.len; i++) {
        char c = text.ptr[text.len - 1];
        if (is_alnum(c) && !(others.len && str_ends(text, STR("\\n"))))
            break;
        if (c != 'n' && !str_has_char(STR(" \t\"'\\]?*"), c) && !str_has_char(others, c))
            break;
        text.len--;
    }
    return text;
}

static Str last_name(Str text)
{
    size_t start = text.len;
    while (start > 0 && text.len - start <= LONGEST_SECRET_NAME &&
           (is_alnum(text.ptr[start - 1]) || text.ptr[start - 1] == '_' ||
            text.ptr[start - 1] == '-' || text.ptr[start - 1] == '.'))
        start--;
    return str_skip(text, start + (start > 0 && secrets_is_escape(str_skip(text, start - 1))));
}

/* The name in a declaration that has a type before its `=`: `KEY: &str`, `key string`, `key[32]`.
 */
static Str declared_name(Str before)
{
    Str text = without_gap(before, STR(""));
    size_t start = text.len;
    while (start > 0 && text.len - start < LONGEST_GAP &&
           (is_alnum(text.ptr[start - 1]) || str_has_char(STR(" _.&'<>[|"), text.ptr[start - 1])))
        start--;
    if (str_ends(str_take(text, start), STR(":")) && str_starts(str_skip(text, start), STR(" ")))
        return last_name(without_gap(str_take(text, start - 1), STR("")));
    Str last = last_name(text), earlier = str_take(text, text.len - last.len);
    bool is_typed =
        str_ends(earlier, STR("[")) || (str_is(last, "string") && str_ends(earlier, STR(" ")));
    return is_typed ? last_name(str_take(earlier, earlier.len - 1)) : last;
}

/* In `name: DB_PASSWORD, value:`, `name` stands for an earlier word. */
static Str telling_name(Str text, Str name)
{
    Str before = str_between(text.ptr, name.ptr);
    if (name.len == 5 && str_eq_nocase(name, STR("value")))
        return last_name(without_gap(before, STR("\r\n,")));
    if (str_ends(before, STR("<")) && str_is(name, "string")) {
        Str key = without_gap(str_take(before, before.len - 1), STR("\r\n"));
        if (str_ends(key, STR("</key>"))) /* in a property list */
            return last_name(str_take(key, key.len - STR("</key>").len));
    }
    return name;
}

static bool starts_with_port(Str text)
{
    size_t digits = 0;
    while (digits < text.len && is_digit(text.ptr[digits]))
        digits++;
    return digits == text.len || text.ptr[digits] == '/' || text.ptr[digits] == '?';
}

static void find_login(SecretSearch *search, Str rest)
{
    rest = str_take(rest, LONGEST_LOGIN);
    Str user = secrets_run(rest, "_-+=.~@%^*!,$#&"), password = str_skip(rest, user.len);
    if (!str_eat(&password, STR(":"))) {
        size_t at = str_find_last_char(user, '@');
        if (at != STR_NOT_FOUND && at >= 20 && user.ptr[0] != '$')
            secrets_add_runs(search, str_take(user, at), 1, "password");
        return;
    }
    Str authority = secrets_run(password, "_-+=.~@%^*!:,$#&");
    /* Generated passwords hold slashes, and people paste them in unescaped. */
    if (!str_has_char(authority, '@') && !starts_with_port(password))
        authority = secrets_run(password, "_-+=.~@%^*!,$#&/?");
    size_t at = str_find_last_char(authority, '@');
    if (at != STR_NOT_FOUND && at > 0 && authority.ptr[0] != '$')
        secrets_add_runs(search, str_take(authority, at), 1, "password");
}

/* Go's database drivers take user:password@tcp(host). */
static void find_go_login(SecretSearch *search, Str rest)
{
    if (rest.len == 0 || !is_alnum(rest.ptr[0]))
        return;
    Str login = secrets_run(str_take(rest, LONGEST_SECRET_NAME), "_-+/=.~@#%^*!");
    if (str_ends(login, STR("@tcp")) && str_starts(str_skip(rest, login.len), STR("(")))
        secrets_add(search, str_take(login, login.len - STR("@tcp").len), "password");
}

/* A line of .pgpass is host:port:database:user:password. */
static void find_pgpass(SecretSearch *search, Str before, Str rest)
{
    if (!str_eat(&rest, STR("5432:")) && !str_eat(&rest, STR("*:")))
        return;
    before.len -= str_ends(before, STR("*")) ? 1 : last_name(before).len;
    if (before.len && !str_has_char(STR("\n\t \"'"), before.ptr[before.len - 1]))
        return;
    for (int field = 0; field < 2; field++) {
        Str name = secrets_run(str_take(rest, LONGEST_SECRET_NAME), "_-.*@");
        rest = str_skip(rest, name.len);
        if (name.len == 0 || !str_eat(&rest, STR(":")))
            return;
    }
    secrets_in_value(search, rest, NAME_OF_PASSWORD, true);
}

/* Telegram's is the bot's number, a colon and this. */
static void find_bot_token(SecretSearch *search, Str before, Str rest)
{
    if (!str_starts(rest, STR("AA")) || before.len == 0 || !is_digit(before.ptr[before.len - 1]))
        return;
    Str token = secrets_run(str_take(rest, BOT_TOKEN_LENGTH + 1), "_-");
    if (token.len == BOT_TOKEN_LENGTH)
        secrets_add(search, token, "api-key");
}

/* Each `; name=value` after a Cookie header's first. */
static void find_cookies(SecretSearch *search, Str rest)
{
    for (int i = 0; i < MOST_COOKIES; i++) {
        rest = str_skip(rest, secrets_run(str_take(rest, LONGEST_SECRET_VALUE), "_-+/=.~%").len);
        if (!str_eat(&rest, STR("; ")))
            return;
        Str name = secrets_run(str_take(rest, LONGEST_SECRET_NAME), "_-.");
        rest = str_skip(rest, name.len);
        if (!str_eat(&rest, STR("=")))
            return;
        secrets_in_value(search, rest, NAME_OF_TOKEN, false);
    }
}

/* Without the closing tag, `<secret>file` is two redirections. */
static void find_in_element(SecretSearch *search, Str rest, NameKind kind)
{
    bool is_raw = str_eat(&rest, STR("<![CDATA["));
    rest = str_take(rest, LONGEST_SECRET_VALUE);
    Str value = str_take(rest, str_find_char(rest, is_raw ? ']' : '<'));
    if (str_starts(str_skip(rest, value.len), is_raw ? STR("]]></") : STR("</")))
        secrets_in_literal(search, value, kind);
}

/* Moves to an indented next line, if this one ends here or with `|`, `>-`, `(` or a backslash. */
static bool eat_line_end(Str *value)
{
    Str rest = *value;
    for (int i = 0; i < 2 && rest.len && str_has_char(STR("|>-(\\"), rest.ptr[0]); i++)
        rest = str_skip(rest, 1);
    if (!str_eat(&rest, STR("\n")) && !str_eat(&rest, STR("\r\n")))
        return false;
    *value = secrets_skip_blanks(rest);
    return value->len < rest.len;
}

static bool is_setting(Str name, char lead, NameKind kind, Str value)
{
    if (secret_name_is_capitals(name) || str_has_char(STR("?&;="), lead) || name.ptr[0] == '-')
        return true;
    size_t word = secrets_run(str_take(value, LONGEST_SECRET_NAME), "").len;
    return kind == NAME_OF_PASSWORD && lead == ' ' && str_starts(str_skip(value, word), STR(" "));
}

/* ${NAME:-value} and Spring's ${NAME:value} give a default; ${NAME:0:8} and ${NAME:?} do not. */
static void find_default(SecretSearch *search, Str rest, NameKind kind)
{
    bool has_operator = str_eat(&rest, STR("-")) || str_eat(&rest, STR("="));
    if (has_operator || (rest.len && is_letter(rest.ptr[0])))
        secrets_in_value(search, rest, kind, true);
}

/* Before a colon and a bare word, these are a branch, a package or a commit's scope. */
static bool is_label(Str name, char lead, Str value)
{
    bool ends_path = lead == '/' && !str_in_nocase(name, "password secret");
    return (ends_path || str_is(name, "auth")) && !secrets_quote_length(value);
}

static void find_assigned(SecretSearch *search, Str name, NameKind kind, size_t at)
{
    char separator = search->text.ptr[at];
    char lead = (char)(name.ptr > search->text.ptr ? name.ptr[-1] : '\n');
    Str rest = str_skip(search->text, at + 1);
    if (str_ends(str_between(search->text.ptr, name.ptr), STR("${"))) {
        find_default(search, separator == '=' ? str_skip(search->text, at) : rest, kind);
        return;
    }
    bool tight = separator == '=' && name.ptr + name.len == search->text.ptr + at;
    str_eat(&rest, separator == ':' ? STR("=") : STR(">"));
    str_eat(&rest, separator == ':' ? STR("** ") : STR(""));
    Str value = secrets_skip_blanks(rest);
    Str below = value;
    if (kind >= NAME_OF_KEY && eat_line_end(&below)) {
        secrets_in_generated(search, below);
        return;
    }
    /* To a shell, what follows `TOKEN= ` or `TOKEN=Basic ` is the command. */
    if (tight && value.len < rest.len && !secrets_quote_length(value))
        return;
    if (str_is(name, "PASS")) {
        if (!tight) /* a test's result */
            return;
        kind = NAME_OF_PASSWORD;
    }
    if (separator == ':' && is_label(name, lead, value))
        kind = NAME_OF_ANYTHING;
    bool is_header = !tight || str_eq_nocase(name, STR("authorization"));
    if (is_header && secrets_eat_scheme(&value))
        tight = false;
    secrets_in_value(search, value, kind, tight && is_setting(name, lead, kind, value));
    if (separator == ':' && str_eq_nocase(name, STR("cookie")))
        find_cookies(search, value);
}

/* The function whose `(` follows `before`, without the object that it belongs to. */
static Str function_name(Str before)
{
    Str name = last_name(before);
    return str_skip(name, str_find_last_char(name, '.') + 1);
}

/* define('DB_PASSWORD', '…'), getenv("API_KEY", "…") and put("password", "…"). */
static void find_second_argument(SecretSearch *search, Str before, Str rest)
{
    rest = secrets_skip_blanks(rest);
    if (!secrets_quote_length(rest))
        return;
    Str name = last_name(without_gap(before, STR("")));
    NameKind kind = secret_name_kind(name);
    Str opening = without_gap(str_between(before.ptr, name.ptr), STR(""));
    if (kind < NAME_OF_KEY || !str_ends(opening, STR("(")))
        return;
    bool is_variable = secret_name_is_capitals(name) && str_has_char(name, '_');
    bool stores = str_in(function_name(str_take(opening, opening.len - 1)),
                         "put set Set setProperty setItem setHeader addHeader");
    Str value = secrets_run(str_take(str_skip(rest, 1), LONGEST_SECRET_NAME), "_");
    bool is_another_name = str_has_char(value, '_') && secret_name_is_capitals(value);
    if ((is_variable || stores) && !is_another_name)
        secrets_in_value(search, rest, is_variable || kind == NAME_OF_PASSWORD ? kind : NAME_OF_KEY,
                         false);
}

/* setPassword() is given a password. getPassword() is given a prompt, and withSecret() and
 * setToken() often a name, so their arguments must say more. */
static NameKind kind_of_argument(Str function)
{
    NameKind kind = secret_name_kind(function);
    if (kind < NAME_OF_TOKEN)
        return NAME_HARMLESS;
    size_t length = 1;
    while (length < function.len && is_lower(function.ptr[length]))
        length++;
    if (!str_in(str_take(function, length),
                "password Password token set Set with With use hash Hash check Check verify Verify "
                "change Change update Update"))
        return NAME_OF_ANYTHING;
    return kind == NAME_OF_PASSWORD && !str_ends(function, STR("ecret")) ? kind : NAME_OF_KEY;
}

void secrets_in_call(SecretSearch *search, size_t at)
{
    Str rest = str_skip(search->text, at + 1);
    size_t quote = secrets_quote_length(rest);
    if (!quote)
        return;
    NameKind kind = kind_of_argument(function_name(str_take(search->text, at)));
    Str word = secrets_run(str_take(str_skip(rest, quote), LONGEST_SECRET_NAME), "");
    bool is_prompt = str_starts(str_skip(rest, quote + word.len), STR(":")) &&
                     secret_name_kind(word) != NAME_HARMLESS;
    if (kind != NAME_HARMLESS && !is_prompt)
        secrets_in_value(search, rest, kind, false);
}

/* process.env.SECRET || '…' and getenv("SECRET") or "…". */
void secrets_in_fallback(SecretSearch *search, Str sign)
{
    Str before = without_gap(str_between(search->text.ptr, sign.ptr), STR("\n)"));
    Str value =
        secrets_skip_blanks(str_between(sign.ptr + sign.len, search->text.ptr + search->text.len));
    if (!secrets_quote_length(value))
        return;
    Str name = last_name(before),
        opening = without_gap(str_take(before, before.len - name.len), STR(""));
    if (str_contains(name, STR("env.")) || str_ends_in(opening, "( ["))
        secrets_in_value(search, value, secret_name_kind(name), false);
}

void secrets_after_separator(SecretSearch *search, size_t at)
{
    char separator = search->text.ptr[at];
    Str before = str_take(search->text, at), rest = str_skip(search->text, at + 1);
    if (separator == ':' && str_eat(&rest, STR("//"))) {
        find_login(search, rest);
        secrets_in_webhook(search, rest);
        return;
    }
    if (separator == ':') {
        find_go_login(search, rest);
        find_pgpass(search, before, rest);
        find_bot_token(search, before, rest);
    }
    if (separator == ',') {
        find_second_argument(search, before, rest);
        return;
    }
    Str written = last_name(without_gap(before, STR(""))), name = telling_name(before, written);
    NameKind kind = secret_name_kind(name);
    if (!kind && separator == '=' && str_ends(before, STR(" ")) &&
        secrets_quote_length(secrets_skip_blanks(rest))) {
        name = declared_name(before);
        kind = secret_name_kind(name);
    }
    if (kind == NAME_HARMLESS || secrets_cover(search, name.ptr) ||
        (rest.len && rest.ptr[0] == separator))
        return;
    if (separator != '>')
        find_assigned(search, name, kind, at);
    else if (str_ends(str_between(before.ptr, written.ptr), STR("<")))
        find_in_element(search, rest, kind);
}

void secrets_in_field(SecretSearch *search, Str field)
{
    NameKind kind = secret_name_kind(field);
    Str value = search->text;
    if (kind == NAME_HARMLESS || value.len > LONGEST_SECRET_VALUE)
        return;
    /* A key that is a path names a file, unless it is a parameter store's. */
    if (str_has_char(field, '/') && str_starts(value, STR("/")))
        return;
    secrets_in_literal(search, value, kind);
    if (str_eq_nocase(field, STR("cookie")) && str_contains(value, STR("; "))) {
        secrets_in_value(search, value, kind, false);
        find_cookies(search, value);
    }
}
