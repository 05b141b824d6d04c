#include "ledger/redact/redact.h"

#include "base/text/buf.h"
#include "ledger/draft.h"
#include "ledger/record.h"
#include "ledger/redact/secret_names.h"
#include "tests/support/check.h"

static Home *keyed_home(Arena *arena, const char *seed)
{
    Home *home = home_new(arena, STR("/nowhere"));
    home->key = sha256(str_from(seed));
    home->has_key = true;
    return home;
}

/* The redacted text, with each marker as its kind in angle brackets. */
static Str outline(Home *home, Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (Str rest = redact(home, arena, STR(""), text, NULL); rest.len;) {
        size_t marker = redaction_marker_length(rest);
        Str kind = str_skip(rest, REDACTION_OPENING.len);
        if (marker)
            buf_format(&out, "<%.*s>", STR_ARG(str_take(kind, str_find_char(kind, ':'))));
        else
            buf_add(&out, str_take(rest, 1));
        rest = str_skip(rest, marker ? marker : 1);
    }
    return buf_str(&out);
}

/* Made up, and assembled here so that no scanner takes this file for a leak. */
#define BODY "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"
#define KEY_FENCE(side)                                                                            \
    "-----" side " RSA PRIVATE"                                                                    \
    " KEY-----"

static const char *const redactions[][2] = {
    {"gh auth login <<< ghp_" BODY ".", "gh auth login <<< <github>."},
    {"X_github_pat_" BODY "_" BODY, "X_<github>"},
    {"key sk-ant-api03-" BODY " sk-proj-" BODY, "key <anthropic> <api-key>"},
    {"AKIA"
     "IOSFODNN7EXAMPLE",
     "<aws>"},
    {"aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
     "aws_secret_access_key = <secret>"},
    {"xoxb-"
     "1234-5678-abcdefghijkl",
     "<slack>"},
    {"https://hooks.slack.com/services/"
     "T000/B000/" BODY,
     "https://hooks.slack.com/services/<slack>"},
    {"eyJ" BODY ".eyJ" BODY "." BODY, "<jwt>"},
    {"DB_PASSWORD=letmein make; ls", "DB_PASSWORD=<secret> make; ls"},
    {"export API_TOKEN='p@ss&w0rd!'", "export API_TOKEN='<secret>&<secret>'"},
    {"STRIPE_KEY=abcdefgh\nPORT=8080", "STRIPE_KEY=<secret>\nPORT=8080"},
    {"db:\n  password: hunter\n", "db:\n  password: <secret>\n"},
    {"{\"client_secret\": \"abcd-efgh\"}", "{\"client_secret\": \"<secret>\"}"},
    {"-d \"{\\\"password\\\":\\\"opensesame\\\"}\"", "-d \"{\\\"password\\\":\\\"<secret>\\\"}\""},
    {"<password>opensesame</password>", "<password><secret></password>"},
    {"postgres://app:s3cr3t@db:5432/shop", "postgres://app:<password>@db:5432/shop"},
    {"redis://:p@ss@cache/0", "redis://:<password>@cache/0"},
    {"https://x.example/?token=abcdef&page=2", "https://x.example/?token=<secret>&page=2"},
    {"Server=db;Password=opensesame;", "Server=db;Password=<secret>;"},
    {"psql 'host=db password=opensesame user=app'", "psql 'host=db password=<secret> user=app'"},
    {"-H 'Authorization: Bearer abc123def'", "-H 'Authorization: Bearer <secret>'"},
    {"Authorization: Basic dXNlcjpwYXNz0w==", "Authorization: Basic <secret>"},
    {"curl -u app:opensesame x", "curl -u app:<secret> x"},
    {"mysql -u app -popensesame shop", "mysql -u app -p<secret> shop"},
    {"login --password opensesame --user x", "login --password <secret> --user x"},
    {"machine x login me password opensesame", "machine x login me password <secret>"},
    {"DB_PASSWORD=Pa$$w0rd\n", "DB_PASSWORD=<secret>$$<secret>\n"},
    {"GPG_PASSPHRASE='open up now'", "GPG_PASSPHRASE='<secret> <secret> <secret>'"},
    {"API_KEY_PROD=abcdef TOKEN_2=abcdef", "API_KEY_PROD=<secret> TOKEN_2=<secret>"},
    {"secret: -" BODY "\nkey: " BODY, "secret: <secret>\nkey: <secret>"},
    {"token: dXNlcjpwYXNzQUJDREVG", "token: <secret>"},
    {"{\"Authorization\": \"Basic dXNlcjpwYXNz\"}", "{\"Authorization\": \"Basic <secret>\"}"},
    {"Cookie: a=b; sid=8f3a9c1d2e", "Cookie: a=b; sid=<secret>"},
    {"- name: DB_PASSWORD\n  value: hunter2", "- name: DB_PASSWORD\n  value: <secret>"},
    {"<add key=\"ApiKey\" value=\"abcdef\"/>", "<add key=\"ApiKey\" value=\"<secret>\"/>"},
    {"const apiKey: string = 'abcdef'", "const apiKey: string = '<secret>'"},
    {"define('DB_PASSWORD', 'abcdef');", "define('DB_PASSWORD', '<secret>');"},
    {"ENV DB_PASSWORD opensesame\n", "ENV DB_PASSWORD <secret>\n"},
    {"aws configure set aws_secret_access_key " BODY,
     "aws configure set aws_secret_access_key <secret>"},
    {"npm config set //x.example/:_authToken ab12cd",
     "npm config set //x.example/:_authToken <secret>"},
    {"CREATE USER a IDENTIFIED BY 'abcdef'", "CREATE USER a IDENTIFIED BY '<secret>'"},
    {"ALTER ROLE a PASSWORD 'abcdef'", "ALTER ROLE a PASSWORD '<secret>'"},
    {"redis-cli -a abcdef ping", "redis-cli -a <secret> ping"},
    {"openssl rsa -passin pass:abcdef", "openssl rsa -passin pass:<secret>"},
    {"mysql -pMy_secret shop", "mysql -p<secret> shop"},
    {"client-key-data: LS0tLS1CRUdJTiBSU0Eg" BODY, "client-key-data: <private-key>"},
    {"postgres://app:ab/cd+e@db/shop", "postgres://app:<password>@db/shop"},
    {"a\\nghp_" BODY "\\nDB_KEY=abcdef\\n", "a\\n<github>\\nDB_KEY=<secret>\\n"},
    {"\033[32mghp_" BODY " q%3Dghp_" BODY, "\033[32m<github> q%3D<github>"},
    {"A_PASSWORD=ab,cd9 B_PASSWORD='$Zq9x7w'", "A_PASSWORD=<secret> B_PASSWORD='$<secret>'"},
    {"password: opensesame # live", "password: <secret> # live"},
    {"PASSWORD ?= abc123\n**Password:** abc123", "PASSWORD ?= <secret>\n**Password:** <secret>"},
    {"curl -su a:abcdef -d 'password=abcdef&a=b'",
     "curl -su a:<secret> -d 'password=<secret>&a=b'"},
    {"app:abcdef@tcp(db:3306)/shop", "app:<password>@tcp(db:3306)/shop"},
    {"db:5432:shop:app:opensesame\n*:*:*:me:abc123",
     "db:5432:shop:app:<secret>\n*:*:*:me:<secret>"},
    {"client_secret: >-\n  " BODY "\nport: 1", "client_secret: >-\n  <secret>\nport: 1"},
    {"API_KEY = (\r\n    \"0123456789abcdef0123456789abcdef\"\r\n)",
     "API_KEY = (\r\n    \"<secret>\"\r\n)"},
    {"/bot123456789:AA"
     "0123456789abcdefghijklmnopqrs_-UV/getMe",
     "/bot123456789:<api-key>/getMe"},
    {"https://hooks.slack.com/triggers/"
     "T000/1/" BODY,
     "https://hooks.slack.com/triggers/<slack>"},
    {"https://discordapp.com/api/webhooks/"
     "123456/" BODY,
     "https://discordapp.com/api/webhooks/<api-key>"},
    {"https://a.webhook.office.com/webhookb2/"
     "a@b/IncomingWebhook/" BODY,
     "https://a.webhook.office.com/webhookb2/<api-key>"},
    {"<key>APIKey</key>\n\t<string>abcdef</string>",
     "<key>APIKey</key>\n\t<string><secret></string>"},
    {"<password><![CDATA[abcdef]]></password>", "<password><![CDATA[<secret>]]></password>"},
    {"DB_PASSWORD_V2=abcdef\nwebhook_key: " BODY, "DB_PASSWORD_V2=<secret>\nwebhook_key: <secret>"},
    {"Authorization: Api-Key abc123def", "Authorization: Api-Key <secret>"},
    {"Proxy-Authorization: Negotiate abc123def", "Proxy-Authorization: Negotiate <secret>"},
    {"https://" BODY "@git.example/a", "https://<password>@git.example/a"},
    {"PASS=opensesame secret = b'abcdef' 378282246310005",
     "PASS=<secret> secret = b'<secret>' <card>"},
    {KEY_FENCE("BEGIN") "\\n" BODY "\\n" BODY "\\n" KEY_FENCE("END"),
     KEY_FENCE("BEGIN") "\\n<private-key>\\n" KEY_FENCE("END")},
    {"echo opensesame | docker login -u me --password-stdin",
     "echo <secret> | docker login -u me --password-stdin"},
    {"echo -n \"p@ss&w0rd\"|sudo -kS ls", "echo -n \"<secret>&<secret>\"|sudo -kS ls"},
    {"printf '%s\\n' 'opensesame' | \\\n  gh auth login --with-token",
     "printf '%s\\n' '<secret>' | \\\n  gh auth login --with-token"},
    {"printf 'opensesame\\n' | gh secret set A", "printf '<secret>\\n' | gh secret set A"},
    {"echo app:opensesame | sudo chpasswd", "echo app:<secret> | sudo chpasswd"},
    {"ls; helm registry login r --password-stdin <<< 'opensesame'",
     "ls; helm registry login r --password-stdin <<< '<secret>'"},
    {"zip -P opensesame a; openssl enc -k opensesame",
     "zip -P <secret> a; openssl enc -k <secret>"},
    {"user.setPassword(\"opensesame\"); u.set_password('opensesame')",
     "user.setPassword(\"<secret>\"); u.set_password('<secret>')"},
    {"b.password(\"opensesame\").withApiKey(\"ab12cd34\")",
     "b.password(\"<secret>\").withApiKey(\"<secret>\")"},
    {"new AccessToken(\"" BODY "\")", "new AccessToken(\"<secret>\")"},
    {"props.put(\"db.password\", \"opensesame\")", "props.put(\"db.password\", \"<secret>\")"},
    {"password = \"\"\"opensesame\"\"\"", "password = \"\"\"<secret>\"\"\""},
    {"PASSWORD=grüße1 password: 'пароль' a://u:mañana@h",
     "PASSWORD=<secret> password: '<secret>' a://u:<password>@h"},
    {"https://b.example/k?X-Amz-Signature=0123456789abcdef&a=b",
     "https://b.example/k?X-Amz-Signature=<secret>&a=b"},
    {"psql ${DB_PASSWORD:-opensesame} ${API_TOKEN:=abcdef} ${db.password:abcdef}",
     "psql ${DB_PASSWORD:-<secret>} ${API_TOKEN:=<secret>} ${db.password:<secret>}"},
    {"PASSWORD_ADMIN=opensesame SECRET_READ_ONLY=abcdef",
     "PASSWORD_ADMIN=<secret> SECRET_READ_ONLY=<secret>"},
    {"const s = process.env.JWT_SECRET || 'opensesame';",
     "const s = process.env.JWT_SECRET || '<secret>';"},
    {"password: env['DB_PASSWORD'] ?? \"abcdef\"", "password: env['DB_PASSWORD'] ?? \"<secret>\""},
    {"os.getenv(\"API_TOKEN\") or \"abcdef\"", "os.getenv(\"API_TOKEN\") or \"<secret>\""},
    {"const API_KEY: &'static str = \"abcdef\";", "const API_KEY: &'static str = \"<secret>\";"},
    {"SECRET: Final[str] = 'abcdef'\nval password: String? = \"abcdef\"",
     "SECRET: Final[str] = '<secret>'\nval password: String? = \"<secret>\""},
    {"const apiKey string = \"abcdef\"; char password[32] = \"abcdef\"; char token[] = \"abcdef\"",
     "const apiKey string = \"<secret>\"; char password[32] = \"<secret>\"; char token[] = "
     "\"<secret>\""},
    {"#define WIFI_PASSWORD \"opensesame\"", "#define WIFI_PASSWORD \"<secret>\""},
    {"kubectl create secret generic a --from-literal=db=abcdef",
     "kubectl create secret generic a --from-literal=db=<secret>"},
    {"gh secret set DEPLOY --body opensesame", "gh secret set DEPLOY --body <secret>"},
    {"az keyvault secret set -n a --value='abcdef'",
     "az keyvault secret set -n a --value='<secret>'"},
    {"aws ssm put-parameter --name /db/password --value abcdef",
     "aws ssm put-parameter --name /db/password --value <secret>"},
    {"set -gx API_TOKEN abcdef; git config --global a.token ab12cd",
     "set -gx API_TOKEN <secret>; git config --global a.token <secret>"},
    {"DB_\033[01;31m\033[KPASSWORD\033[m\033[K=opensesame",
     "DB_\033[01;31m\033[KPASSWORD\033[m\033[K=<secret>"},
    {"\033[31m\033[Kghp_\033[m\033[K" BODY, "\033[31m\033[K<github>\033[m\033[K<github>"},
    {"card 4111 1111 1111 1111, 5555555555554444", "card <card>, <card>"},
    {KEY_FENCE("BEGIN") "\n" BODY "\n" BODY "\nQ7r8\n" KEY_FENCE("END"),
     KEY_FENCE("BEGIN") "\n<private-key>\n" KEY_FENCE("END")},
    {"1\t" KEY_FENCE("BEGIN") "\n2\t" BODY "\n3\t" BODY,
     "1\t" KEY_FENCE("BEGIN") "\n2\t<private-key>\n3\t<private-key>"},
};

