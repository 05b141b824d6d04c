/* One line of a chain, read in place. docs/ledger.md gives the format and each kind's fields. */
#ifndef LEDGER_RECORD_H
#define LEDGER_RECORD_H

#include "base/json/json.h"
#include "ledger/kinds.h"

enum {
    RECORD_VERSION = 1,
    RECORD_HEAD_LIMIT = 4096,
    RECORD_STRING_LIMIT = 256 << 10,
    RECORD_BODY_LIMIT = 1 << 20,
    RECORD_LINE_LIMIT = 2 << 20
};

#define RECORD_FIRST_PREV "0000000000000000000000000000000000000000000000000000000000000000"

/* Every Str points into `line`. A key that the head lacks is empty. */
typedef struct {
    Str line;             /* without its LF */
    int64_t offset, next; /* where it starts and ends in its file; set by whoever read it */
    Str head;             /* the bytes that `hash` covers */
    Str hash;
    Str body;          /* the bytes that `body_sha256` covers; empty if there are none */
    bool body_checked; /* it is known to be JSON */

    int64_t version, seq;
    Str ts, session, agent, kind, source, host, event, tool, call, decision, outcome, status;
    Json rules;
    Str body_sha256, prev;
} Record;

/* Checks a line's shape and its head's grammar; not its hashes, its version or its body. */
bool record_parse(Str line, Record *record, Error *error);
/* The same for the start of a line, as far as its hash. */
bool record_parse_head(Str start, Record *record, Error *error);

/* Any member of the head. */
Json record_head(const Record *record, const char *key);

/* For a reader that asks each record for several members. */
enum { MOST_HEAD_MEMBERS = 32 };
typedef struct {
    size_t count; /* 0 if they could not be listed */
    Str keys[MOST_HEAD_MEMBERS];
    Json values[MOST_HEAD_MEMBERS];
} HeadMembers;

/* record_parse(), which also lists the head's members; and record_head() by that list. */
bool record_parse_members(Str line, Record *record, HeadMembers *members, Error *error);
Json head_member(const Record *record, const HeadMembers *members, const char *key);
/* The body, checked as JSON unless `body_checked`; missing if it was erased or is damaged. */
Json record_body(const Record *record);
/* 0 if `ts` is unreadable. */
int64_t record_time_ms(const Record *record);
/* Whether the record is of one of the `kinds`. */
bool record_is(const Record *record, RecordKind kinds);
/* Whether a call or its result says that the host did not run the call. */
bool record_was_refused(const Record *record);
/* Whether its `unread`, or the lack of one, says how many of the session's transcripts are unread.
 */
bool record_tells_of_unread(const Record *record);

/* A host's id or tool name as heads hold it: itself if it is short and needs no escapes, else "~"
 * and a digest. Compare a record's `call`, `agent` or `tool` with this. */
Str record_name(Arena *arena, Str name);

#endif
