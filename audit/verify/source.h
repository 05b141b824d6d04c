/* Where stored sessions are: in a home, a lone ledger file, a bundle or a folder of those.
 *
 * Nothing here writes, locks or verifies. Read a session with
 *     reader_open(&reader, session->path.ptr, session->start, session->end, error);
 * and check it with audit/verify/verify.h. Paths and ids are NUL-terminated. */
#ifndef AUDIT_VERIFY_SOURCE_H
#define AUDIT_VERIFY_SOURCE_H

#include "base/json/json.h"
#include "base/map.h"

#define MANIFEST_FILE "manifest.json"

#define PROOF_FILE "seals.proof"

/* A bundle's format, the `v` of its manifest: it shows every seal, or has a proof for the rest. */
enum { BUNDLE_OF_ALL_SEALS = 1, BUNDLE_WITH_PROOF = 2 };

enum { SNAPSHOT_LIMIT = 64 << 20 };

typedef enum { ARCHIVE_HOME, ARCHIVE_BUNDLE, ARCHIVE_LEDGER } ArchiveKind;

typedef struct SealTable SealTable;

/* What one machine stored in one place. An unpacked bundle is a home with a manifest. */
typedef struct {
    Arena *arena;
    ArchiveKind kind;
    Str path;
    Json manifest;     /* missing outside a bundle */
    Str manifest_text; /* as stored */
    Str machine;       /* the manifest's word for it, such as "ana@laptop"; else empty */
    bool digests_only; /* the bodies were left out */
    bool has_proof;    /* and so were some lines of the seals */
    bool unlisted;     /* its reader has a roster, and no key there signed it */
    Map members;       /* of a tar file: name to TarMember */

    /* For audit/verify/verify.c. */
    SealTable *seals;
    int64_t sessions_checked;
} Archive;

typedef struct {
    Str id; /* as its records hold it */
    Str path;
    int64_t start, end; /* `end` is LINES_TO_END for a file that may still grow */
    int64_t size, modified_ms;
    bool digests_only;
    Archive *archive;
} StoredSession;
typedef LIST(StoredSession) StoredSessionList;

typedef struct {
    LIST(Archive *) archives;
    StoredSessionList sessions; /* the last modified first */
    StrList unreadable;         /* a line for each bundle in a folder that would not open */
    StrList unreadable_paths;   /* and where each is */
} Source;

/* `where` is a folder or a file. Of a session in several of one machine's bundles, only the fullest
 * copy is listed. */
bool source_open(Arena *arena, Str where, Source *source, Error *error);
/* A home that does not exist yet has no sessions. */
bool source_open_home(Arena *arena, Str home, Source *source, Error *error);
/* One session of a home by its exact id, without listing the others. */
bool source_find(Arena *arena, Str home, Str id, StoredSession *session);
/* Fills only `archives` and `unreadable`. */
bool source_open_archives(Arena *arena, Str where, Source *source, Error *error);

Archive *archive_of_home(Arena *arena, Str home);
/* Adds the archive's sessions to the list. */
bool archive_sessions(Archive *archive, StoredSessionList *sessions, Error *error);
/* Packed or unpacked. */
static inline bool archive_is_bundle(const Archive *archive)
{
    return json_exists(archive->manifest);
}
/* Whether hooktally made it, and so made a seals.jsonl before anything else. */
bool archive_needs_seals(const Archive *archive, Arena *arena);

/* Where another of an archive's files is, such as "seals.jsonl" or "policies/<digest>". */
typedef struct {
    Str path;
    int64_t start, end;
} Extent;
bool archive_locate(const Archive *archive, Arena *arena, Str name, Extent *extent);
/* "sessions/<folder>/ledger.jsonl" */
Str archive_ledger_name(Arena *arena, Str session);
/* Absence is ENOENT. */
bool archive_read(const Archive *archive, Arena *arena, Str name, size_t limit, Str *content,
                  Error *error);
/* The names of the files directly inside one of its folders. */
StrList archive_list(const Archive *archive, Arena *arena, const char *folder);

#endif
