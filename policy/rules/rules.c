#include "policy/rules/rules.h"

#include "base/map.h"
#include "policy/claims/claim_effect.h"
#include "policy/load/packs.h"
#include "policy/protect/guards.h"
#include "policy/schema/value.h"

#define RULE_KEYS                                                                                  \
    "id action reason instead tool operation agent host cwd input program command canonical "      \
    "unless "                                                                                      \
    "script path "                                                                                 \
    "path_unless branch"
enum {
    ID,
    ACTION,
    REASON,
    INSTEAD,
    TOOL,
    OPERATION,
    AGENT,
    HOST,
    CWD,
    INPUT,
    PROGRAM,
    COMMAND,
    CANONICAL,
    UNLESS,
    SCRIPT,
    PATH,
    PATH_UNLESS,
    BRANCH,
    KEY_COUNT
};

typedef struct {
    const PolicyFile *source;
    const RuleEntry *entry;
    Json keys[KEY_COUNT];
} Rule;

static Str needs_of(const Image *image, const RuleEntry *entry, Field field)
{
    Slice slice = {entry->needs_at, entry->needs_length[field]};
    for (Field earlier = 0; earlier < field; earlier++)
        slice.at += entry->needs_length[earlier];
    return image_text(image, slice);
}

static bool has_traits(const RuleEntry *entry, Traits traits)
{
    return (traits & entry->traits) == entry->traits && !(traits & entry->without);
}

static bool fits_path(const RuleEntry *entry, const PathEffect *path)
{
    return (!entry->access || entry->access & path->access) &&
           (!entry->place || entry->place & path->place) && has_traits(entry, path->traits);
}

static bool fits_something(const RuleEntry *entry, const Effects *effects)
{
    for (size_t i = 0; entry->on_paths && i < effects->paths.count; i++)
        if (fits_path(entry, &effects->paths.items[i]))
            return true;
    for (size_t i = 0; !entry->on_paths && i < effects->commands.count; i++)
        if (has_traits(entry, effects->commands.items[i].traits))
            return true;
    return !entry->on_paths && !entry->on_commands;
}

/* Rules out nearly every rule from its entry alone. */
static bool could_fire(Matcher *matcher, const Image *image, const RuleEntry *entry)
{
    if (!fits_something(entry, &matcher->subject->effects))
        return false;
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (entry->needs_length[field] &&
            !needs_met(needs_of(image, entry, field), &matcher_texts(matcher, field)->haystack))
            return false;
    return true;
}

static bool item_could_match(Matcher *matcher, const Rule *rule, Field field, size_t position)
{
    if (!rule->entry->needs_length[field])
        return true;
    const Texts *texts = matcher_texts(matcher, field);
    return needs_met_between(needs_of(rule->source->image, rule->entry, field), &texts->haystack,
                             texts->starts[position], texts->starts[position + 1]);
}

static bool holds(Matcher *matcher, Json pattern, unsigned options, Str text)
{
    return !json_exists(pattern) || matcher_test(matcher, pattern, options, text);
}

static bool matches_branch(Matcher *matcher, Json pattern, const StrList *branches)
{
    for (size_t i = 0; i < branches->count; i++)
        if (str_is(branches->items[i], "*") ||
            holds(matcher, pattern, REGEX_WHOLE, branches->items[i]))
            return true;
    return !json_exists(pattern);
}

static bool matches_command(Matcher *matcher, const Rule *rule, size_t position)
{
    const Command *command = &matcher->subject->effects.commands.items[position];
    const Json *keys = rule->keys;
    for (Field field = 0; field < FIELD_PATH; field++)
        if (!item_could_match(matcher, rule, field, position))
            return false;
    return (!json_exists(keys[PROGRAM]) || value_lists(keys[PROGRAM], command->program)) &&
           (!json_exists(keys[SCRIPT]) || command->script.len) &&
           matches_branch(matcher, keys[BRANCH], &command->branches) &&
           holds(matcher, keys[COMMAND], REGEX_SEARCH, command->text) &&
           holds(matcher, keys[CANONICAL], REGEX_SEARCH, command->canonical) &&
           holds(matcher, keys[SCRIPT], REGEX_SEARCH, command->script) &&
           !(json_exists(keys[UNLESS]) &&
             matcher_test(matcher, keys[UNLESS], REGEX_SEARCH, command->canonical));
}

