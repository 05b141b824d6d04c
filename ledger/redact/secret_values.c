#include "ledger/redact/secret_values.h"

/* A value longer than any identifier is never passed over, so no text is looked at again and
 * again. */
enum { SHORTEST_VALUE = 4, SHORTEST_GENERATED = 16, LONGEST_IDENTIFIER = 96, MOST_BLANKS = 40 };
enum { SHORTEST_HEX = 32, SHORTEST_KEY = 64, SHORTEST_FOLLOWED = 7, SHORTEST_WITHOUT_DIGITS = 12 };

typedef struct {
    size_t digits, uppers, lowers, others;
} Tally;

static Tally tally_of(Str value)
{
    Tally tally = {0};
    for (size_t i = 0; i < value.len && i < LONGEST_IDENTIFIER; i++) {
        char c = value.ptr[i];
        tally.digits += is_digit(c);
        tally.uppers += is_upper(c);
        tally.lowers += is_lower(c);
        tally.others += !is_alnum(c);
    }
    return tally;
}

/* Base64 and its like have far more capitals and digits than a name in camel case, and few
 * separators. */
static bool looks_generated(Str value)
{
    Tally tally = tally_of(value);
    size_t all = tally.digits + tally.uppers + tally.lowers + tally.others;
    return all >= SHORTEST_GENERATED && tally.uppers * 6 >= all &&
           (tally.uppers + tally.digits) * 10 >= all * 3 && tally.lowers * 5 >= all &&
           tally.others * 6 <= all;
}

static bool is_mixed(Str value)
{
    Tally tally = tally_of(value);
    return tally.digits && tally.uppers && tally.lowers;
}

/* The less a name says, the more its value must. */
static bool suits(NameKind kind, Str value)
{
    return kind >= NAME_OF_TOKEN || looks_generated(value) ||
           (kind == NAME_OF_KEY && tally_of(value).digits > 1 && is_alnum(value.ptr[0]));
}

/* As a package's manifest gives it: 9.0.2, ^1.4.0-beta.1. */
static bool is_version(Str value)
{
    while (value.len && str_has_char(STR("^~>=v"), value.ptr[0]))
        value = str_skip(value, 1);
    int64_t number = 0;
    size_t parts = 0;
    Str rest = str_take(value, str_find_char(value, '-'));
    for (Str part; str_next(&rest, '.', &part); parts++)
        if (part.len > 3 || !str_to_int(part, &number))
            return false;
    return parts == 2 || parts == 3;
}

/* What documents show in a secret's place, and code that fetches one. */
static bool stands_for_secret(Str value)
{
    return str_ends_in(value, "... xxx XXX *** _here _HERE -here") ||
           STR_STARTS_ANY(value, "your_", "your-", "YOUR_", "process.env.", "import.meta.env.",
                          "os.environ", "#{", "workspace:", "catalog:") ||
           str_in_nocase(value, "redacted true false null none undefined string text bearer basic "
                                "token required optional include same-origin omit write read "
                                "inherit passed failed skipped error unknown high medium "
                                "enabled disabled granted denied allowed pending missing present");
}

static bool is_placeholder(Str value)
{
    int64_t number = 0;
    if (value.len < SHORTEST_VALUE || (value.len < 6 && str_to_int(value, &number)) ||
        is_version(value))
        return true;
    if (str_has_char(STR("~.-*%/"), value.ptr[0]))
        return !looks_generated(value) && !(value.ptr[0] == '*' && is_mixed(value));
    return str_starts(str_skip(value, secrets_run(str_take(value, 20), "+").len), STR("://")) ||
           str_starts(value, STR("urn:")) || stands_for_secret(value);
}

/* Uint8Array and Ed25519Key: the only digits are a width or the name of a curve. */
static bool is_type_name(Str value)
{
    size_t start = 0, digits = tally_of(value).digits;
    while (start < value.len && !is_digit(value.ptr[start]))
        start++;
    return start > 0 &&
           str_in(str_take(str_skip(value, start), digits), "8 16 32 64 128 256 384 509 512 25519");
}

static bool reads_as_identifier(Str value)
{
    if (secrets_run(value, "_.:?!").len < value.len)
        return false;
    size_t digits = tally_of(value).digits;
    bool is_member = str_has_char(value, '.');
    /* Such as config.API_TOKEN and Ed25519PrivateKey, for all their capitals. */
    if ((digits == 0 && is_member) || (digits > 2 && is_type_name(value)))
        return true;
    return !looks_generated(value) &&
           (digits == 0 || (digits < 3 && is_member) || is_type_name(value));
}

