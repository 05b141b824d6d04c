/* The `repair` records that let a chain go on after a crash or a failing disk. */
#ifndef LEDGER_REPAIR_H
#define LEDGER_REPAIR_H

#include "ledger/chain.h"

/* Damage too long for a record's body is also kept whole, in a file beside the chain's whose name
 * has this added, and then the start of its digest. */
#define DAMAGE_FILE_SUFFIX ".damaged-"

/* If a power cut left a hole among the records that no seal covers, moves the chain's end back to
 * before it. After an ordinary call or result it reads nothing, unless the machine has restarted.
 */
bool repair_look_for_hole(Chain *chain, Error *error);
/* Adds the record that will take the place of the bytes after the chain's last record. */
bool repair_tail(Chain *chain, Error *error);
/* Adds the record for lines that were written but could not be synced. */
void repair_unsynced(Chain *chain, Str lines, Str cause);

#endif
