/* Where anchors and bundles are kept: a folder, a git remote or an S3-compatible store.
 *
 * A store is only ever added to. docs/audit.md says how each kind of WHERE is written. */
#ifndef AUDIT_STORE_STORE_H
#define AUDIT_STORE_STORE_H

#include "base/error.h"
#include "base/system/parallel.h"

typedef enum { STORE_FOLDER, STORE_GIT, STORE_S3 } StoreKind;

typedef struct {
    Str name;    /* below the store's own prefix */
    Str version; /* empty where a name has only one */
    int64_t time_ms;
    Str content; /* if listing gave it already */
} StoreObject;
typedef LIST(StoreObject) StoreObjectList;

typedef struct S3Bucket S3Bucket;

typedef struct {
    Arena *arena;
    StoreKind kind;
    Str address;
    Str shown;
    int64_t deleted; /* objects that listing found to have been deleted, though a version remains */
    bool unversioned; /* it cannot list versions, so a replaced or deleted object leaves no trace */
    bool overwrites;  /* it has no create-only put */
    S3Bucket *bucket;
} Store;

StoreKind store_kind(Arena *arena, Str where);
/* `where` without any password. */
Str store_shown(Arena *arena, Str where);
/* These touch nothing in the store yet. audit/store/credentials.h says why the purpose matters. */
bool store_open(Arena *arena, Str where, Store *store, Error *error);
bool store_open_to_write(Arena *arena, Str where, Store *store, Error *error);
void store_close(Store *store);

typedef enum {
    PUT_PUBLIC, /* an anchor: if the name is taken, it must be by the same bytes */
    PUT_PRIVATE /* a bundle: if the name is taken, an earlier try landed */
} PutKind;
/* Whether it is "FOLDER/…" in letters, digits and "-._/", with no part that starts with a dot. */
bool store_name_is_plain(Str name);
/* Creates `name`, which is plain. It replaces nothing, unless the store `overwrites`. */
bool store_put(Store *store, Str name, Str content, PutKind kind, Error *error);
/* Every version of every object whose name ends in `suffix`. */
bool store_list(Store *store, Str suffix, StoreObjectList *objects, Error *error);
/* Any thread may call this. More than `limit` bytes is EFBIG. */
bool store_get(Store *store, Worker worker, const StoreObject *object, size_t limit, Str *content,
               Error *error);

/* For source_open(): `where` itself, unless that is on S3; then a temporary folder, removed at
 * exit, that holds its bundles. */
bool store_fetch_bundles(Arena *arena, Str where, Str *local, Error *error);

#endif
