/* The remote halves of audit/store/store.h. */
#ifndef AUDIT_STORE_STORE_KINDS_H
#define AUDIT_STORE_STORE_KINDS_H

#include "audit/store/store.h"

/* Requests in flight at once, when many objects are wanted. */
enum { S3_CONNECTIONS = 16 };

bool git_put(Store *store, Str name, Str content, Error *error);
bool git_list(Store *store, Str suffix, StoreObjectList *objects, Error *error);

bool s3_open(Store *store, bool to_write, Error *error);
void s3_close(Store *store);
bool s3_put(Store *store, Str name, Str content, PutKind kind, Error *error);
bool s3_list(Store *store, Str suffix, StoreObjectList *objects, Error *error);
bool s3_get(Store *store, Worker worker, const StoreObject *object, size_t limit, Str *content,
            Error *error);
bool s3_download(Store *store, Worker worker, const StoreObject *object, int fd, Error *error);

#endif
