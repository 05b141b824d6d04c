/* Secrets that can be told by their own form: issuers' prefixes, private keys, card numbers. */
#include "ledger/redact/secrets.h"

enum { LONGEST_TOKEN = 16 << 10, LONGEST_KEY_BLOCK = 64 << 10, SHORTEST_KEY_LINE = 20 };
enum { LONGEST_HOST = 100 };

/* In ASCII order, but a prefix comes before any shorter one that it starts with. */
static const struct {
    char prefix[20];
    char kind[12];
    char punctuation[6];    /* allowed after the prefix, besides letters and digits */
    unsigned char shortest; /* after the prefix */
} shapes[] = {
    {"ABSK", "aws", "+/=", 100},
    {"AGE-SECRET-KEY-1", "private-key", "", 40},
    {"AIza", "google", "_-", 30},
    {"AKCp", "api-key", "", 60},
    {"AKIA", "aws", "", 16},
    {"ASIA", "aws", "", 16},
    {"ATATT", "api-key", "_-=", 40},
    {"GOCSPX-", "google", "_-", 20},
    {"HRKU-", "api-key", "_-", 30},
    {"NRAK-", "api-key", "", 27},
    {"PMAK-", "api-key", "-", 40},
    {"SG.", "sendgrid", "_-.", 40},
    {"atlasv1.", "api-key", "_-=", 60},
    {"dapi", "api-key", "", 32},
    {"dckr_pat_", "docker", "_-", 20},
    {"doo_v1_", "api-key", "", 40},
    {"dop_v1_", "api-key", "", 40},
    {"dp.pt.", "api-key", "", 40},
    {"dp.st.", "api-key", "_-.", 40},
    {"eyJ", "jwt", "_-.", 30},
    {"figd_", "api-key", "_-", 30},
    {"fm2_", "api-key", "_-+/=", 40},
    {"gho_", "github", "", 20},
    {"ghp_", "github", "", 20},
    {"ghr_", "github", "", 20},
    {"ghs_", "github", "_.-", 20},
    {"ghu_", "github", "", 20},
    {"github_pat_", "github", "_", 20},
    {"glagent-", "gitlab", "_-", 40},
    {"glc_", "api-key", "+/=", 32},
    {"glcbt-", "gitlab", "_-.", 16},
    {"gldt-", "gitlab", "_-", 16},
    {"gloas-", "gitlab", "_-", 16},
    {"glpat-", "gitlab", "_-.", 16},
    {"glptt-", "gitlab", "_-", 16},
    {"glrt-", "gitlab", "_-.", 16},
    {"glsa_", "api-key", "_", 30},
    {"gsk_", "api-key", "", 40},
    {"hf_", "huggingface", "", 30},
    {"hvb.", "vault", "_-", 20},
    {"hvs.", "vault", "_-", 20},
    {"lin_api_", "api-key", "", 30},
    {"lsv2_", "api-key", "_", 40},
    {"nfp_", "api-key", "", 30},
    {"npm_", "npm", "", 30},
    {"ntn_", "api-key", "", 40},
    {"nvapi-", "api-key", "_-", 40},
    {"ops_eyJ", "api-key", "_-+/=", 40},
    {"pplx-", "api-key", "", 40},
    {"pscale_pw_", "api-key", "_-", 30},
    {"pscale_tkn_", "api-key", "_-", 30},
    {"pul-", "api-key", "", 40},
    {"pypi-Ag", "pypi", "_-", 30},
    {"r8_", "api-key", "", 35},
    {"rk_live_", "stripe", "", 12},
    {"rk_test_", "stripe", "", 12},
    {"rubygems_", "rubygems", "", 40},
    {"sb_secret_", "api-key", "_-", 20},
    {"sbp_", "api-key", "", 40},
    {"shpat_", "shopify", "", 30},
    {"shpca_", "shopify", "", 30},
    {"shpss_", "shopify", "", 30},
    {"sk-ant-", "anthropic", "_-", 16},
    {"sk-", "api-key", "_-", 20},
    {"sk_live_", "stripe", "", 12},
    {"sk_test_", "stripe", "", 12},
    {"sntrys_", "api-key", "_+/=", 30},
    {"sq0atp-", "api-key", "_-", 20},
    {"sq0csp-", "api-key", "_-", 40},
    {"tskey-", "api-key", "-", 24},
    {"tvly-", "api-key", "-", 30},
    {"whsec_", "stripe", "+/=", 20},
    {"xai-", "api-key", "", 40},
    {"xapp-", "slack", "-", 10},
    {"xkeysib-", "api-key", "-", 40},
    {"xoxa-", "slack", "-", 10},
    {"xoxb-", "slack", "-", 10},
    {"xoxc-", "slack", "-", 10},
    {"xoxe-", "slack", "-", 40},
    {"xoxp-", "slack", "-", 10},
    {"xoxr-", "slack", "-", 10},
    {"xoxs-", "slack", "-", 10},
    {"ya29.", "google", "_-.", 20},
};

