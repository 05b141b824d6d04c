#include "policy/decide.h"

#include "policy/claims/claims.h"
#include "policy/provenance.h"
#include "policy/retry.h"
#include "policy/rules/rules.h"

bool decide(const Policy *policy, const Subject *subject, const Facts *facts, Verdict *verdict,
            Error *error)
{
    *verdict = (Verdict){0};
    if (!rules_judge(policy, subject, facts->now_ms, verdict, error))
        return false;
    if (facts->arguments)
        provenance_judge(policy, subject, facts, verdict);
    if (facts->claims)
        claims_judge(policy, subject, facts->claims, verdict);
    if (facts->denials)
        retry_judge(policy, subject, facts, verdict);
    return true;
}
