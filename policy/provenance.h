/* Holding a call's arguments to the provenance budget, and saying which sources are untrusted. */
#ifndef POLICY_PROVENANCE_H
#define POLICY_PROVENANCE_H

#include "hosts/arguments.h"
#include "policy/decide.h"

/* facts->arguments must be set. */
void provenance_judge(const Policy *policy, const Subject *subject, const Facts *facts,
                      Ruling *ruling);

/* Whether a stranger may have written this call's result. */
bool provenance_distrusts(const Policy *policy, Arena *arena, const ToolCall *call);

typedef enum { CLOSING_OFF, CLOSING_FLAG, CLOSING_SEND_BACK } ClosingAction;

/* What becomes of a closing claim that the record contradicts. */
ClosingAction provenance_closing_action(const Policy *policy);

#endif
