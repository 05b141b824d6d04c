#include "observer/folds.h"

void ingest_fold(Session *session, Arena *scratch, const Record *record)
{
    (void)session;
    (void)scratch;
    (void)record;
}
