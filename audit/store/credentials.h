/* Where S3 is, and who we are to it: from the policy's `audit.s3`, else from the environment. */
#ifndef AUDIT_STORE_CREDENTIALS_H
#define AUDIT_STORE_CREDENTIALS_H

#include "base/json/json.h"
#include "base/net/http.h"

typedef struct {
    Str endpoint; /* empty for Amazon's own */
    HttpSigning signing;
    bool from_policy; /* so the environment has no say in the endpoint or the region */
} S3Access;

/* Takes `audit.s3`, which may be missing, for every store that is opened from here on. */
void s3_use_settings(Json settings);

/* A policy's credentials may be put-only, so a reader with a key in its environment uses that. */
bool s3_access(Arena *arena, bool to_write, S3Access *access, Error *error);

/* The JSON that a `credential_process` prints, or the [default] profile of a credentials file.
 * `expires_ms` is left alone if the text gives no time. No error quotes the text. */
bool credentials_parse(Arena *arena, Str text, HttpSigning *signing, int64_t *expires_ms,
                       Error *error);

#endif
