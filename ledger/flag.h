/* `flag` records: what was noticed only after a call ran, or at a stop. */
#ifndef LEDGER_FLAG_H
#define LEDGER_FLAG_H

#include "ledger/draft.h"

typedef struct {
    Str rule, reason;
    Str instead, subject, detail; /* each may be empty */
    int64_t of;                   /* the `seq` that it is about; 0 for none */
} Flag;

/* Fills in a draft of KIND_FLAG. */
void flag_describe(Draft *draft, Flag flag);

#endif