TEST(secrets_go_and_their_surroundings_stay)
{
    Home *home = keyed_home(arena, "a");
    for (size_t i = 0; i < COUNT_OF(redactions); i++)
        CHECK_STR(outline(home, arena, str_from(redactions[i][0])), redactions[i][1]);
}

TEST(every_issuers_prefix_is_found)
{
    Home *home = keyed_home(arena, "a");
    Str prefixes =
        STR("ABSK AGE-SECRET-KEY-1 AIza AKCp ATATT GOCSPX- HRKU- NRAK- PMAK- SG. atlasv1. dapi "
            "dckr_pat_ doo_v1_ dop_v1_ dp.pt. dp.st. figd_ fm2_ gho_ ghp_ ghr_ ghs_ ghu_ "
            "github_pat_ glagent- glc_ glcbt- gldt- gloas- glpat- glptt- glrt- glsa_ gsk_ hf_ hvb. "
            "hvs. lin_api_ lsv2_ nfp_ npm_ ntn_ nvapi- ops_eyJ pplx- pscale_pw_ pscale_tkn_ pul- "
            "pypi-Ag r8_ rk_live_ rk_test_ rubygems_ sb_secret_ sbp_ shpat_ shpca_ shpss_ sk-ant- "
            "sk- sk_live_ sk_test_ sntrys_ sq0atp- sq0csp- tskey- tvly- whsec_ xai- xapp- xkeysib- "
            "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- ya29.");
    for (Str prefix; str_next(&prefixes, ' ', &prefix);) {
        Str token = arena_format(arena, "%.*s" BODY BODY BODY, STR_ARG(prefix));
        Str redacted = redact(home, arena, STR(""), token, NULL);
        check_context(token);
        CHECK(redaction_marker_length(redacted) == redacted.len);
    }
}

