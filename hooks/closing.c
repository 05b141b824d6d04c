#include "hooks/closing.h"

void closing_check(HookRun *run)
{
    (void)run;
}
