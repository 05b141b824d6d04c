/* Timestamp tokens, as RFC 3161 gives them: an authority's word that some bytes existed by a time.
 *
 * A token is kept as the authority's whole reply, which is what `openssl ts -verify` reads. */
#ifndef AUDIT_SIGN_TOKEN_H
#define AUDIT_SIGN_TOKEN_H

#include "base/arena.h"
#include "base/error.h"

enum { TOKEN_LIMIT = 256 << 10 };

/* The certificates that an authority's own must lead to. Threads may share them. */
typedef struct x509_store_st Authorities;

/* Those in the PEM files, and with `system_too` the system's. */
bool authorities_load(const StrList *files, bool system_too, Authorities **authorities,
                      Error *error);
void authorities_free(Authorities *authorities);

typedef struct {
    int64_t time_ms;
    Str authority; /* the subject of its certificate */
    Str doubt;     /* why that certificate is not trusted; empty if it is */
} Token;

/* Fails unless `reply` holds a well-signed token for `data`. Whose signature it is only sets
 * `doubt`. A certificate that has expired since the token was made is no cause for doubt. */
bool token_read(Arena *arena, Str reply, Str data, Authorities *authorities, Token *token,
                Error *error);

/* Asks the authority at `url`, and checks that its reply answers this very request. */
bool token_request(Arena *arena, Str url, Str data, Str *reply, Error *error);

#endif
