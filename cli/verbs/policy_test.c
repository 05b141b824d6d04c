#include <stdio.h>

#include "base/system/path.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "cli/gate/policy_view.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "policy/load/examples.h"

typedef struct {
    const Policy *policy;
    Str folder;
    bool json;
    int64_t rules, examples, failed;
    Arena scratch;
} Tester;

typedef struct {
    RuleExample of;
    Json rule;
    const char *expected;
} Case;

static void print_json(Arena *arena, const Case *tried, const char *fault)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_raw(&out, "rule", json_get(tried->rule, "id"));
    json_put_str(&out, "layer", layer_name(tried->of.source->layer));
    json_put_some(&out, "file", tried->of.source->file);
    json_put_int(&out, "line", tried->of.entry->line);
    json_put_text(&out, "expected", tried->expected);
    json_put_raw(&out, "example", tried->of.example);
    json_put_bool(&out, "ok", !fault);
    json_put_some(&out, "problem", str_from(fault));
    json_close_object(&out);
    print_json_line(buf_str(&out));
}

static Str shown_path(Arena *arena, Str file)
{
    return text_visible(arena, words_path(arena, file, STR("")));
}

static void print_failure(Arena *arena, const Case *tried, const char *fault)
{
    Str file = tried->of.source->file.len
                   ? shown_path(arena, tried->of.source->file)
                   : image_text(tried->of.source->image, tried->of.entry->pack);
    Str example = json_kind(tried->of.example) == JSON_STRING
                      ? json_string(arena, tried->of.example)
                      : json_source(tried->of.example);
    Str shown = text_line(arena, example, 300), id = json_get_string(arena, tried->rule, "id");
    printf("%s %.*s:%u: %.*s %s: %.*s\n", styled(arena, STYLE_BAD, STR("FAIL")), STR_ARG(file),
           tried->of.entry->line, STR_ARG(id), fault, STR_ARG(shown));
}

static void try_example(Tester *tester, const Case *tried)
{
    Arena *arena = &tester->scratch;
    bool fires = false, wanted = str_is(str_from(tried->expected), "match");
    Subject subject;
    Error error;
    const char *fault = NULL;
    bool decided = example_fires(arena, tester->policy, &tried->of, &subject, &fires, &error);
    if (!decided)
        fault = arena_format(arena, "could not be tried (%s)", error.message).ptr;
    else if (fires != wanted)
        fault = wanted ? "should match, but does not" : "should pass, but matches";
    tester->examples++;
    tester->failed += fault != NULL;
    if (tester->json) {
        print_json(arena, tried, fault);
    } else if (fault) {
        print_failure(arena, tried, fault);
        if (decided)
            explain_subject(&subject);
    }
    arena_reset(arena);
}

static void test_source(Tester *tester, const PolicyFile *source)
{
    static const char *const kinds[] = {"match", "pass"};
    Str folder = source->layer == LAYER_PROJECT ? path_parent(source->file) : tester->folder;
    for (size_t i = 0; source->image && i < source->image->rule_count; i++) {
        const RuleEntry *entry = &source->image->rules[i];
        if (source->layer == LAYER_BUILT_IN &&
            policy_pack_is_off(tester->policy, image_text(source->image, entry->pack)))
            continue;
        Json rule = image_json(source->image, entry->definition);
        tester->rules++;
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
            for (JsonCursor at = json_each(json_get(json_get(rule, "examples"), kinds[kind]));
                 json_next(&at);)
                try_example(tester, &(Case){{source, entry, at.value, folder}, rule, kinds[kind]});
    }
}

/* The packs' examples hold whether or not the user's file was found, so say which files were. */
static void print_summary(Arena *arena, const Tester *tester)
{
    const Policy *policy = tester->policy;
    for (size_t i = 1; i < policy->sources.count; i++) {
        const PolicyFile *source = &policy->sources.items[i];
        printf("%s: %s\n", arena_cstr(arena, shown_path(arena, source->file)),
               words_count(arena, source->image->rule_count, "rule").ptr);
    }
    if (policy->sources.count == 1)
        printf("No policy file, only the packs. Yours would be %s\n",
               arena_cstr(arena, shown_path(arena, place_user_policy(arena))));
    Str failed = arena_format(arena, "%lld failed", (long long)tester->failed);
    printf("%s, %s: %s\n", words_count(arena, tester->rules, "rule").ptr,
           words_count(arena, tester->examples, "example").ptr,
           tester->failed ? styled(arena, STYLE_BAD, failed)
                          : styled(arena, STYLE_GOOD, STR("all hold")));
}

static void warn_of_missing_facts(Arena *arena, const Tester *tester)
{
    MissingFacts missing = view_missing_facts(arena, tester->policy, tester->folder);
    for (size_t i = 0; i < missing.count; i++)
        trouble_saying("warning: %s; %s", missing.items[i].problem.ptr, missing.items[i].cure);
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Str file = invocation->operands.count ? invocation->operands.items[0]
                                          : option_value(invocation, "policy");
    Tester tester = {.folder = view_folder(invocation), .json = option_given(invocation, "json")};
    Policy *policy = view_load(arena, tester.folder, file, NULL);
    tester.policy = policy;
    bool broken = policy_problem(policy).len > 0;
    for (size_t i = 0; !broken && i < policy->sources.count; i++)
        test_source(&tester, &policy->sources.items[i]);
    warn_of_missing_facts(arena, &tester);
    if (!broken && !tester.json)
        print_summary(arena, &tester);
    if (!file.len && !tester.failed && view_keep_managed(arena) && !tester.json)
        puts(MANAGED_KEPT);
    policy_release(policy);
    arena_free(&tester.scratch);
    return broken ? EXIT_TROUBLE : tester.failed ? EXIT_FOUND : EXIT_FINE;
}

const Verb verb_policy_test = {
    .name = "policy test",
    .group = GROUP_GATE,
    .operands = "[FILE]",
    .summary = "check the policy files and run every rule's examples",
    .description = "FILE stands in for your own policy file. Examples are decided and never run. "
                   "Exits 1 if an example fails, and 2 if a file does not load.\n\n"
                   "Run as root with no FILE, it also compiles the managed policy for every user's "
                   "hooks and keeps it as the last good version.",
    .options = (const Option[]){OPTION_JSON, OPTION_CWD, OPTION_POLICY, {0}},
    .examples = (const Example[]){{"hooktally policy test", "test everything that applies here"},
                                  {"hooktally policy test new.yaml", "test a draft"},
                                  {0}},
    .run = run,
};
