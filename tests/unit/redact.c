#include "ledger/redact.h"

#include "base/buf.h"
#include "ledger/draft.h"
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
            buf_add_char(&out, rest.ptr[0]);
        rest = str_skip(rest, marker ? marker : 1);
    }
    return buf_str(&out);
}

/* Made up, and assembled here so that no scanner takes this file for a leak. */
#define BODY "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"
#define KEY_FENCE(side)                                                                            \
    "-----" side " RSA PRIVATE"                                                                    \
    " KEY-----"

TEST(secrets_go_and_their_surroundings_stay)
{
    static const char *const cases[][2] = {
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
        {"-d \"{\\\"password\\\":\\\"opensesame\\\"}\"",
         "-d \"{\\\"password\\\":\\\"<secret>\\\"}\""},
        {"<password>opensesame</password>", "<password><secret></password>"},
        {"postgres://app:s3cr3t@db:5432/shop", "postgres://app:<password>@db:5432/shop"},
        {"redis://:p@ss@cache/0", "redis://:<password>@cache/0"},
        {"https://x.example/?token=abcdef&page=2", "https://x.example/?token=<secret>&page=2"},
        {"Server=db;Password=opensesame;", "Server=db;Password=<secret>;"},
        {"psql 'host=db password=opensesame user=app'",
         "psql 'host=db password=<secret> user=app'"},
        {"-H 'Authorization: Bearer abc123def'", "-H 'Authorization: Bearer <secret>'"},
        {"Authorization: Basic dXNlcjpwYXNz0w==", "Authorization: Basic <secret>"},
        {"curl -u app:opensesame x", "curl -u app:<secret> x"},
        {"mysql -u app -popensesame shop", "mysql -u app -p<secret> shop"},
        {"login --password opensesame --user x", "login --password <secret> --user x"},
        {"machine x login me password opensesame", "machine x login me password <secret>"},
        {"card 4111 1111 1111 1111, 5555555555554444", "card <card>, <card>"},
        {KEY_FENCE("BEGIN") "\n" BODY "\n" BODY "\nQ7r8\n" KEY_FENCE("END"),
         KEY_FENCE("BEGIN") "\n<private-key>\n" KEY_FENCE("END")},
        {"1\t" KEY_FENCE("BEGIN") "\n2\t" BODY "\n3\t" BODY,
         "1\t" KEY_FENCE("BEGIN") "\n2\t<private-key>\n3\t<private-key>"},
    };
    Home *home = keyed_home(arena, "a");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_STR(outline(home, arena, str_from(cases[i][0])), cases[i][1]);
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
    Draft draft = draft_new(arena, "call", "hook");
    json_put_text(&draft.body, "command", "echo [REDACTED:github:0123456789ab]");
    json_put_text(&draft.body, "apiKey", "abcdefgh");
    draft_finish(&draft, keyed_home(arena, "a"));
    Json body;
    CHECK(json_parse(draft.stored_body, &body, NULL));
    CHECK_INT(json_count(json_get(body, "redacted")), 1);
    CHECK_SAME(json_source(json_at(body, "redacted.0")), json_source(json_get(body, "apiKey")));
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
                                         "--password ",
                                         "Bearer ",
                                         "<secret>",
                                         "mysql -p",
                                         KEY_FENCE("BEGIN"),
                                         KEY_FENCE("END")};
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
