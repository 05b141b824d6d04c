/* HTTP and HTTPS requests, through libcurl. Never for a hook.
 *
 * A client keeps its connections open between requests and belongs to one thread; any number of
 * threads may each have one. Redirects are not followed, since headers carry keys. The proxy
 * variables apply except to loopback, and CURL_CA_BUNDLE or SSL_CERT_FILE names other roots. */
#ifndef BASE_NET_HTTP_H
#define BASE_NET_HTTP_H

#include "base/arena.h"
#include "base/error.h"

enum { HTTP_DEFAULT_BODY_LIMIT = 16 << 20 };

typedef struct {
    Str name, value;
} HttpHeader;
typedef LIST(HttpHeader) HttpHeaders;

/* AWS Signature Version 4. The x-amz-content-sha256 and x-amz-security-token headers are added
 * here. Old libcurl signs the URL as written: sort and percent-encode its query. */
typedef struct {
    Str region, service;
    Str key_id, secret, session_token;
} HttpSigning;

typedef struct {
    const char *method; /* NULL is GET */
    Str url;
    HttpHeaders headers; /* one with a line break or a NUL fails the request */
    Str body;
    const HttpSigning *signing; /* may be NULL */
    /* For the whole exchange. With 0 only a connection that stalls for a minute is given up. */
    int64_t timeout_ms;
    /* A longer answer fails with EFBIG. 0 is the default limit, or none for a download. */
    size_t body_limit;
    /* If above 0, a regular file that each try empties and that takes the body of a 2xx answer. */
    int download_fd;
} HttpRequest;

typedef struct {
    int status; /* 0 if no whole answer came */
    HttpHeaders headers;
    Str body; /* NUL-terminated */
} HttpResponse;

typedef struct HttpClient HttpClient;
HttpClient *http_open(void);
void http_close(HttpClient *client);

void http_add_header(Arena *arena, HttpHeaders *headers, const char *name, Str value);
/* The first value of a header, whatever its letter case; empty if absent. */
Str http_header(const HttpResponse *response, const char *name);
static inline bool http_succeeded(const HttpResponse *response)
{
    return response->status >= 200 && response->status <= 299;
}

/* True if an answer came, whatever its status. Otherwise error->code is ETIMEDOUT, ECONNABORTED
 * (no connection, or a broken one), or something else that another try would not cure. */
bool http_send(HttpClient *client, Arena *arena, const HttpRequest *request, HttpResponse *response,
               Error *error);

typedef struct {
    int tries;               /* in all */
    int64_t first_wait_ms;   /* doubles after each try; up to half is taken off at random */
    int64_t longest_wait_ms; /* a Retry-After beyond this ends the tries */
    bool after_timeout;      /* also try again after running out of time */
    bool (*is_temporary)(const HttpResponse *response);
} HttpRetry;

/* http_send(), again after a lost connection or a temporary status. Gives the last try's result. */
bool http_send_retrying(HttpClient *client, Arena *arena, const HttpRequest *request,
                        const HttpRetry *retry, HttpResponse *response, Error *error);

/* Percent-encodes all but letters, digits and "-._~". */
Str http_encode(Arena *arena, Str text);
/* A URL without its user, password, query and fragment, for messages and records. */
Str http_url_shown(Arena *arena, Str url);

#endif
