#include "policy/provenance.h"

void provenance_judge(const Policy *policy, const Subject *subject, const Facts *facts,
                      Verdict *verdict)
{
    (void)policy;
    (void)subject;
    (void)facts;
    (void)verdict;
}
