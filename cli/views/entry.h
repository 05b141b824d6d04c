/* One record as `log` prints it. */
#ifndef CLI_VIEWS_ENTRY_H
#define CLI_VIEWS_ENTRY_H

#include "cli/views/view.h"

enum { CALLS_REMEMBERED = 64 };

typedef struct {
    const Summary *session;
    size_t agent_width; /* 0 if there is only the main agent */
    char date[16];      /* of the last entry, so that a new day gets a line */
    int64_t last_seq;
    struct {
        uint64_t hash;
        int64_t seq;
    } calls[CALLS_REMEMBERED]; /* so that a result can name a call that is not just above it */
    size_t call_count;
} EntryPrinter;

EntryPrinter entry_printer(const Summary *session);
void entry_print_heading(const Summary *session, Arena *scratch);
/* Whether it only keeps the ledger's books, and says nothing of what the agent did. */
bool entry_is_bookkeeping(const Record *record);
/* A line, and under it the grounds of a decision. `full` adds all that the record says, and
 * otherwise a search's `match` is added if the line does not show it. */
void entry_print(EntryPrinter *printer, const Record *record, bool full, Str match, Arena *scratch);

#endif
