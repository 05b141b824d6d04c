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

Verdict past_decide(const Policy *policy, AnalysedCall *call, const ArgumentTags *tags,
                    int64_t time_ms)
{
    Facts facts = {.now_ms = time_ms, .arguments = tags};
    Verdict verdict = {0};
    if (call->analysed && decide(policy, &call->subject, &facts, &verdict, &call->trouble))
        return verdict;
    verdict = (Verdict){0};
    verdict_add(call->arena, &verdict,
                (Finding){.rule = STR("gate.undecided"),
                          .action = DECISION_DENY,
                          .reason = str_from(call->trouble.message)});
    return verdict;
}

void past_describe(const Policy *policy, AnalysedCall *call, const ArgumentTags *tags,
                   int64_t time_ms, Buf *head, Buf *body)
{
    Verdict verdict = past_decide(policy, call, tags, time_ms);
    verdict_write_summary(&verdict, head);
    json_put_str(head, "policy", policy_digest(policy));
    verdict_write_findings(&verdict, body);
}
