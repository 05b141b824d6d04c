#include "policy/load/examples.h"

#include "policy/decide.h"

#define PACK_EXAMPLE_FOLDER "/home/dev/project"

/* The tool that an example most likely means, where the rule leaves that open. One word is a path
 * if the rule is about paths alone. */
static Str likely_tool(Json rule, const RuleEntry *entry, Str text)
{
    if (entry->on_commands)
        return STR("Bash");
    if (entry->on_paths && text.len && !str_has_char(text, ' '))
        return !entry->access || entry->access & ACCESS_WRITE ? STR("Write")
               : entry->access & ACCESS_READ                  ? STR("Read")
                                                              : STR("Delete");
    Json input = json_get(rule, "input");
    bool on_command = !json_exists(input) || json_exists(json_get(input, "command"));
    return on_command || entry->on_paths ? STR("Bash") : STR("Write");
}

/* The first usual tool that the rule is about; else the rule's pattern, which may be a name. */
static Str tool_for(Arena *arena, const Policy *policy, Json rule, Str likely)
{
    Str pattern = json_get_string(arena, rule, "tool"), first;
    if (!pattern.len ||
        patterns_test(policy->patterns, pattern, REGEX_WHOLE, likely) == REGEX_MATCH)
        return likely;
    for (Str rest = STR("Bash Write Edit Read"), tool; str_next(&rest, ' ', &tool);)
        if (patterns_test(policy->patterns, pattern, REGEX_WHOLE, tool) == REGEX_MATCH)
            return tool;
    str_next(&pattern, '|', &first);
    return first;
}

static Json input_of_text(Arena *arena, Json rule, Str tool, Str text)
{
    JsonCursor field = json_each(json_get(rule, "input"));
    Str name = STR("file_path");
    if (str_is(tool, "Bash"))
        name = STR("command");
    else if (!json_exists(json_get(rule, "path")) && json_next(&field))
        name = json_string(arena, field.key);
    Buf input = buf_new(arena);
    json_open_object(&input, NULL);
    json_put_key(&input, name);
    json_put_str(&input, NULL, text);
    json_close_object(&input);
    return json_written(&input);
}

static ToolCall call_for(Arena *arena, const Policy *policy, Json rule, const RuleExample *tried)
{
    Json example = tried->example, input = json_get(example, "input");
    bool is_map = json_kind(example) == JSON_OBJECT;
    Str text = json_kind(example) == JSON_STRING ? json_string(arena, example)
               : is_map ? json_get_string(arena, json_exists(input) ? input : example, "file_path")
                        : json_source(example);
    Str tool = json_get_string(arena, example, "tool");
    if (!tool.len)
        tool = tool_for(arena, policy, rule, likely_tool(rule, tried->entry, text));
    if (json_kind(input) != JSON_OBJECT)
        input = is_map ? example : input_of_text(arena, rule, tool, text);
    return (ToolCall){.tool = tool,
                      .input = input,
                      .host = host_from_name(json_get_string(arena, example, "host"))};
}

/* Unquoted, `git commit -m "fix: a"` is a map to YAML, and would pass whatever the rule says. */
static bool is_split_text(Json example)
{
    JsonCursor first = json_each(example);
    return json_next(&first) && first.in_object && str_has_char(json_source(first.key), ' ');
}

static bool holds_rule(const Finding *findings, size_t count, Str id, Layer layer)
{
    for (size_t i = 0; i < count; i++)
        if (str_eq(findings[i].rule, id) && findings[i].layer == layer)
            return true;
    return false;
}

bool example_fires(Arena *arena, const Policy *policy, const RuleExample *tried, Subject *subject,
                   bool *fires, Error *error)
{
    if (is_split_text(tried->example))
        return fail(error, "a text that holds \": \" needs quotes");
    Layer layer = tried->source->layer;
    Json rule = image_json(tried->source->image, tried->entry->definition);
    Str folder = STR(PACK_EXAMPLE_FOLDER), id = json_raw_string(json_get(rule, "id"));
    World *world = ARENA_NEW(arena, World);
    *world = layer == LAYER_BUILT_IN ? world_stored(arena, folder, folder, (Json){0})
                                     : world_live(arena, tried->cwd, tried->cwd);
    ToolCall *call = ARENA_NEW(arena, ToolCall);
    *call = call_for(arena, policy, rule, tried);
    Ruling ruling = {0};
    if (!subject_analyse(world, call, subject, error))
        return false;
    subject->agent = json_get_string(arena, tried->example, "agent");
    if (!decide(policy, subject, &(Facts){0}, &ruling, error))
        return false;
    *fires = holds_rule(ruling.findings.items, ruling.findings.count, id, layer) ||
             holds_rule(ruling.excepted.items, ruling.excepted.count, id, layer);
    return true;
}
