#include <stdio.h>

#include "base/path.h"
#include "base/text.h"
#include "cli/gate/policy_view.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "policy/examples.h"

typedef struct {
    const Policy *policy;
    Str folder;
    bool json;
    int64_t rules, examples, failed;
    Arena scratch;
} Tester;

typedef struct {
    const PolicyFile *source;
    const RuleEntry *entry;
    Json rule, example;
    const char *expected;
} Case;

static void print_json(Arena *arena, const Case *tried, const char *fault)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_raw(&out, "rule", json_get(tried->rule, "id"));
    json_put_str(&out, "layer", layer_name(tried->source->layer));
    json_put_some(&out, "file", tried->source->file);
    json_put_int(&out, "line", tried->entry->line);
    json_put_text(&out, "expected", tried->expected);
    json_put_raw(&out, "example", tried->example);
    json_put_bool(&out, "ok", !fault);
    json_put_some(&out, "problem", str_from(fault));
    json_close_object(&out);
    print_json_line(buf_str(&out));
}

static void print_failure(Arena *arena, const Case *tried, const char *fault)
{
    Str file = tried->source->file.len ? text_visible(arena, tried->source->file)
                                       : image_text(tried->source->image, tried->entry->pack);
    Str example = json_kind(tried->example) == JSON_STRING ? json_string(arena, tried->example)
                                                           : json_source(tried->example);
    Str shown = text_line(arena, example, 300), id = json_get_string(arena, tried->rule, "id");
    printf("%s %.*s:%u: %.*s %s: %.*s\n", styled(arena, STYLE_BAD, STR("FAIL")), STR_ARG(file),
           tried->entry->line, STR_ARG(id), fault, STR_ARG(shown));
}

static void try_example(Tester *tester, const Case *tried)
{
    Arena *arena = &tester->scratch;
    Str folder =
        tried->source->layer == LAYER_PROJECT ? path_parent(tried->source->file) : tester->folder;
    bool fires = false, wanted = str_is(str_from(tried->expected), "match");
    Error error;
    const char *fault = NULL;
    if (!example_fires(arena, tester->policy, tried->source, tried->rule, tried->example, folder,
                       &fires, &error))
        fault = arena_format(arena, "could not be tried (%s)", error.message).ptr;
    else if (fires != wanted)
        fault = wanted ? "should match, but does not" : "should pass, but matches";
    tester->examples++;
    tester->failed += fault != NULL;
    if (tester->json)
        print_json(arena, tried, fault);
    else if (fault)
        print_failure(arena, tried, fault);
    arena_reset(arena);
}

static void test_source(Tester *tester, const PolicyFile *source)
{
    static const char *const kinds[] = {"match", "pass"};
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
                try_example(tester, &(Case){source, entry, rule, at.value, kinds[kind]});
    }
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
    if (!broken && !tester.json)
        printf("%s, %s: %s\n", words_count(arena, tester.rules, "rule").ptr,
               words_count(arena, tester.examples, "example").ptr,
               tester.failed ? styled(arena, STYLE_BAD,
                                      arena_format(arena, "%lld failed", (long long)tester.failed))
                             : styled(arena, STYLE_GOOD, STR("all hold")));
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
