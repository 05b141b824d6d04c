/* record_parse() in one pass, for heads as we write them: no escapes and no white space. Parsing
 * heads the general way takes longer than hashing whole records. */
#ifndef LEDGER_RECORD_PLAIN_H
#define LEDGER_RECORD_PLAIN_H

#include "ledger/record.h"

enum { PLAIN_MOST_MEMBERS = 32 };

typedef struct {
    size_t count; /* 0 if the head was not plain */
    Str keys[PLAIN_MOST_MEMBERS];
    Json values[PLAIN_MOST_MEMBERS];
} HeadMembers;

/* If this is true, record_parse() is too, and gives the same record. False says nothing. */
bool record_parse_plain(Str line, Record *record, HeadMembers *members);
/* record_head(), without reading a plain head again. */
Json head_member(const Record *record, const HeadMembers *members, const char *key);

#endif