static bool matches_path(Matcher *matcher, const Rule *rule, const PathEffect *path)
{
    Json wanted = rule->keys[PATH], unwanted = rule->keys[PATH_UNLESS];
    return (!json_exists(wanted) ||
            matcher_test_path(matcher, wanted, path->path, path->recursive) ||
            matcher_test_path(matcher, wanted, path->alias, path->recursive)) &&
           !(json_exists(unwanted) &&
             matcher_test_path(matcher, unwanted, path->path, path->recursive));
}

static bool matches_agent(Matcher *matcher, const Rule *rule)
{
    const Subject *subject = matcher->subject;
    Json agent = rule->keys[AGENT];
    return holds(matcher, agent, REGEX_WHOLE, subject->agent.len ? subject->agent : STR("main")) ||
           (subject->agent_type.len && holds(matcher, agent, REGEX_WHOLE, subject->agent_type));
}

static bool matches_call(Matcher *matcher, const Rule *rule, const ToolCall *call)
{
    if (json_exists(rule->keys[OPERATION]) &&
        !value_lists(rule->keys[OPERATION], operation_name(tool_operation(call->tool))))
        return false;
    if (!holds(matcher, rule->keys[TOOL], REGEX_WHOLE, call->tool) &&
        !(call->host_tool.len && holds(matcher, rule->keys[TOOL], REGEX_WHOLE, call->host_tool)))
        return false;
    for (JsonCursor at = json_each(rule->keys[INPUT]); json_next(&at);)
        if (!matcher_test_input(matcher, call, at.value, json_string(matcher->arena, at.key)))
            return false;
    return true;
}

/* Whether the call, or a plain call that it amounts to, has the tool and the input. */
static bool matches_some_call(Matcher *matcher, const Rule *rule)
{
    for (size_t i = 0; i < matcher->parts.count; i++)
        if (matches_call(matcher, rule, &matcher->parts.items[i]))
            return true;
    return matches_call(matcher, rule, matcher->subject->call);
}

/* The files whose own part of a patch has the tool and the input. */
static Map files_that_match(Matcher *matcher, const Rule *rule)
{
    Map files = map_new(matcher->arena);
    for (size_t i = 0; i < matcher->parts.count; i++) {
        const ToolCall *part = &matcher->parts.items[i];
        if (matches_call(matcher, rule, part))
            map_put(&files, json_get_string(matcher->arena, part->input, "file_path"));
    }
    return files;
}

/* True once the rule has given its finding. A folder that is not known could be any. */
static bool fire(Matcher *matcher, const Rule *rule, Hit hit)
{
    Str cwd = matcher_cwd(matcher, hit);
    if (json_exists(rule->keys[CWD]) && cwd.len &&
        !matcher_test_folder(matcher, rule->keys[CWD], cwd))
        return false;
    const PolicyFile *source = rule->source;
    Finding finding = {.rule = json_raw_string(rule->keys[ID]),
                       .always =
                           source->layer == LAYER_MANAGED ||
                           (source->layer == LAYER_BUILT_IN &&
                            str_is(image_text(source->image, rule->entry->pack), SELF_PROTECTION)),
                       .reason = json_string(matcher->arena, rule->keys[REASON]),
                       .instead = json_string(matcher->arena, rule->keys[INSTEAD])};
    decision_from_name(json_raw_string(rule->keys[ACTION]), &finding.action);
    return matcher_report(matcher, source, finding, hit);
}

static void try_paths(Matcher *matcher, const Rule *rule)
{
    const Effects *effects = &matcher->subject->effects;
    bool by_parts = matcher->parts.count && !matches_call(matcher, rule, matcher->subject->call);
    Map files = by_parts ? files_that_match(matcher, rule) : (Map){0};
    /* A command's paths lie together, so its own match is worked out once. */
    int known = -1;
    bool command_matches = false;
    for (size_t i = 0; i < effects->paths.count; i++) {
        const PathEffect *path = &effects->paths.items[i];
        if (!fits_path(rule->entry, path) || !item_could_match(matcher, rule, FIELD_PATH, i))
            continue;
        if (rule->entry->on_commands && path->command != known) {
            known = path->command;
            command_matches = known >= 0 && matches_command(matcher, rule, (size_t)known);
        }
        Hit hit = {path->command >= 0 ? &effects->commands.items[path->command] : NULL, path};
        if ((command_matches || !rule->entry->on_commands) && matches_path(matcher, rule, path) &&
            (hit.command || !by_parts || map_find(&files, path->written)) &&
            fire(matcher, rule, hit))
            return;
    }
}

