/* One call at the gate: facts, decision, record, reply. */
#ifndef HOOKS_GATE_H
#define HOOKS_GATE_H

#include "hooks/run.h"
#include "policy/decide.h"

typedef struct {
    HookRun *run; /* its session is NULL if the ledger could not be opened */
    Subject subject;
    Facts facts;
    Verdict verdict;
} Gate;

HookHandler gate_call;

#endif
