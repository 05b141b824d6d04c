/* One record as `log` prints it. */
#ifndef CLI_VIEWS_ENTRY_H
#define CLI_VIEWS_ENTRY_H

#include "cli/views/view.h"

/* Start each session with {.session = summary}. */
typedef struct {
    const Summary *session;
    char date[16]; /* of the last entry, so that a new day gets a line */
} EntryPrinter;

void entry_print_heading(const Summary *session, Arena *scratch);
/* Whether it only keeps the ledger's books, and says nothing of what the agent did. */
bool entry_is_bookkeeping(const Record *record);
/* A line, and under it the grounds of a decision. `full` adds all that the record says. */
void entry_print(EntryPrinter *printer, const Record *record, bool full, Arena *scratch);

#endif
