#include "policy/past.h"

#include "base/json/json_write.h"

struct AnalysedCall {
    Arena *arena;
    Subject subject;
    bool analysed;
    Error trouble;
};

AnalysedCall *past_analyse(World *world, const ToolCall *call, Str agent, Effects *effects)
{
    AnalysedCall *past = ARENA_NEW(world->arena, AnalysedCall);
    past->arena = world->arena;
    past->analysed = subject_analyse(world, call, &past->subject, &past->trouble);
    past->subject.agent = agent;
    *effects = past->analysed ? past->subject.effects : (Effects){0};
    return past;
}

Ruling past_decide(const Policy *policy, AnalysedCall *call, const ArgumentTags *tags,
                   int64_t time_ms)
{
    Facts facts = {.now_ms = time_ms, .arguments = tags};
    Ruling ruling = {0};
    if (call->analysed && decide(policy, &call->subject, &facts, &ruling, &call->trouble))
        return ruling;
    ruling = (Ruling){0};
    ruling_add(call->arena, &ruling,
               (Finding){.rule = STR("gate.undecided"),
                         .action = DECISION_DENY,
                         .reason = str_from(call->trouble.message)});
    return ruling;
}

void past_describe(const Policy *policy, AnalysedCall *call, const ArgumentTags *tags,
                   int64_t time_ms, Buf *head, Buf *body)
{
    Ruling ruling = past_decide(policy, call, tags, time_ms);
    ruling_write_summary(&ruling, head);
    json_put_str(head, "policy", policy_digest(policy));
    ruling_write_findings(&ruling, body);
}
