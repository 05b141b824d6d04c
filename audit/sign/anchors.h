/* Anchors: checkpoints kept in a store, as "<log's folder>/<size>-<digest>.checkpoint". */
#ifndef AUDIT_SIGN_ANCHORS_H
#define AUDIT_SIGN_ANCHORS_H

#include "audit/sign/checkpoint.h"
#include "audit/store/store.h"

#define ANCHOR_SUFFIX ".checkpoint"
#define OFFER_SUFFIX ".pub"

/* How far a remote store's clock may be from a machine's. */
enum { REMOTE_SKEW_MS = 15 * 60 * 1000 };

/* Who vouches for a time, the weakest first. A file's time and a git commit's date are the word of
 * whoever wrote them. */
typedef enum { WITNESS_WRITER, WITNESS_S3, WITNESS_AUTHORITY } Witness;

typedef struct {
    Str name;        /* in its store */
    int64_t time_ms; /* when the store took it */
    Witness witness;
    Str authority;  /* which one, for a timestamp */
    Str doubt;      /* why that authority is not trusted; else empty */
    Digest digest;  /* of what is stored, by which a roster acknowledges junk */
    bool remote;    /* so that time is another clock's, and a copy did not reset it */
    bool in_bundle; /* no anchor, only a bundle's own checkpoint, which must agree all the same */
    Str malformed;  /* why it is no checkpoint; else empty */
    Checkpoint checkpoint;
    NoteState signature; /* once anchors_check_signatures() has run */
} Anchor;
typedef LIST(Anchor) AnchorList;

typedef struct {
    AnchorList anchors;
    int64_t skipped;  /* in the folders of other logs, and not read */
    int64_t deleted;  /* in the store, though a version remains */
    bool writable;    /* this very account could change one of the stores */
    bool unversioned; /* one of them cannot show what was replaced or deleted */
    StrList stores;   /* their names, for people */
} AnchorSet;

/* The logs that one home may have written. */
typedef struct {
    StrList origins;
    StrList places; /* see origin_place() */
} LogNames;

/* A name for an origin that is safe as a folder's, a branch's and an S3 key's. */
Str origin_folder(Arena *arena, Str origin);
/* Its name in a store, and that of the public key which a machine offers there for the roster. */
Str anchor_name(Arena *arena, const Checkpoint *checkpoint);
Str offer_name(Arena *arena, const PublicKey *key);
/* Adds a store's anchors to the set. With `wanted`, it may skip those that plainly are not. */
bool anchors_fetch(Arena *arena, Str where, const LogNames *wanted, AnchorSet *set, Error *error);
void anchors_check_signatures(Arena *arena, AnchorList *anchors, const KeyList *keys);

#endif
