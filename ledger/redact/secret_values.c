#include "ledger/redact/secret_values.h"

/* A value longer than any identifier is never passed over, so no text is looked at again and
 * again. */
enum { SHORTEST_VALUE = 4, SHORTEST_GENERATED = 16, LONGEST_IDENTIFIER = 96, MOST_BLANKS = 40 };
enum { SHORTEST_HEX = 32 };

bool secret_name_is_capitals(Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (is_lower(name.ptr[i]))
            return false;
    return true;
}

/* The last two letters rule out nearly every name at no cost. */
static bool ends_like_a_secret(Str name)
{
    static const char endings[] = "rdwdseetenysssthalsiglsoniepweytangatltid";
    if (name.len < 3)
        return false;
    char first = to_lower(name.ptr[name.len - 2]), second = to_lower(name.ptr[name.len - 1]);
    for (size_t i = 0; endings[i + 1]; i++)
        if (endings[i] == first && endings[i + 1] == second)
            return true;
    return false;
}

static NameKind kind_by_ending(Str name)
{
    if (!ends_like_a_secret(name))
        return NAME_HARMLESS;
    char letters[LONGEST_SECRET_NAME];
    Str plain = {letters, 0};
    for (size_t i = 0; i < name.len; i++)
        if (is_alnum(name.ptr[i]))
            letters[plain.len++] = to_lower(name.ptr[i]);
    if (str_ends_in(plain, "password passwd passphrase secret dbpass storepass keypass") ||
        str_ends_in(name, "_PASS _pass .pass -pass _PWD _pwd Pwd _PW _pw SSHPASS"))
        return NAME_OF_PASSWORD;
    if (str_ends_in(plain, "pagetoken nexttoken continuationtoken publickey cachekey"))
        return NAME_HARMLESS;
    if (str_ends_in(
            plain,
            "token apikey accesskey secretkey privatekey accountkey signingkey "
            "encryptionkey masterkey licensekey authkey sharedkey appkey "
            "hmackey clientkey subscriptionkey functionskey credential credentials secretkeybase "
            "keydata secretstring dockerconfigjson authorization") ||
        str_in(plain, "auth cookie setcookie xamzsignature xgoogsignature") || str_is(name, "pwd"))
        return NAME_OF_TOKEN;
    if (str_is(name, "sig") ||
        (secret_name_is_capitals(name) && str_ends_in(name, "_KEY _AUTH _PAT _SALT SECRET_ID")))
        return NAME_OF_KEY;
    return str_in(plain, "key pass") || str_ends(name, STR("_key")) ? NAME_OF_ANYTHING
                                                                    : NAME_HARMLESS;
}

NameKind secret_name_kind(Str name)
{
    if (name.len > LONGEST_SECRET_NAME)
        return NAME_HARMLESS;
    NameKind kind = kind_by_ending(name);
    size_t last = kind == NAME_HARMLESS ? str_find_last_char(name, '_') : STR_NOT_FOUND;
    if (last == STR_NOT_FOUND)
        return kind;
    /* API_KEY_2 and db_password_prod are secrets; TOKEN_FILE and PASSWORD_LENGTH are not. */
    Str variant = str_skip(name, last + 1);
    Str number = str_skip(variant, variant.len == 2 && to_lower(variant.ptr[0]) == 'v');
    bool is_variant = (number.len == 1 && is_digit(number.ptr[0])) ||
                      str_in(variant, "PROD PRODUCTION STAGING DEV TEST LIVE OLD NEW B64 BASE64 "
                                      "VALUE prod production staging live b64 base64");
    return is_variant ? kind_by_ending(str_take(name, last)) : NAME_HARMLESS;
}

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

static bool is_placeholder(Str value)
{
    int64_t number = 0;
    if (value.len < SHORTEST_VALUE || (value.len < 6 && str_to_int(value, &number)))
        return true;
    if (str_has_char(STR("~.-*%/"), value.ptr[0]))
        return !looks_generated(value) && !(value.ptr[0] == '*' && is_mixed(value));
    return str_starts(str_skip(value, secrets_run(str_take(value, 20), "+").len), STR("://")) ||
           str_starts(value, STR("urn:")) ||
           str_in(value, "true false True False null NULL None none undefined string String text "
                         "Bearer Basic bearer basic Token token required optional include "
                         "same-origin omit write read inherit");
}

static bool reads_as_identifier(Str value)
{
    if (secrets_run(value, "_.:?!").len < value.len || looks_generated(value))
        return false;
    size_t digits = tally_of(value).digits;
    return digits == 0 || (digits < 3 && str_has_char(value, '.'));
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