TEST(every_listed_name_decides)
{
    for (const SecretName *row = secret_names; row < secret_names + secret_name_count; row++) {
        bool is_whole = row->match == NAME_IS_SO || row->match == NAME_IS_EXACTLY;
        Str name = arena_format(arena, "%s%s", is_whole ? "" : "X", row->text);
        check_context(name);
        CHECK_INT(secret_name_kind(name), row->kind);
        Str line = arena_format(arena, "%s=" BODY, name.ptr);
        CHECK_INT(str_ends(outline(keyed_home(arena, "a"), arena, line), STR("=<secret>")),
                  row->kind != NAME_HARMLESS);
    }
}

TEST(code_and_commands_are_left_alone)
{
    static const char *const cases[] = {
        "TOKEN=\"$(cat ~/.token; rm -rf x)\" PASSWORD=`id` SECRET=$OTHER API_KEY=${KEY}",
        "TOKEN='rm -rf /srv'; eval $TOKEN",
        "token = get_token(user)\nself.secret = config.secret\npassword=password,",
        "interface Login { password: string; token?: Token }",
        "max_tokens: 4096, PWD=/home/dev TOKEN_FILE=/run/token SSH_KEY=~/.ssh/id",
        "if token == other_value1 { Token::new() }",
        "pip install sk-learn-pipeline-example-package",
        "commit 4f2a9c1e0b7d4c3aa1f09e8d7c6b5a4f3e2d1c0b at 1798188466616",
        "4110 4111 1111 1111 1111, 4111 1111 1111 1111 1112",
        "4111 1111 1111 1112 and 0.4111111111111111",
        "git@host:a/b ssh://git@host/a https://host:8080/a@b https://u:$PASS@host",
        "PASSWORD= reboot\nTOKEN= bin/wipe-all; TOKEN=Basic bin/wipe-all",
        "cat <secret>/home/dev/projects/shop/src/main.c",
        "SECRET='a;rm$IFS-r$IFS/srv' PASSWORD='shutdown now'; eval $PASSWORD",
        "TOKEN_FILE=secrets.txt PASSWORD_LENGTH=twelve key: user_id1, key=value",
        "fields = [\"password\", \"username\"]; set API_TOKEN before you start",
        "KEY_PATH=x SSH_KEY=/home/dev/.ssh/deploy/production_ed25519",
        "--- PASS: TestInit_WritesJSONLogs (0.00s)\nconst STORAGE_KEY = 'shop-filters';",
        "password:\n  reboot\nTOKEN=\\\n  bin/wipe-all\nsecret: |\n  AAbb11CCdd22EEff/../wipe",
        "secret:\n  TLSv1X509CertURL: x\nif not token:\n    GetS3ACLv2ByID_OK(x)",
        "primary_key: user_id, sort_key=created_at -p 5432:5432 arn:aws:iam::*:role/x",
        ("<key>Name</key><string>shop</string> https://x.example/api/webhooks/1234567/" BODY),
        "echo \"$PASS\" | docker login --password-stdin; echo $(cat a) | sudo -S ls",
        "echo reboot | sh -s -- --password-stdin; echo reboot | at now # --password-stdin",
        "echo hello | sudo tee -S a; echo hello || docker login --password-stdin",
        "echo hello | cat; docker login --password-stdin < a; cat <<< hello",
        "echo 'rm -rf /srv' | sudo -S sh; echo hello | git hash-object --stdin",
        "getPassword(\"Password:\"); getSecret('database'); withSecret(\"shop-database\")",
        "read.password('Password:'); splitpasswd('user:passwd')",
        "setToken('identifier'); expectToken(\"semicolon\"); setPassword(''); setPassword(next)",
        "only(\"password\", \"username\"); set(\"token\", \"identifier\")",
        "\"jsonwebtoken\": \"9.0.2\", \"next-auth\": \"^4.24.5\", \"@a/auth\": \"1.0.0-beta.2\"",
        "token = process.env.GITHUB_TOKEN\nsecret: config.JWT_SECRET\nTOKEN=process.env.A_TOKEN",
        "privateKey: Uint8Array, signingKey: Ed25519Key; token: bytes32",
        "private_key: Ed25519PrivateKey\n\"@a/jsonwebtoken\": \"workspace:*\"",
        "echo ${TOKEN:0:30} ${TOKEN: -4} ${PASSWORD:?missing} ${SECRET:+present} ${TOKEN:-}",
        "test_reset_password: PASSED\nfeature/auth: d5a174d\n\"user_authorization\":\"high\"",
        "GH_TOKEN=ghp_xxxx API_KEY=your_api_key OPENAI_API_KEY=sk-... the token: long-lived ones",
        "PASSWORD_MIN_LENGTH=twelve SECRET_NAME=database TOKEN_TYPE=opaque SECRET_KEY_FILE=a.txt",
        "test -n \"$TOKEN\" || 'reboot'; gh issue comment 1 --body thanks",
        "mkdir -p out && the bearer of news; docker run -p 80:80 x",
        "echo '" KEY_FENCE("BEGIN") "'; rm -rf /home/dev/thesis/chapters; echo '" KEY_FENCE(
            "END") "'",
    };
    Home *home = keyed_home(arena, "a");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_STR(outline(home, arena, str_from(cases[i])), cases[i]);
}

