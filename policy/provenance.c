#include "policy/provenance.h"

void provenance_judge(const Policy *policy, const Subject *subject, const ArgumentTags *tags,
                      Verdict *verdict)
{
    (void)policy;
    (void)subject;
    (void)tags;
    (void)verdict;
}
