#include "hooks/transcripts.h"

bool transcripts_catch_up(HookRun *run, Error *error)
{
    (void)run;
    (void)error;
    return true;
}
