#include <stdio.h>

#include "base/system/places.h"
#include "base/text/suggestion.h"
#include "cli/audit/snapshots.h"
#include "cli/gate/policy_draft.h"
#include "cli/gate/policy_view.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "cli/views/select.h"
#include "policy/load/packs.h"
#include "policy/protect/guards.h"

typedef struct {
    Json definition;
    const PolicyFile *source;
    Str pack;
    uint32_t line;
} Listed;

typedef LIST(Listed) Listing;

static Json guard_definition(Arena *arena, Guard guard)
{
    Finding finding = guard_finding(guard);
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "id", finding.rule);
    json_put_str(&out, "action", decision_name(finding.action));
    json_put_str(&out, "reason", finding.reason);
    json_put_str(&out, "instead", finding.instead);
    json_close_object(&out);
    return json_written(&out);
}

/* The rules in force that `name` picks: all if it is empty, else a pack or an id. */
static Listing list_rules(Arena *arena, const Policy *policy, Str name)
{
    Listing all = {0}, picked = {0};
    for (Guard guard = GUARD_NONE + 1; guard < GUARD_COUNT; guard++)
        *LIST_PUSH(arena, &all) = (Listed){guard_definition(arena, guard), policy->sources.items,
                                           STR(SELF_PROTECTION), 0};
    for (size_t i = 0; i < policy->sources.count; i++) {
        const PolicyFile *source = &policy->sources.items[i];
        for (size_t j = 0; source->image && j < source->image->rule_count; j++) {
            const RuleEntry *entry = &source->image->rules[j];
            *LIST_PUSH(arena, &all) = (Listed){image_json(source->image, entry->definition), source,
                                               image_text(source->image, entry->pack), entry->line};
        }
    }
    for (const Listed *rule = all.items; rule < LIST_END(all); rule++)
        if (!(rule->source->layer == LAYER_BUILT_IN && policy_pack_is_off(policy, rule->pack)) &&
            (!name.len || str_eq(name, rule->pack) ||
             exception_names(name, json_get_string(arena, rule->definition, "id"))))
            *LIST_PUSH(arena, &picked) = *rule;
    return picked;
}

static void put_members(Buf *out, Json object)
{
    for (JsonCursor at = json_each(object); json_next(&at);) {
        json_put_key(out, json_raw_string(at.key));
        json_put_raw(out, NULL, at.value);
    }
}

static void put_sources(Buf *out, const Policy *policy)
{
    json_open_array(out, "files");
    for (const PolicyFile *source = policy->sources.items + 1; source < LIST_END(policy->sources);
         source++) {
        json_open_object(out, NULL);
        json_put_str(out, "layer", layer_name(source->layer));
        json_put_str(out, "file", source->file);
        json_put_bool(out, "loaded", source->image != NULL);
        json_put_bool(out, "trusted", source->trusted);
        json_put_some(out, "problem", source->problem);
        if (source->image)
            json_put_raw(out, "except", image_json(source->image, source->image->exceptions));
        json_close_object(out);
    }
    json_close_array(out);
}

static void print_json(Arena *arena, const Policy *policy, const Listing *rules)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "digest", policy_digest(policy));
    json_put_text(&out, "mode", policy_observes(policy) ? "observe" : "enforce");
    json_put_str(&out, "home", policy_state_folder(policy));
    put_sources(&out, policy);
    json_put_raw(&out, "settings",
                 json_exists(policy->settings) ? policy->settings : JSON_LITERAL("{}"));
    json_open_array(&out, "rules");
    for (const Listed *rule = rules->items; rule < LIST_END(*rules); rule++) {
        json_open_object(&out, NULL);
        put_members(&out, rule->definition);
        json_put_str(&out, "layer", layer_name(rule->source->layer));
        json_put_some(&out, "pack", rule->pack);
        json_put_some(&out, "file", rule->source->file);
        if (rule->source->file.len)
            json_put_int(&out, "line", rule->line);
        json_close_object(&out);
    }
    json_close_array(&out);
    json_close_object(&out);
    print_json_line(buf_str(&out));
}

static Str state_of(const PolicyFile *source)
{
    if (source->problem.len)
        return source->image ? STR("broken: its last good version applies")
                             : STR("broken: every call is held");
    if (source->layer != LAYER_PROJECT)
        return STR("");
    return source->trusted ? STR("trusted") : STR("not trusted, so it only tightens");
}

static void add_fact(Table *table, Str name, Str value, Str remark)
{
    table_cell(table, STYLE_DIM, name);
    table_cell(table, STYLE_PLAIN,
               remark.len ? arena_format(table->arena, "%.*s (%s)", STR_ARG(value), remark.ptr)
                          : value);
}

static void print_overview(Arena *arena, const Policy *policy)
{
    static const Column columns[2] = {{0}};
    Table table = table_new(arena, columns, COUNT_OF(columns));
    add_fact(&table, STR("mode"), policy_observes(policy) ? STR("observe") : STR("enforce"),
             policy_locks_mode(policy) ? STR("locked") : STR(""));
    add_fact(&table, STR("home"), words_path(arena, policy_state_folder(policy), STR("")), STR(""));
    add_fact(&table, STR("digest"), policy_digest(policy), STR(""));
    bool has_own = false;
    for (const PolicyFile *source = policy->sources.items + 1; source < LIST_END(policy->sources);
         source++) {
        add_fact(&table, layer_name(source->layer), words_path(arena, source->file, STR("")),
                 state_of(source));
        has_own |= source->layer == LAYER_USER;
    }
    if (!has_own)
        add_fact(&table, STR("user"), words_path(arena, place_user_policy(arena), STR("")),
                 STR("no such file"));
    table_print(&table);
    if (json_exists(policy->settings))
        putchar('\n');
    view_print_yaml(arena, STR(""), policy->settings, 0);
}

