#include "hooks/claims.h"

void claims_gather(Gate *gate)
{
    (void)gate;
}

void claims_record(Gate *gate, Draft *call)
{
    (void)gate;
    (void)call;
}

void claims_brief(HookRun *run)
{
    (void)run;
}
