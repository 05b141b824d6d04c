/* One call at the gate: facts, decision, record, reply. */
#ifndef HOOKS_GATE_H
#define HOOKS_GATE_H

#include "hooks/run.h"
#include "observer/calls/deliveries.h"
#include "policy/decide.h"

typedef struct {
    HookRun *run; /* its session is NULL if the ledger could not be opened */
    Subject subject;
    Facts facts;
    struct Keeping *keeping;
    Ruling ruling;
    const char *mode; /* "observe" or "paused"; NULL when enforcing */
    Outcome outcome;
    Str input_digest;
    bool spends;         /* the call uses up an approval or a stated claim */
    FirstDelivery first; /* a second delivery is judged again, but recorded only if that differs */
} Gate;

HookHandler gate_call;

/* "observe", "paused", or NULL when the gate enforces. */
const char *gate_mode(const HookRun *run, int64_t now_ms);
/* A person's words on one line, with a full stop, so that ours can follow them. */
Str gate_sentence(Arena *arena, Str text);
/* What the model is told about a finding: `verb`, the rule, its reason and its alternative. */
Str gate_explain(Arena *arena, const char *verb, const Finding *finding);
/* Makes sure that policies/ holds the policy in force. */
bool gate_store_policy(HookRun *run, Error *error);

#endif
