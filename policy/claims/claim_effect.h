/* What a call really does, in a claim's terms: from the registry, the input and the shell parser.
 */
#ifndef POLICY_CLAIMS_CLAIM_EFFECT_H
#define POLICY_CLAIMS_CLAIM_EFFECT_H

#include "hosts/tool_verbs.h"
#include "policy/claims/claim.h"
#include "policy/load/policy.h"

/* The hosts' own tools, which need no entry in the registry. */
#define HOST_READERS "Read Glob Grep LS NotebookRead WebFetch WebSearch ToolSearch"
#define HOST_ORGANISERS "Agent Skill TodoWrite"
#define BUILT_IN_TOOLS                                                                             \
    "Bash PowerShell Monitor Write Edit MultiEdit NotebookEdit Delete " HOST_READERS               \
    " " HOST_ORGANISERS

typedef enum { RISK_LOW, RISK_MEDIUM, RISK_HIGH, RISK_CRITICAL } Risk;

#define OPERATION_BIT(operation) (1U << (operation))

typedef struct {
    Json entry;      /* in `claims.tools`; missing if there is none */
    bool registered; /* there, or as one of the hosts' own tools */
    /* A bit for each thing that it is known to do. A write may be to a new file or an old one, so
     * where `writes` is set OPERATION_UPDATE stands for either. */
    unsigned operations;
    bool writes;
    bool overwrites; /* one of those files is known to exist */
    bool open;       /* it may do more than that */
    Risk risk;
    Str resource_type;
    StrList ids;
    StrList paths; /* resolved */
    int64_t count; /* of records; 0 if the call does not say */
    StrList destinations;
} CallEffect;

CallEffect claim_effect(const Policy *policy, const Subject *subject);

Operation operation_named(Str name);
Str operation_name(Operation operation);
/* The gravest that it is known to do; OPERATION_UNKNOWN if nothing is known. */
Operation effect_gravest(const CallEffect *effect);

#endif