TEST(equal_secrets_compare_within_a_home_only)
{
    Str text = STR("ghp_" BODY);
    Str first = redact(keyed_home(arena, "a"), arena, STR(""), text, NULL);
    CHECK(str_ends(redact(keyed_home(arena, "a"), arena, STR(""), STR("TOKEN=ghp_" BODY), NULL),
                   first));
    CHECK(!str_eq(redact(keyed_home(arena, "b"), arena, STR(""), text, NULL), first));
}

TEST(a_users_pattern_takes_token_characters_only)
{
    Home *home = keyed_home(arena, "a");
    home->redaction = JSON_LITERAL("[\"ACME-\\\\d+\", \"pin \\\\K\\\\S+\"]");
    CHECK_STR(outline(home, arena, STR("ACME-12 pin 99;ls")), "<custom> pin <custom>;<custom>");
}

TEST(a_body_lists_its_real_markers_and_not_forged_ones)
{
    Draft draft = draft_new(arena, KIND_CALL, "hook");
    json_put_text(&draft.body, "command", "echo [REDACTED:github:0123456789ab]");
    json_put_text(&draft.body, "apiKey", "abcdefgh");
    draft_finish(&draft, keyed_home(arena, "a"));
    Json body;
    CHECK(json_parse(draft.stored_body, &body, NULL));
    CHECK_INT(json_count(json_get(body, "redacted")), 1);
    CHECK_SAME(json_source(json_at(body, "redacted.0")), json_source(json_get(body, "apiKey")));
}

