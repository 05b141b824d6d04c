/* Exporting what is new in one session. */
#ifndef CLI_EXPORT_SESSION_H
#define CLI_EXPORT_SESSION_H

#include "cli/export/batch.h"
#include "cli/views/summary.h"

typedef struct {
    ExportBatch batches[2];
    size_t batch_count;
    ExportCursor cursor;
    Str machine; /* for a session whose archive names none */
    bool with_content;
    size_t suspect; /* sessions that do not verify, or whose history is not what was exported */
} Export;

/* A chain is exported as far as it verifies. A summary with no id stands for the home's own chain,
 * of which the acts between its `started_ms` and `ended_ms` are exported, and not the seals. */
bool export_session(Export *export, const Summary *summary, Error *error);

#endif
