#include <string.h>

#include "policy/decide.h"
#include "policy/rules/needs.h"
#include "policy/schema/value.h"
#include "tests/support/check.h"
#include "tests/support/policy_in_memory.h"

static bool could_match(Arena *arena, Str pattern, bool whole, Str text)
{
    Haystack haystack = {.folded = buf_new(arena)};
    haystack_add(&haystack, text);
    return needs_met(needs_of_pattern(arena, pattern, whole), &haystack);
}

static Str random_run(Arena *arena, const char *const *pieces, size_t count, size_t longest)
{
    Buf out = buf_new(arena);
    for (size_t left = 1 + check_random(longest); left > 0; left--)
        buf_add(&out, str_from(pieces[check_random(count)]));
    return buf_str(&out);
}

TEST(the_prefilter_never_hides_a_match)
{
    static const char *const syntax[] = {
        "a",    "b",     "ab",     "B",     "c",    " ",         "a",       "b",           "|",
        "|",    "(",     "(?:",    ")",     ")",    "(a|b)",     "(?:^|c)", "?",           "*",
        "+",    "+?",    "{2}",    "{0,1}", "{",    "^",         "$",       ".",           "\\.",
        "\\b",  "\\s",   "\\A",    "\\K",   "[ab]", "[^a]",      "[]a]",    "[[:alpha:]]", "(?i)",
        "(?x)", "(?-x)", "(?x:",   "(?m)",  "(?=",  "(?!",       "(?<=a)",  "(?#b)",       "#",
        "\n",   "\\Q",   "\\E",    "\\x61", "\\1",  "(*ACCEPT)", "\\ ",     "(?|",         "(?>",
        "(?^)", "(?xx)", "\\Z",    "\\G",   "\\R",  "{,2}",      "{ 1}",    "?+",          "(?<!^)",
        "(?1)", "[ #]",  "[\\]a]", "\\#"};
    static const char *const letters[] = {"a", "b", "ab", "A", "B", "c", " ", ".", "\n", "#", "{"};
    size_t matches = 0, filtered = 0;
    Arena scratch = {0};
    for (int round = 0; round < 40000; round++, arena_reset(&scratch)) {
        Str pattern = random_run(&scratch, syntax, COUNT_OF(syntax), 7);
        bool whole = check_random(4) == 0;
        Regex *regex = regex_compile(&scratch, pattern, whole ? REGEX_WHOLE : REGEX_SEARCH, NULL);
        for (int i = 0; regex && i < 8; i++) {
            Str text = random_run(&scratch, letters, COUNT_OF(letters), 5);
            bool matched = regex_test(regex, text) == REGEX_MATCH,
                 could = could_match(&scratch, pattern, whole, text);
            matches += matched;
            filtered += !could;
            if (matched && !could)
                CHECK_SAME(pattern, arena_format(arena, "no match for %s", text.ptr));
        }
    }
    arena_free(&scratch);
    CHECK(matches > 5000 && filtered > 5000);
}

TEST(the_prefilter_spares_ordinary_calls)
{
    CHECK(!could_match(arena, STR("^rm\\b"), false, STR("npm run format")));
    CHECK(!could_match(arena, STR("^git\\b.*\\breset\\b"), false, STR("git status")));
    CHECK(!could_match(arena, STR("/(\\.ssh/|\\.aws/|\\.netrc$)"), false, STR("/p/src/ssh.c")));
    CHECK(!could_match(arena, STR("(?xi) drop \\s+ (?:table|schema) # DDL\n"), false,
                       STR("drop it")));
}

static Decision decision_on(Arena *arena, const Policy *policy, Str command)
{
    Buf input = buf_new(arena);
    json_open_object(&input, NULL);
    json_put_str(&input, "command", command);
    json_close_object(&input);
    ToolCall call = {.tool = STR("Bash"), .input = json_written(&input)};
    World world = world_stored(arena, STR("/home/dev/project"), STR(""), (Json){0});
    Subject subject;
    Ruling ruling = {0};
    CHECK(subject_analyse(&world, &call, &subject, NULL) &&
          decide(policy, &subject, &(Facts){0}, &ruling, NULL));
    return ruling.decision;
}

TEST(the_packs_compile_no_pattern_for_everyday_commands)
{
    const char *commands[] = {"ls -la src",
                              "git status --short && git diff | head -20",
                              "git add -A && git commit -m 'Fix the login form'",
                              "npm test 2>&1 | tail -5",
                              "cargo build --release",
                              "sed -i s/a/b/ src/main.c",
                              "python3 -m pytest -q",
                              "rm -rf build",
                              "gh pr view 4",
                              "docker ps",
                              "curl -s localhost:3000"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Policy *policy = policy_of_packs(arena);
        check_context(str_from(commands[i]));
        CHECK_INT(decision_on(arena, policy, str_from(commands[i])), DECISION_PASS);
        const Map *compiled = &policy->patterns->compiled[0][0];
        CHECK_STR(compiled->entries.count ? compiled->entries.items[0].key : STR(""), "");
    }
}