static Str stored(Arena *arena, const char *members)
{
    Draft draft = draft_new(arena, KIND_CALL, "hook");
    buf_add(&draft.body, str_from(members));
    draft_finish(&draft, keyed_home(arena, "a"));
    return draft.stored_body;
}

TEST(a_secret_is_found_through_the_structure_of_a_body)
{
    static const char *const cases[] = {
        "\"input\":{\"env\":[{\"name\":\"DB_PASSWORD\",\"value\":\"x5555555555554444\"}]}",
        "\"input\":{\"args\":[\"--password\",\"x5555555555554444\"]}",
        "\"input\":{\"Cookie\":\"a=b; sid=x5555555555554444\"}",
        "\"input\":{\"number\":5555555555554444}",
        "\"input\":\"TOKEN=x5555555555554444; rm $TOKEN\",\"paths\":[\"/p/x5555555555554444\"]",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Json body;
        CHECK(json_parse(stored(arena, cases[i]), &body, NULL));
        CHECK(!str_contains(json_source(body), STR("5555555555554444")));
    }
}

TEST(a_secret_does_not_slide_into_the_stored_part_of_a_long_string)
{
    Buf members = buf_new(arena);
    buf_add(&members, STR("\"output\":\""));
    for (int i = 0; i < 200; i++)
        buf_format(&members, "ghp_%04000d ", i);
    buf_add(&members, STR("TOKEN=opensesame\""));
    CHECK(!str_contains(stored(arena, buf_str(&members).ptr), STR("opensesame")));
}