/* "the token: a long-lived one". */
static bool reads_as_prose(Str value, Str after)
{
    Tally tally = tally_of(value);
    return tally.digits + tally.uppers == 0 && secrets_run(value, "-").len == value.len &&
           str_eat(&after, STR(" ")) && after.len && is_letter(after.ptr[0]);
}

static bool starts_line_break(Str text)
{
    return text.len == 0 || text.ptr[0] == '\n' || text.ptr[0] == '\r' ||
           str_starts(text, STR("\\n")) || str_starts(text, STR(" #"));
}

/* In `token = next_token` the value is code. A literal, an environment variable's value and a
 * password that ends its line are not. */
static bool bare_value_is_secret(Str value, Str after, NameKind kind, bool is_setting)
{
    if (is_placeholder(value) || !suits(kind, value))
        return false;
    if (value.len >= LONGEST_IDENTIFIER)
        return true;
    if (after.len && str_has_char(STR("([<"), after.ptr[0]) &&
        secrets_run(value, "_.:?!=").len == value.len && !(is_setting && is_mixed(value)))
        return false;
    if (!is_setting && kind != NAME_OF_PASSWORD && reads_as_prose(value, after))
        return false;
    if (is_setting || !reads_as_identifier(value) ||
        (kind == NAME_OF_PASSWORD && str_starts(after, STR("&"))))
        return true;
    return kind == NAME_OF_PASSWORD && starts_line_break(after) &&
           secrets_run(value, "!").len == value.len && secret_name_kind(value) == NAME_HARMLESS;
}

/* Files that no shell reads hold passwords such as Pa$$w0rd unquoted. */
static Str bare_value(Str rest, NameKind kind, bool is_setting)
{
    bool has_dollars = is_setting || kind == NAME_OF_PASSWORD;
    Str value = secrets_run(rest, TOKEN_PUNCTUATION);
    Str after = str_skip(rest, value.len);
    bool has_comma = is_setting && str_starts(after, STR(",")) &&
                     secrets_run(str_skip(str_take(after, 2), 1), "").len;
    if (!has_dollars || value.len == 0 || !(has_comma || str_starts(after, STR("$"))))
        return value;
    Str whole = secrets_run(rest, TOKEN_PUNCTUATION "$,");
    if (has_comma && str_has_char(whole, '=')) /* a list of settings */
        return value;
    return str_ends(whole, STR("$")) && !starts_line_break(str_skip(rest, whole.len)) ? value
                                                                                      : whole;
}

static void find_bare(SecretSearch *search, Str rest, NameKind kind, bool is_setting)
{
    Str start = bare_value(str_take(rest, LONGEST_IDENTIFIER), kind, is_setting);
    if (bare_value_is_secret(start, str_skip(rest, start.len), kind, is_setting))
        secrets_add_runs(search, bare_value(rest, kind, is_setting), 1, "secret");
}

bool secret_is_worth_following(Str secret)
{
    Tally tally = tally_of(secret);
    if (secret.len < SHORTEST_FOLLOWED || tally.uppers + tally.lowers == 0)
        return false;
    return tally.digits || (secret.len >= SHORTEST_WITHOUT_DIGITS && tally.lowers < secret.len);
}

/* Documents and tests use these, and an issuer's random text all but never holds one. */
static bool is_made_up(Str secret)
{
    static const char marks[] = "example sample dummy fake mock test your placeholder redacted "
                                "secret password changeme xxxxx aaaaaa 000000 abcdef 123456";
    char lower[LONGEST_IDENTIFIER];
    Str start = {lower, 0};
    for (; start.len < secret.len && start.len < sizeof lower; start.len++)
        lower[start.len] = to_lower(secret.ptr[start.len]);
    for (Str rest = str_from(marks), mark; str_next(&rest, ' ', &mark);)
        if (str_contains(start, mark))
            return true;
    return false;
}