typedef struct {
    bool digit, upper, lower;
    size_t longest_part, dots;
} Makeup;

static Makeup makeup_of(Str text)
{
    Makeup makeup = {0};
    for (size_t i = 0, part = 0; i < text.len; i++) {
        makeup.digit |= is_digit(text.ptr[i]);
        makeup.upper |= is_upper(text.ptr[i]);
        makeup.lower |= is_lower(text.ptr[i]);
        makeup.dots += text.ptr[i] == '.';
        part = is_alnum(text.ptr[i]) ? part + 1 : 0;
        if (part > makeup.longest_part)
            makeup.longest_part = part;
    }
    return makeup;
}

/* Keeps out names that merely start alike, such as sk-learn-pipeline-example. */
static bool is_plausible(Str prefix, Str tail)
{
    Makeup makeup = makeup_of(tail);
    if (str_in(prefix, "AKIA ASIA"))
        return tail.len == 16 && !makeup.lower;
    if (str_is(prefix, "eyJ"))
        return makeup.dots >= 2;
    return prefix.len > 4 || makeup.longest_part >= 16 ||
           (makeup.digit && makeup.upper && makeup.lower);
}

static size_t first_shape_from(char letter)
{
    size_t low = 0;
    for (size_t high = COUNT_OF(shapes); low < high;) {
        size_t middle = (low + high) / 2;
        if (shapes[middle].prefix[0] < letter)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns the length of the token that starts `text`, or 0. */
static size_t find_prefixed(SecretSearch *search, Str text)
{
    for (size_t i = first_shape_from(text.ptr[0]);
         i < COUNT_OF(shapes) && shapes[i].prefix[0] == text.ptr[0]; i++) {
        if (shapes[i].prefix[1] != text.ptr[1])
            continue;
        Str prefix = str_from(shapes[i].prefix);
        if (!str_starts(text, prefix))
            continue;
        Str tail =
            secrets_run(str_skip(str_take(text, LONGEST_TOKEN), prefix.len), shapes[i].punctuation);
        while (str_ends(tail, STR(".")))
            tail.len--;
        if (tail.len < shapes[i].shortest)
            continue;
        if (is_plausible(prefix, tail))
            secrets_add(search, str_take(text, prefix.len + tail.len), shapes[i].kind);
        return prefix.len + tail.len;
    }
    return 0;
}

static bool passes_luhn(Str digits)
{
    int sum = 0;
    for (size_t i = 0; i < digits.len; i++) {
        int value = (digits.ptr[digits.len - 1 - i] - '0') * (i % 2 ? 2 : 1);
        sum += value / 10 + value % 10;
    }
    return sum % 10 == 0;
}

static bool is_card_number(Str digits)
{
    Str issuer = str_take(digits, 2);
    bool issued = digits.len == 15 ? str_in(issuer, "34 37")
                                   : digits.len == 16 && (issuer.ptr[0] == '4' ||
                                                          str_in(issuer, "51 52 53 54 55 60 65"));
    return issued && passes_luhn(digits);
}

static bool is_group(Str text)
{
    int64_t number = 0;
    return text.len == 4 && is_digit(text.ptr[0]) && str_to_int(text, &number);
}

/* Four numbers out of a longer row, of ports or years, are no card. */
static bool stands_alone(Str text, Str number)
{
    Str before = str_between(text.ptr, number.ptr);
    Str after = str_skip(text, before.len + number.len);
    if (secrets_run(str_take(after, 1), "_-").len)
        return false;
    bool row_before = before.len >= 5 && str_ends(before, STR(" ")) &&
                      is_group(str_take(str_skip(before, before.len - 5), 4));
    bool row_after = str_eat(&after, STR(" ")) && is_group(str_take(after, 4));
    return !str_has_char(number, ' ') || !(row_before || row_after);
}

/* Fifteen or sixteen digits, whole or in groups of at least four. */
static void find_card(SecretSearch *search, Str text)
{
    char digits[16];
    size_t count = 0, end = 0;
    for (size_t i = 0, group = 0; i < text.len && count < sizeof digits; i++) {
        if (is_digit(text.ptr[i])) {
            digits[count++] = text.ptr[i];
            group++;
            end = i + 1;
        } else if ((text.ptr[i] != ' ' && text.ptr[i] != '-') || group < 4) {
            break;
        } else {
            group = 0;
        }
    }
    if (is_card_number((Str){digits, count}) && stands_alone(search->text, str_take(text, end)))
        secrets_add(search, str_take(text, end), "card");
}

/* A webhook's address is its password. */
void secrets_in_webhook(SecretSearch *search, Str address)
{
    Str host = secrets_run(str_take(address, LONGEST_HOST), "-.");
    Str path = str_skip(address, host.len);
    bool is_slack = str_is(host, "hooks.slack.com");
    bool is_webhook = false;
    if (is_slack)
        is_webhook = str_eat(&path, STR("/services/")) || str_eat(&path, STR("/workflows/")) ||
                     str_eat(&path, STR("/triggers/"));
    else if (str_is(host, "discord.com") || str_is(host, "discordapp.com"))
        is_webhook = str_eat(&path, STR("/api/webhooks/"));
    else if (str_ends(host, STR(".webhook.office.com")))
        is_webhook = str_eat(&path, STR("/webhookb2/"));
    if (!is_webhook)
        return;
    Str secret = secrets_run(path, "/_-@");
    if (secret.len >= (is_slack ? 20 : 40))
        secrets_add(search, secret, is_slack ? "slack" : "api-key");
}

/* A PEM file in base64, as Kubernetes keeps them. Certificates start alike, and stay. */
static void find_encoded_key(SecretSearch *search, Str text)
{
    Str label = text;
    if (str_eat(&label, STR("LS0tLS1CRUdJTi")) && !str_starts(label, STR("BDRVJU")) &&
        !str_starts(label, STR("BQVUJM")))
        secrets_add(search, secrets_run(text, "+/="), "private-key");
}

void secrets_by_shape(SecretSearch *search, Str word)
{
    Str text = str_between(word.ptr, search->text.ptr + search->text.len);
    if (word.ptr > search->text.ptr && secrets_cover(search, word.ptr - 1) &&
        secrets_cover(search, word.ptr + word.len - 1))
        return;
    if (word.ptr[0] == 'L')
        find_encoded_key(search, text);
    if (word.ptr[0] >= '3' && word.ptr[0] <= '6')
        find_card(search, text);
    for (size_t at = 0; at + 12 < word.len;) {
        size_t length = find_prefixed(search, str_skip(text, at));
        for (at += length; at < word.len && is_alnum(word.ptr[at]);)
            at++;
        at++;
    }
}

static bool is_line_break(Str gap)
{
    return str_is(gap, "\n") || str_is(gap, "\r\n") || str_is(gap, "\\n");
}

/* Lines that follow each other directly make one secret, and so one marker. */
static void add_key_line(SecretSearch *search, Str line, bool follows_line)
{
    Secret *last = follows_line ? &search->found.items[search->found.count - 1] : NULL;
    if (last && is_line_break(str_between(last->text.ptr + last->text.len, line.ptr)))
        last->text = str_between(last->text.ptr, line.ptr + line.len);
    else
        secrets_add(search, line, "private-key");
}

/* Only what reads as base64 goes, so that a command between the two fences stays visible. */
static Str take_key_lines(SecretSearch *search, Str block, bool fenced)
{
    bool any = false;
    const char *taken = block.ptr;
    for (Str rest = block; rest.len;) {
        if (str_eat(&rest, STR("\\n")))
            continue;
        Str run = secrets_run(rest, "+/=");
        rest = str_skip(rest, run.len ? run.len : 1);
        Makeup makeup = makeup_of(run);
        bool is_last = fenced && any && run.len >= 4 &&
                       (str_ends(run, STR("=")) ||
                        (is_line_break(rest) && is_line_break(str_between(taken, run.ptr))));
        if (is_last || (run.len >= SHORTEST_KEY_LINE && makeup.upper && run.ptr[0] != '=')) {
            add_key_line(search, run, any);
            any = true;
            taken = run.ptr + run.len;
        } else if (!fenced && rest.ptr - taken > 200) {
            break;
        }
    }
    return str_between(block.ptr, taken);
}

void secrets_in_private_key(SecretSearch *search, Str *rest)
{
    size_t label = str_find(str_take(*rest, 48), STR("-----"));
    if (label == STR_NOT_FOUND || !str_contains(str_take(*rest, label), STR("PRIVATE KEY")))
        return;
    Str block = str_take(str_skip(*rest, label + 5), LONGEST_KEY_BLOCK);
    block = str_take(block, str_find(block, STR("-----")));
    Str after = str_skip(*rest, label + 5 + block.len);
    Str taken = take_key_lines(search, block, str_starts(after, STR("-----END")));
    *rest = str_skip(*rest, label + 5 + taken.len);
}