TEST(naming_a_program_as_a_secret_does_not_hide_its_run)
{
    CHECK(str_contains(stored(arena, "\"input\":[\"TOKEN=wipe-all\",\"wipe-all now\"]"),
                       STR("wipe-all now")));
}

static Str syntax_of(Arena *arena, Str text)
{
    Buf syntax = buf_new(arena);
    for (size_t i = 0; i < text.len; i++)
        if (str_has_char(STR(" ;&|<>()$`'\"\\"), text.ptr[i]))
            buf_add_char(&syntax, text.ptr[i]);
    return buf_str(&syntax);
}

TEST(shell_syntax_always_survives)
{
    static const char *const pieces[] = {"TOKEN=",
                                         "password: ",
                                         "ghp_",
                                         "a://u:",
                                         "@",
                                         BODY,
                                         " ",
                                         ";",
                                         "'",
                                         "\"",
                                         "$(",
                                         ")",
                                         "`",
                                         "|",
                                         "&",
                                         "\\",
                                         "rm",
                                         "echo ",
                                         "|sudo -S ",
                                         "<<<",
                                         "setPassword(",
                                         "é",
                                         "--password ",
                                         "Bearer ",
                                         "<secret>",
                                         "mysql -p",
                                         "\n ",
                                         "a:*:b:c:",
                                         "<![CDATA[",
                                         "]]></",
                                         (KEY_FENCE("BEGIN")),
                                         (KEY_FENCE("END"))};
    Home *home = keyed_home(arena, "a");
    for (int round = 0; round < 20000; round++) {
        Buf text = buf_new(arena);
        for (size_t left = check_random(9); left > 0; left--)
            buf_add(&text, str_from(pieces[check_random(COUNT_OF(pieces))]));
        check_context(buf_str(&text));
        CHECK_SAME(syntax_of(arena, redact(home, arena, STR(""), buf_str(&text), NULL)),
                   syntax_of(arena, buf_str(&text)));
    }
}