bool secret_looks_live(Secret secret)
{
    Str kind = str_from(secret.kind);
    if (str_is(kind, "private-key")) /* real ones hold long runs of one letter */
        return secret.text.len >= SHORTEST_KEY;
    if (str_in(kind, "card custom unchecked") || is_made_up(secret.text))
        return false;
    if (!str_in(kind, "secret password"))
        return true;
    if (str_has_char(secret.text, '/') && str_has_char(secret.text, '.'))
        return false;
    Tally tally = tally_of(secret.text);
    bool is_hex =
        secret.text.len >= SHORTEST_HEX && tally.others == 0 && tally.digits * 3 >= SHORTEST_HEX;
    return is_hex || (secret.text.len >= SHORTEST_WITHOUT_DIGITS && is_mixed(secret.text) &&
                      tally.digits > 1);
}

bool secrets_eat_scheme(Str *value)
{
    Str scheme = secrets_run(str_take(*value, 10), "-");
    if (!str_starts(str_skip(*value, scheme.len), STR(" ")) ||
        !str_in(scheme,
                "Basic basic Bearer bearer Token token ApiKey Api-Key Key GenieKey Bot SSWS "
                "Splunk OAuth DPoP Negotiate NTLM"))
        return false;
    *value = str_skip(*value, scheme.len + 1);
    return true;
}

/* Text with spaces or substitutions in it could be a command. */
static bool could_run(Str value)
{
    for (size_t i = 0; i < value.len; i++)
        if (is_space(value.ptr[i]) || value.ptr[i] == '`')
            return true;
    return str_contains(value, STR("$(")) || str_contains(value, STR("${")) ||
           str_contains(value, STR("$IFS"));
}

void secrets_in_literal(SecretSearch *search, Str value, NameKind kind)
{
    bool had_scheme = secrets_eat_scheme(&value);
    if (is_placeholder(value) || str_has_char(STR("$<{["), value.ptr[0]) || could_run(value) ||
        !suits(kind, value) || (had_scheme && tally_of(value).lowers == value.len))
        return;
    secrets_add_runs(search, value, 1, "secret");
}

/* Plain words, with nothing after them that could expand the variable and so run them. */
static bool is_passphrase(Str value, Str after)
{
    return str_has_char(value, ' ') && secrets_run(value, " !").len == value.len &&
           !str_has_char(after, '$');
}

size_t secrets_quote_length(Str text)
{
    if (str_starts(text, STR("\\\"")))
        return 2;
    return text.len && (text.ptr[0] == '"' || text.ptr[0] == '\'');
}

void secrets_in_value(SecretSearch *search, Str rest, NameKind kind, bool is_setting)
{
    if (kind == NAME_HARMLESS)
        return;
    kind = kind == NAME_OF_KEY && is_setting ? NAME_OF_TOKEN : kind;
    if (str_starts(rest, STR("b\"")) || str_starts(rest, STR("b'")))
        rest = str_skip(rest, 1);
    if (str_starts(rest, STR("\"\"\"")) || str_starts(rest, STR("'''")))
        rest = str_skip(rest, 2);
    Str quote = str_take(rest, secrets_quote_length(rest));
    if (quote.len == 0) {
        find_bare(search, rest, kind, is_setting);
        return;
    }
    rest = str_take(str_skip(rest, quote.len), LONGEST_SECRET_VALUE);
    Str value = str_take(rest, str_find(rest, quote));
    /* Single quotes expand nothing, so this is no variable. */
    if (str_is(quote, "'") && is_mixed(value) && !could_run(value))
        str_eat(&value, STR("$"));
    if (kind == NAME_OF_PASSWORD && is_setting && is_passphrase(value, rest))
        secrets_add_runs(search, value, 1, "secret");
    else
        secrets_in_literal(search, value, kind);
}

void secrets_in_generated(SecretSearch *search, Str rest)
{
    rest = str_skip(rest, secrets_quote_length(rest));
    Str start = secrets_run(str_take(rest, LONGEST_IDENTIFIER), TOKEN_PUNCTUATION);
    Tally tally = tally_of(start);
    bool is_hex = start.len >= SHORTEST_HEX && tally.others == 0 && tally.digits * 3 >= start.len;
    if ((is_hex || looks_generated(start)) && !str_has_char(start, '.') &&
        !str_ends(start, STR(":")) && !str_starts(str_skip(rest, start.len), STR("(")))
        secrets_add(search, secrets_run(rest, TOKEN_PUNCTUATION), "secret");
}

Str secrets_skip_blanks(Str text)
{
    for (int i = 0; i < MOST_BLANKS && text.len && (text.ptr[0] == ' ' || text.ptr[0] == '\t'); i++)
        text = str_skip(text, 1);
    return text;
}
