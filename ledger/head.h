/* The two readers of a record's head, behind record_parse(). Each takes the start of a line, as far
 * as its hash. */
#ifndef LEDGER_HEAD_H
#define LEDGER_HEAD_H

#include "ledger/record.h"

/* The members that a Record holds as text, each under its own name. */
/* clang-format off */
#define HEAD_TEXT_FIELDS(FIELD) \
    FIELD(ts) FIELD(session) FIELD(agent) FIELD(kind) FIELD(source) FIELD(host) FIELD(event) \
    FIELD(tool) FIELD(call) FIELD(decision) FIELD(prev) FIELD(outcome) FIELD(status) \
    FIELD(body_sha256)
/* clang-format on */

/* Any head that the format allows. It takes longer than hashing the whole record. */
bool head_read_any(Str start, Record *record, Error *error);
/* One pass over a head as we write them: no escapes and no white space. If this is true,
 * head_read_any() is too, and gives the same record. False says nothing. */
bool head_read_plain(Str start, Record *record, HeadMembers *members);

/* The head as an object. A view's last byte is taken for its closing brace unread, so the comma
 * after the head serves. */
static inline Json head_view(const Record *record)
{
    return (Json){record->head.ptr, record->head.len + 1};
}

#endif