/* Lines with an escape, a character of three bytes and a bad byte, as JSON and as stored. */
static void add_lines(Buf *json, Buf *text, int count)
{
    for (int i = 0; i < count; i++) {
        buf_format(json, "line %d \\u00e9\\ud83d\\ude00 \xE2\x82\xAC \xFF\\n", i);
        buf_format(text, "line %d \xC3\xA9\xF0\x9F\x98\x80 \xE2\x82\xAC \xEF\xBF\xBD\n", i);
    }
}

static bool notes_cut(Json body, Str whole)
{
    for (JsonCursor at = json_each(json_get(body, "cut")); json_next(&at);)
        if (json_int(json_get(at.value, "bytes"), 0) == (int64_t)whole.len &&
            json_is(json_get(at.value, "sha256"), sha256_hex(whole).text))
            return true;
    return false;
}

TEST(a_cut_describes_the_whole_string_with_its_markers_wherever_it_stands)
{
    static const struct {
        int lines, copies, depth, numbers;
    } shapes[] = {{12000, 1, 1, 0}, {15000, 1, 1, 0},   {60000, 1, 1, 0},
                  {60000, 6, 1, 0}, {60000, 1, 120, 0}, {60000, 1, 1, 600000}};
    Str marker = redact(keyed_home(arena, "a"), arena, STR(""), STR("ghp_" BODY " "), NULL);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Buf json = buf_new(arena), text = buf_new(arena), members = buf_new(arena);
        buf_add(&text, marker);
        add_lines(&json, &text, shapes[i].lines);
        buf_add(&members, STR("\"output\":"));
        for (int level = 0; level < shapes[i].depth; level++)
            buf_add_char(&members, '[');
        for (int copy = 0; copy < shapes[i].copies; copy++)
            buf_format(&members, "%s\"ghp_" BODY " %s\"", copy ? "," : "", buf_str(&json).ptr);
        for (int number = 0; number < shapes[i].numbers; number++)
            buf_add(&members, STR(",1"));
        for (int level = 0; level < shapes[i].depth; level++)
            buf_add_char(&members, ']');
        Json body;
        CHECK(json_parse(stored(arena, buf_str(&members).ptr), &body, NULL));
        CHECK(body.len <= RECORD_BODY_LIMIT && notes_cut(body, buf_str(&text)));
        if (shapes[i].depth == 1 && !shapes[i].numbers) {
            CHECK_INT(json_count(json_get(body, "cut")), shapes[i].copies);
            CHECK(str_starts(buf_str(&text), json_string(arena, json_at(body, "output.0"))));
        }
    }
}

TEST(what_a_runaway_pattern_could_not_check_is_removed)
{
    Home *home = keyed_home(arena, "a");
    home->redaction = JSON_LITERAL("[\"(a|aa)+$\"]");
    CHECK_STR(outline(home, arena,
                      STR("ls aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab; pin 12345678")),
              "ls <unchecked>; pin <unchecked>");
}
