#include "policy/claims.h"

void claims_judge(const Policy *policy, const Subject *subject, const struct ClaimFacts *facts,
                  Verdict *verdict)
{
    (void)policy;
    (void)subject;
    (void)facts;
    (void)verdict;
}
