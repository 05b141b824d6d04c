#include "observer/folds.h"

void claims_fold(Session *session, Arena *scratch, const Record *record)
{
    (void)session;
    (void)scratch;
    (void)record;
}
