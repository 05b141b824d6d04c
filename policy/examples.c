#include "policy/examples.h"

#include "policy/decide.h"

#define PACK_EXAMPLE_FOLDER "/home/dev/project"

/* The first usual tool that the rule is about; else the rule's pattern, which may be a name. */
static Str tool_for(Arena *arena, const Policy *policy, Json rule)
{
    Str pattern = json_get_string(arena, rule, "tool"), first;
    for (Str rest = STR("Bash Write Edit Read"), tool; str_next(&rest, ' ', &tool);)
        if (!pattern.len ||
            patterns_test(policy->patterns, pattern, REGEX_WHOLE, tool) == REGEX_MATCH)
            return tool;
    str_next(&pattern, '|', &first);
    return first;
}

static ToolCall call_for(Arena *arena, const Policy *policy, Json rule, Json example)
{
    Str tool = json_get_string(arena, example, "tool");
    ToolCall call = {.tool = tool.len ? tool : tool_for(arena, policy, rule),
                     .input = json_get(example, "input")};
    if (json_kind(call.input) == JSON_OBJECT)
        return call;
    if (json_kind(example) == JSON_OBJECT) {
        call.input = example;
        return call;
    }
    Str text =
        json_kind(example) == JSON_STRING ? json_string(arena, example) : json_source(example);
    JsonCursor field = json_each(json_get(rule, "input"));
    bool by_field =
        !json_exists(json_get(rule, "path")) && !str_is(call.tool, "Bash") && json_next(&field);
    Buf input = buf_new(arena);
    json_open_object(&input, NULL);
    json_put_key(&input, by_field                    ? json_string(arena, field.key)
                         : str_is(call.tool, "Bash") ? STR("command")
                                                     : STR("file_path"));
    json_put_str(&input, NULL, text);
    json_close_object(&input);
    call.input = json_written(&input);
    return call;
}

static bool holds_rule(const Finding *findings, size_t count, Str id, Layer layer)
{
    for (size_t i = 0; i < count; i++)
        if (str_eq(findings[i].rule, id) && findings[i].layer == layer)
            return true;
    return false;
}

bool example_fires(Arena *arena, const Policy *policy, const PolicyFile *source, Json rule,
                   Json example, Str cwd, bool *fires, Error *error)
{
    Str folder = STR(PACK_EXAMPLE_FOLDER), id = json_raw_string(json_get(rule, "id"));
    World world = source->layer == LAYER_BUILT_IN ? world_stored(arena, folder, folder, (Json){0})
                                                  : world_live(arena, cwd, cwd);
    ToolCall call = call_for(arena, policy, rule, example);
    Subject subject;
    Verdict verdict = {0};
    if (!subject_analyse(&world, &call, &subject, error))
        return false;
    subject.agent = json_get_string(arena, example, "agent");
    if (!decide(policy, &subject, &(Facts){0}, &verdict, error))
        return false;
    *fires = holds_rule(verdict.findings.items, verdict.findings.count, id, source->layer) ||
             holds_rule(verdict.excepted.items, verdict.excepted.count, id, source->layer);
    return true;
}