static void try_commands(Matcher *matcher, const Rule *rule)
{
    const Effects *effects = &matcher->subject->effects;
    for (size_t i = 0; i < effects->commands.count; i++) {
        const Command *command = &effects->commands.items[i];
        if (has_traits(rule->entry, command->traits) && matches_command(matcher, rule, i) &&
            fire(matcher, rule, (Hit){command, NULL}))
            return;
    }
}

static bool try_rule(Matcher *matcher, const PolicyFile *source, const RuleEntry *entry,
                     Error *error)
{
    if (source->layer == LAYER_BUILT_IN &&
        policy_pack_is_off(matcher->policy, image_text(source->image, entry->pack)))
        return true;
    Rule rule = {.source = source, .entry = entry};
    json_pick(image_json(source->image, entry->definition), RULE_KEYS, rule.keys);
    if (matches_agent(matcher, &rule) &&
        holds(matcher, rule.keys[HOST], REGEX_WHOLE, host_name(matcher->subject->call->host)) &&
        matches_some_call(matcher, &rule)) {
        if (entry->on_paths)
            try_paths(matcher, &rule);
        else if (entry->on_commands)
            try_commands(matcher, &rule);
        else
            fire(matcher, &rule, (Hit){0});
    }
    return !matcher->gave_up || fail(error,
                                     "rule %.*s ran into the matching limit; shorten the call or "
                                     "simplify the rule's pattern",
                                     STR_ARG(json_raw_string(rule.keys[ID])));
}

static Finding never_loaded(const PolicyFile *source)
{
    return (Finding){.rule = STR("policy.invalid"),
                     .action = DECISION_HOLD,
                     .layer = source->layer,
                     .always = source->layer == LAYER_MANAGED,
                     .reason = STR("A policy file has an error, so its rules are not known."),
                     .instead =
                         STR("Ask the user to run `hooktally policy test` and fix the file."),
                     .subject = source->file,
                     .detail = source->problem};
}

static Finding unparsed(const Subject *subject)
{
    return (Finding){
        .rule = STR("shell.unparsed"),
        .action = DECISION_FLAG,
        .reason = STR("Part of the command could not be parsed, and was matched as raw text."),
        .subject = subject->command,
        .detail = subject->effects.unparsed};
}

bool rules_judge(const Policy *policy, const Subject *subject, int64_t now_ms, Ruling *ruling,
                 Error *error)
{
    Matcher matcher = {.policy = policy,
                       .subject = subject,
                       .arena = subject->world->arena,
                       .now_ms = now_ms,
                       .ruling = ruling};
    matcher.parts = subject_parts(subject);
    guards_judge(&matcher);
    /* Among equally strict findings the first is quoted, and a person's own reason says most. */
    for (size_t i = policy->sources.count; i-- > 0;) {
        const PolicyFile *source = &policy->sources.items[i];
        if (!source->image)
            ruling_add(matcher.arena, ruling, never_loaded(source));
        for (size_t j = 0; source->image && j < source->image->rule_count; j++) {
            const RuleEntry *entry = &source->image->rules[j];
            if (could_fire(&matcher, source->image, entry) &&
                !try_rule(&matcher, source, entry, error))
                return false;
        }
    }
    if (subject->effects.unparsed.len)
        matcher_report(&matcher, policy->sources.items, unparsed(subject), (Hit){0});
    return !matcher.gave_up || fail(error, "a pattern in an exception ran into the matching limit");
}

void rules_add_finding(const Policy *policy, const Subject *subject, int64_t now_ms,
                       Finding finding, Ruling *ruling)
{
    Matcher matcher = {.policy = policy,
                       .subject = subject,
                       .arena = subject->world->arena,
                       .now_ms = now_ms,
                       .ruling = ruling};
    const PolicyFile *owner = policy->sources.items;
    for (size_t i = policy->sources.count; i-- > 0;)
        if (policy->sources.items[i].layer == finding.layer)
            owner = &policy->sources.items[i];
    finding.always |= finding.layer == LAYER_MANAGED;
    matcher_report(&matcher, owner, finding, (Hit){0});
}
