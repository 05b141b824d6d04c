/* hooktally's state folder. Making a Home touches nothing; folders and keys appear on first use. */
#ifndef LEDGER_HOME_H
#define LEDGER_HOME_H

#include "base/hash.h"
#include "base/json/json.h"

#define SEALS_FILE "seals.jsonl"

/* How long a lock is waited for. Holders keep one for about a millisecond. */
enum { LOCK_WAIT_MS = 4000 };

typedef struct Redactor Redactor;

typedef struct {
    Arena *arena;
    Str path;
    /* The policy's `redact` patterns; set it before the first record is written. */
    Json redaction;
    Json managed_redaction; /* the first of those; missing if there is no managed policy */
    Redactor *redactor;
    bool reserve_in_use; /* see ledger/reserve.h */
    bool has_key;
    Digest key;
} Home;

Home *home_new(Arena *arena, Str path);
/* A path inside the home, NUL-terminated. */
Str home_path(const Home *home, Arena *arena, const char *relative);
/* Takes the home's lock, creating the home if need be. Take a session's lock first, never after,
 * and never two sessions'. Returns the descriptor to close, or -1. */
int home_lock(Home *home, Error *error);
/* Fills home->key, the secret behind keyed digests, creating it if `create`. */
bool home_load_key(Home *home, bool create, Error *error);

bool home_has_policy(const Home *home, Str digest);
bool home_store_policy(Home *home, Str digest, Str snapshot, Error *error);

/* A host's session id as records and seals hold it: see record_name(). */
Str session_id_clean(Arena *arena, Str id);
/* The name of a clean id's folder under sessions/, and the way back. */
Str session_folder_name(Arena *arena, Str id);
Str session_id_of_folder(Arena *arena, Str name);
/* A file in a session's folder, such as "ledger.jsonl". */
Str home_session_path(const Home *home, Arena *arena, Str id, const char *relative);

#endif