TEST(a_long_statement_stays_within_the_matching_limits)
{
    Buf command = buf_new(arena);
    buf_add(&command, STR("psql shop -c 'UPDATE a SET b = CASE id"));
    for (int i = 0; i < 5000; i++)
        buf_format(&command, " WHEN %d THEN f(c, (d))", i);
    buf_add(&command, STR(" END WHERE old'"));
    CHECK_INT(decision_on(arena, policy_of_packs(arena), buf_str(&command)), DECISION_PASS);
}

TEST(every_key_has_help_a_section_and_a_default_that_reads)
{
    const Key *tables[] = {core_keys,   gate_keys,  provenance_keys,
                           claims_keys, audit_keys, review_keys};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Key *key = tables[i]; key->path[0]; key++) {
            Str path = str_from(key->path), name = key_name(key);
            check_context(path);
            CHECK(key->help[0] && memchr(key->help, 0, sizeof key->help) &&
                  memchr(key->choices, 0, sizeof key->choices));
            CHECK(key_find(str_take(path, path.len - name.len - (path.len > name.len)), name) ==
                  key);
            CHECK(!key->fallback[0] || json_exists(value_fallback(arena, key)));
        }
}

static Str merged(Arena *arena, const char *managed, const char *user, const char *project,
                  const char *path)
{
    Policy *policy = policy_of_packs(arena);
    CHECK(policy_add_text(policy, LAYER_MANAGED, str_from(managed)) &&
          policy_add_text(policy, LAYER_USER, str_from(user)) &&
          policy_add_text(policy, LAYER_PROJECT, str_from(project)));
    return json_source(policy_setting(policy, path));
}

TEST(a_restrained_file_only_tightens)
{
    CHECK_STR(merged(arena, "", "mode: observe", "mode: enforce", "mode"), "\"enforce\"");
    CHECK_STR(merged(arena, "", "", "mode: observe", "mode"), "");
    CHECK_STR(merged(arena, "mode: enforce", "mode: observe", "", "mode"), "\"enforce\"");
    CHECK_STR(merged(arena, "lock: mode", "mode: observe", "", "mode"), "");
    CHECK_STR(merged(arena, "", "claims: {max_repairs: 9}", "claims: {max_repairs: 5}",
                     "claims.max_repairs"),
              "5");
    CHECK_STR(merged(arena, "", "", "claims: {max_repairs: 5}", "claims.max_repairs"), "");
    CHECK_STR(
        merged(arena, "claims: {require: A}", "claims: {profile: schema}", "", "claims.profile"),
        "");
    CHECK_STR(merged(arena, "claims: {require: A}", "claims: {require: B}", "claims: {require: C}",
                     "claims.require"),
              "\"A|B|C\"");
    CHECK_STR(
        merged(arena, "", "", "claims: {tools: {t: {operation: read}}, intent: admin}", "claims"),
        "");
    CHECK_STR(merged(arena, "", "", "notify: touch x", "notify"), "");
}

TEST(a_later_pattern_cannot_undo_an_earlier_one)
{
    Policy *policy = policy_of_packs(arena);
    CHECK(policy_add_text(policy, LAYER_USER, STR("claims: {require: '(?<n>B)ash'}")));
    CHECK(!policy_add_text(policy, LAYER_PROJECT, STR("claims: {require: '\\Qx'}")));
    CHECK(policy_add_text(policy, LAYER_PROJECT, STR("claims: {require: '(*COMMIT)(?<m>x)'}")));
    CHECK(policy_names(policy, "claims.require", STR("Bash")));
    CHECK(!policy_names(policy, "claims.require", STR("Read")));
}

TEST(a_damaged_image_is_refused)
{
    Image *image = compile_file(arena, STR("f"), LAYER_USER,
                                STR("rules: [{id: a, command: x, action: deny}]"), NULL, NULL);
    image_seal(image, &(ImageOrigin){.stamp = 1});
    Str bytes = {(const char *)image, image->size};
    CHECK(image_check(bytes));
    for (size_t bit = 0; bit < bytes.len * 8; bit++) {
        ((unsigned char *)image)[bit / 8] ^= 1U << bit % 8;
        CHECK(!image_check(bytes) && !image_check(str_take(bytes, bit / 8)));
        ((unsigned char *)image)[bit / 8] ^= 1U << bit % 8;
    }
}
