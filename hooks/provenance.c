#include "hooks/provenance.h"

void provenance_gather(Gate *gate)
{
    (void)gate;
}

void provenance_record(const Gate *gate, Draft *call)
{
    (void)gate;
    (void)call;
}

void provenance_mark_result(HookRun *run, Draft *result)
{
    (void)run;
    (void)result;
}
