/* What ingest_fold() notes, and the look-ups for it. Whatever keeps an entry from being recorded
 * twice rests on heads alone, so it outlives erasure. */
#ifndef OBSERVER_INGEST_INGEST_FACTS_H
#define OBSERVER_INGEST_INGEST_FACTS_H

#include "observer/session.h"

/* Purposes for session_fact(). Unless a comment says more, `offset` is the record's. */
#define FACT_POSITION "position" /* a file's key, or its name's half; number: bytes read */
#define FACT_SPAN "span"         /* see span_name() */
#define FACT_FILES "files"       /* "": number: how many; then each by its number, from 0 */
#define FACT_LINK "link"         /* an agent */
#define FACT_MATCH "host-call"   /* a transcript's id for a call that has another in the ledger */
#define FACT_OUTCOME "outcome"   /* a call that has a detail/result */
#define FACT_SPILL "spill"       /* a call */
#define FACT_FORK "fork"         /* "" */
#define FACT_ROOT "root"         /* "" */
#define FACT_HOOKED "hooked"     /* "": offset: since when; number: 1 if from the very start */
#define FACT_ENDED "ended"       /* "": number: 1 between a hook's end and the next start */
#define FACT_UNCLOSED "unclosed" /* "": number: 1 if anything was read after the last end */
#define FACT_UNREAD "unread"     /* "": number: how many files were unread at or after the end */
#define FACT_REPLY "reply"       /* "": number: 1 while main's last act is a message */

/* A file's key is this many hex digits for its name, then as many for its path. */
enum { FILE_NAME_KEY_LENGTH = 12 };

Str span_name(Arena *arena, Str file_key, int64_t end);
/* Whether the fact for "" is there with a number other than 0. */
bool fact_holds(Session *session, const char *purpose);
/* `record` may be NULL. */
bool entry_find(Session *session, Arena *arena, Str id, int part, Record *record);
bool flag_exists(Session *session, Arena *arena, Str rule, Str call);

/* Records that a transcript will show again with no id to join them by: prompts that a hook saw,
 * calls from a host that sends no ids, and the tasks given to sub-agents. Each waits in a queue
 * with its equals until a record names it in `of`. Texts are compared as they are stored. */
typedef enum { AWAITED_PROMPT, AWAITED_CALL, AWAITED_TASK } Awaited;

/* The earliest that still waits. For a call, `text` is its input digest. */
bool awaited_first(Session *session, Arena *arena, Awaited kind, Str agent, Str text,
                   Record *record);

#endif
