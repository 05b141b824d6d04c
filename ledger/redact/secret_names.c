#include "ledger/redact/secret_names.h"

/* clang-format off */
#define ROW(text, match, kind) {text, sizeof(text) - 1, match, kind}
/* clang-format on */

const SecretName secret_names[] = {
    ROW("password", NAME_ENDS_SO, NAME_OF_PASSWORD),
    ROW("passwd", NAME_ENDS_SO, NAME_OF_PASSWORD),
    ROW("passphrase", NAME_ENDS_SO, NAME_OF_PASSWORD),
    ROW("secret", NAME_ENDS_SO, NAME_OF_PASSWORD),
    ROW("dbpass", NAME_ENDS_SO, NAME_OF_PASSWORD),
    ROW("storepass", NAME_ENDS_SO, NAME_OF_PASSWORD),
    ROW("keypass", NAME_ENDS_SO, NAME_OF_PASSWORD),
    ROW("_PASS", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW("_pass", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW(".pass", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW("-pass", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW("_PWD", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW("_pwd", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW("Pwd", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW("_PW", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW("_pw", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW("SSHPASS", NAME_ENDS_EXACTLY, NAME_OF_PASSWORD),
    ROW("pagetoken", NAME_ENDS_SO, NAME_HARMLESS),
    ROW("nexttoken", NAME_ENDS_SO, NAME_HARMLESS),
    ROW("continuationtoken", NAME_ENDS_SO, NAME_HARMLESS),
    ROW("publickey", NAME_ENDS_SO, NAME_HARMLESS),
    ROW("cachekey", NAME_ENDS_SO, NAME_HARMLESS),
    ROW("token", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("apikey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("accesskey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("secretkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("privatekey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("accountkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("signingkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("encryptionkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("masterkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("licensekey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("authkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("sharedkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("appkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("hmackey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("clientkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("subscriptionkey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("functionskey", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("credential", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("credentials", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("secretkeybase", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("keydata", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("secretstring", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("dockerconfigjson", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("authorization", NAME_ENDS_SO, NAME_OF_TOKEN),
    ROW("auth", NAME_IS_SO, NAME_OF_TOKEN),
    ROW("cookie", NAME_IS_SO, NAME_OF_TOKEN),
    ROW("setcookie", NAME_IS_SO, NAME_OF_TOKEN),
    ROW("xamzsignature", NAME_IS_SO, NAME_OF_TOKEN),
    ROW("xgoogsignature", NAME_IS_SO, NAME_OF_TOKEN),
    ROW("pwd", NAME_IS_EXACTLY, NAME_OF_TOKEN),
    ROW("sig", NAME_IS_EXACTLY, NAME_OF_KEY),
    ROW("_KEY", NAME_ENDS_EXACTLY, NAME_OF_KEY),
    ROW("_AUTH", NAME_ENDS_EXACTLY, NAME_OF_KEY),
    ROW("_PAT", NAME_ENDS_EXACTLY, NAME_OF_KEY),
    ROW("_SALT", NAME_ENDS_EXACTLY, NAME_OF_KEY),
    ROW("SECRET_ID", NAME_ENDS_EXACTLY, NAME_OF_KEY),
    ROW("key", NAME_IS_SO, NAME_OF_ANYTHING),
    ROW("pass", NAME_IS_SO, NAME_OF_ANYTHING),
    ROW("_key", NAME_ENDS_EXACTLY, NAME_OF_ANYTHING),
};
const size_t secret_name_count = COUNT_OF(secret_names);

/* A word after a secret's name that makes it the name of something about the secret. */
static const char attributes[] =
    "file path dir url uri endpoint host name names id ids arn ref type kind format prefix suffix "
    "header field param var env label hint text message msg title subject template pattern regex "
    "length len size min max limit count ttl expiry expires expiration expired lifetime timeout "
    "age days seconds ms interval policy mode method algorithm alg version region provider store "
    "storage cache command cmd required enabled disabled missing invalid error reset changed "
    "issuer audience scope scopes source status usage budget address symbol route page key keys";
/* One that only says which of several it is. */
static const char variants[] =
    "prod production staging dev test live old new b64 base64 value v1 v2 v3 0 1 2 3 4 5 6 7 8 9";

enum { MOST_QUALIFIERS = 2 };

bool secret_name_is_capitals(Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (is_lower(name.ptr[i]))
            return false;
    return true;
}

static bool row_matches(const SecretName *row, Str name)
{
    Str text = {row->text, row->length};
    if (row->match == NAME_ENDS_EXACTLY || row->match == NAME_IS_EXACTLY)
        return row->match == NAME_IS_EXACTLY ? str_eq(name, text) : str_ends(name, text);
    for (; text.len && name.len; name.len--) {
        char c = name.ptr[name.len - 1];
        if (is_alnum(c) && to_lower(c) != text.ptr[--text.len])
            return false;
    }
    while (name.len && !is_alnum(name.ptr[name.len - 1]))
        name.len--;
    return text.len == 0 && (row->match == NAME_ENDS_SO || name.len == 0);
}

static NameKind kind_by_ending(Str name)
{
    if (name.len < 3)
        return NAME_HARMLESS;
    char last = to_lower(name.ptr[name.len - 1]);
    for (const SecretName *row = secret_names; row < secret_names + secret_name_count; row++)
        if (to_lower(row->text[row->length - 1]) == last && row_matches(row, name))
            return row->kind;
    return NAME_HARMLESS;
}

/* PASSWORD_ADMIN is a password. In code, `token_x` names too many other things to be believed. */
static NameKind with_qualifier(NameKind kind, Str name, Str qualifier)
{
    if (str_in_nocase(qualifier, variants))
        return kind;
    if (kind < NAME_OF_TOKEN || str_in_nocase(qualifier, attributes))
        return NAME_HARMLESS;
    if (kind == NAME_OF_PASSWORD)
        return secret_name_is_capitals(name) ? NAME_OF_PASSWORD : NAME_OF_KEY;
    return secret_name_is_capitals(name) ? NAME_OF_KEY : NAME_OF_ANYTHING;
}

static NameKind kind_of(Str name, int qualifiers)
{
    NameKind kind = kind_by_ending(name);
    size_t last = kind || !qualifiers ? STR_NOT_FOUND : str_find_last_char(name, '_');
    if (last == STR_NOT_FOUND)
        return kind;
    kind = kind_of(str_take(name, last), qualifiers - 1);
    return kind ? with_qualifier(kind, name, str_skip(name, last + 1)) : kind;
}

NameKind secret_name_kind(Str name)
{
    return name.len > LONGEST_SECRET_NAME ? NAME_HARMLESS : kind_of(name, MOST_QUALIFIERS);
}
