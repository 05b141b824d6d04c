#include "policy/decide.h"

#include "policy/claims/claims.h"
#include "policy/keep.h"
#include "policy/provenance.h"
#include "policy/retry.h"
#include "policy/rules/rules.h"

bool decide(const Policy *policy, const Subject *subject, const Facts *facts, Ruling *ruling,
            Error *error)
{
    *ruling = (Ruling){0};
    keep_mark_unsaved(subject);
    if (!rules_judge(policy, subject, facts->now_ms, ruling, error))
        return false;
    keep_judge(policy, subject, facts->now_ms, ruling);
    if (facts->arguments)
        provenance_judge(policy, subject, facts, ruling);
    if (facts->claims)
        claims_judge(policy, subject, facts->claims, ruling);
    if (facts->denials)
        retry_judge(policy, subject, facts, ruling);
    return true;
}