static void print_exceptions(Arena *arena, const PolicyFile *source)
{
    Json exceptions =
        source->image ? image_json(source->image, source->image->exceptions) : (Json){0};
    for (JsonCursor at = json_each(exceptions); json_next(&at);) {
        print_styled(STYLE_DIM, "\nexception (%s%s)\n", layer_name(source->layer).ptr,
                     source->trusted ? "" : ", not in force");
        view_print_yaml(arena, STR("except"), at.value, 2);
    }
}

static void print_table(Arena *arena, const Listing *rules)
{
    static const Column columns[] = {{.title = "RULE"},
                                     {.title = "ACTION"},
                                     {.title = "LAYER"},
                                     {.title = "REASON", .least = 20}};
    Table table = table_new(arena, columns, COUNT_OF(columns));
    for (const Listed *rule = rules->items; rule < LIST_END(*rules); rule++) {
        Str action = json_get_string(arena, rule->definition, "action");
        table_cell(&table, STYLE_NAME, json_get_string(arena, rule->definition, "id"));
        table_cell(&table, style_of_decision(action), action);
        table_cell(&table, STYLE_PLAIN, layer_name(rule->source->layer));
        table_cell(&table, STYLE_PLAIN, json_get_string(arena, rule->definition, "reason"));
    }
    putchar('\n');
    table_print(&table);
}

static void print_for_people(Arena *arena, const Policy *policy, const Listing *rules, bool in_full)
{
    terminal_page();
    for (size_t i = 0; in_full && i < rules->count; i++) {
        print_styled(STYLE_DIM, "%s# %s\n", i ? "\n" : "",
                     layer_name(rules->items[i].source->layer).ptr);
        view_print_yaml(arena, STR("rules"), rules->items[i].definition, 0);
    }
    if (in_full)
        return;
    print_overview(arena, policy);
    for (size_t i = 0; i < policy->sources.count; i++)
        print_exceptions(arena, &policy->sources.items[i]);
    print_table(arena, rules);
}

static int refuse_name(Arena *arena, const Policy *policy, Str name)
{
    if (str_in(name, OPT_IN_PACKS))
        return trouble_saying("the pack '%s' is off; name it under `packs.enable` in a policy file",
                              name.ptr);
    if (str_in(name, RETIRED_RULES))
        return trouble_saying("the rule '%s' is retired; an exception for it does no harm",
                              name.ptr);
    Listing all = list_rules(arena, policy, STR(""));
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < all.count; i++) {
        suggestion_offer(&suggestion, json_get_string(arena, all.items[i].definition, "id"));
        suggestion_offer(&suggestion, all.items[i].pack);
    }
    if (suggestion.best.len)
        return trouble_saying("no rule or pack '%s' is in force; did you mean '%.*s'?", name.ptr,
                              STR_ARG(suggestion.best));
    return trouble_saying("no rule or pack '%s' is in force; `hooktally policy show` lists them",
                          name.ptr);
}

static int show(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Str name = invocation->operands.count ? invocation->operands.items[0] : STR("");
    Policy *policy =
        view_load(arena, view_folder(invocation), option_value(invocation, "policy"), NULL);
    Listing rules = list_rules(arena, policy, name);
    int status = policy_problem(policy).len ? EXIT_TROUBLE : EXIT_FINE;
    if (rules.count == 0 && snapshot_is_digest(name))
        status = snapshot_show(invocation, name);
    else if (option_given(invocation, "from"))
        status = trouble_saying("--from goes with a policy's digest, of 8 or more hex digits");
    else if (name.len && rules.count == 0)
        status = refuse_name(arena, policy, name);
    else if (option_given(invocation, "json"))
        print_json(arena, policy, &rules);
    else
        print_for_people(arena, policy, &rules, name.len > 0);
    policy_release(policy);
    return status;
}

static int run(Invocation *invocation)
{
    bool drafts = option_given(invocation, "draft");
    for (size_t i = 0; i < invocation->options.count; i++) {
        const char *name = invocation->options.items[i].option->name;
        if (str_in(str_from(name), "draft session since project") != drafts)
            return trouble_saying("--%s %s --draft", name, drafts ? "does not go with" : "needs");
    }
    if (drafts && invocation->operands.count)
        return trouble_saying("with --draft, name a session with --session");
    return drafts ? policy_draft_from_sessions(invocation) : show(invocation);
}

const Verb verb_policy_show = {
    .name = "policy show",
    .group = GROUP_GATE,
    .operands = "[RULE|PACK|DIGEST]",
    .summary = "show the policy in force here, with all layers merged",
    .description = "Lists the files, the settings, the exceptions and the rules. Name a rule or a "
                   "pack to see it in full. Give the digest that a recorded call names to see the "
                   "policy as it was then. Exits 2 if a file does not load.\n\n"
                   "With --draft it prints a first policy for the MCP tools that recorded sessions "
                   "have called: their registry, and provenance settings. It changes no file.",
    .options =
        (const Option[]){
            OPTION_JSON,
            OPTION_CWD,
            OPTION_POLICY,
            {"from", "WHERE", "look for the digest in a bundle, or a folder or S3 prefix", 0},
            {"draft", NULL, "print a draft policy from recorded sessions", 0},
            {"session", "SESSION", "draft from this session; may be repeated", 0},
            OPTION_SINCE,
            OPTION_PROJECT,
            {0}},
    .examples = (const Example[]){{"hooktally policy show", "see what applies in this folder"},
                                  {"hooktally policy show git.reset-hard", "read one rule"},
                                  {"hooktally policy show --draft >draft.yaml",
                                   "start a policy for your MCP tools"},
                                  {0}},
    .run = run,
};
