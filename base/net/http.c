#include "base/net/http.h"

#include <curl/curl.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/system/file.h"
#include "base/system/places.h"
#include "base/text/buf.h"
#include "base/version.h"

enum { CONNECT_TIMEOUT_MS = 15000, STALL_SECONDS = 60, MOST_HEADERS = 1000 };

typedef struct {
    CURL *curl;
    Arena *arena;
    const HttpRequest *request;
    HttpResponse *response;
    Buf body;
    size_t received;
    int failure; /* the errno behind a transfer that we stopped */
} Transfer;

static void start_curl(void)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        fatal("cannot start libcurl");
}

HttpClient *http_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_curl);
    CURL *curl = curl_easy_init();
    if (!curl)
        fatal("cannot start libcurl");
    return (HttpClient *)curl;
}

void http_close(HttpClient *client)
{
    curl_easy_cleanup((CURL *)client);
}

void http_add_header(Arena *arena, HttpHeaders *headers, const char *name, Str value)
{
    *LIST_PUSH(arena, headers) = (HttpHeader){str_from(name), value};
}

Str http_header(const HttpResponse *response, const char *name)
{
    for (size_t i = 0; i < response->headers.count; i++)
        if (str_eq_nocase(response->headers.items[i].name, str_from(name)))
            return response->headers.items[i].value;
    return STR("");
}

Str http_encode(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++) {
        if (is_alnum(text.ptr[i]) || str_has_char(STR("-._~"), text.ptr[i]))
            buf_add_char(&out, text.ptr[i]);
        else
            buf_format(&out, "%%%02X", (unsigned char)text.ptr[i]);
    }
    return buf_str(&out);
}

static Str before_any(Str text, const char *stops)
{
    for (; *stops; stops++)
        text = str_take(text, str_find_char(text, *stops));
    return text;
}

/* People paste in passwords that hold a slash, which then reads as a port that is no number. */
static bool has_bad_port(Str authority)
{
    int64_t port = 0;
    size_t colon = str_find_last_char(authority, ':');
    return colon != STR_NOT_FOUND && !str_ends(authority, STR("]")) &&
           !str_to_int(str_skip(authority, colon + 1), &port);
}

/* The URL from its host on. *scheme gets what precedes any user and password. */
static Str from_host(Str url, Str *scheme)
{
    size_t mark = str_find(url, STR("://"));
    *scheme = str_take(url, mark == STR_NOT_FOUND ? 0 : mark + 3);
    Str rest = str_skip(url, scheme->len), authority = before_any(rest, "/?#");
    bool runs_on = !str_has_char(authority, '@') && has_bad_port(authority);
    size_t user_end = str_find_last_char(runs_on ? rest : authority, '@');
    return user_end == STR_NOT_FOUND ? rest : str_skip(rest, user_end + 1);
}

Str http_url_shown(Arena *arena, Str url)
{
    Str scheme, rest = before_any(from_host(url, &scheme), "?#");
    return arena_format(arena, "%.*s%.*s", STR_ARG(scheme), STR_ARG(rest));
}

static bool is_loopback(Str url)
{
    Str scheme, host = from_host(url, &scheme);
    return str_starts(host, STR("[::1]")) ||
           str_in(before_any(host, "/?#:"), "localhost 127.0.0.1");
}

static size_t take_header(char *bytes, size_t size, size_t count, void *context)
{
    Transfer *transfer = context;
    HttpHeaders *headers = &transfer->response->headers;
    Str line = {bytes, size * count};
    size_t colon = str_find_char(line, ':');
    if (str_starts(line, STR("HTTP/"))) {
        headers->count = 0; /* those of a proxy or an interim answer */
    } else if (colon != STR_NOT_FOUND && headers->count < MOST_HEADERS) {
        Str kept = arena_copy(transfer->arena, str_trim(line));
        *LIST_PUSH(transfer->arena, headers) =
            (HttpHeader){str_take(kept, colon), str_trim(str_skip(kept, colon + 1))};
    }
    return line.len;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *context)
{
    Transfer *transfer = context;
    const HttpRequest *request = transfer->request;
    Str piece = {bytes, size * count};
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    bool to_file = request->download_fd > 0 && status / 100 == 2;
    size_t limit = request->body_limit ? request->body_limit
                   : to_file           ? SIZE_MAX
                                       : HTTP_DEFAULT_BODY_LIMIT;
    if (piece.len > limit - transfer->received)
        transfer->failure = EFBIG;
    else if (!to_file)
        buf_add(&transfer->body, piece);
    else if (!fd_write_at(request->download_fd, piece, (int64_t)transfer->received))
        transfer->failure = errno;
    transfer->received += piece.len;
    return transfer->failure ? 0 : piece.len;
}

static bool breaks_line(Str text)
{
    return str_has_char(text, '\n') || str_has_char(text, '\r') || str_has_char(text, '\0');
}

static bool add_line(Arena *arena, struct curl_slist **lines, HttpHeader header, Error *error)
{
    if (!header.name.len || breaks_line(header.name) || str_has_char(header.name, ':'))
        return fail(error, "a header's name is not valid");
    if (breaks_line(header.value))
        return fail(error, "the %.*s header holds a line break", STR_ARG(header.name));
    Str line = arena_format(arena, "%.*s: %.*s", STR_ARG(header.name), STR_ARG(header.value));
    *lines = curl_slist_append(*lines, line.ptr);
    if (!*lines)
        fatal("out of memory");
    return true;
}

static bool list_headers(Arena *arena, const HttpRequest *request, struct curl_slist **lines,
                         Error *error)
{
    HttpHeaders all = {0};
    for (size_t i = 0; i < request->headers.count; i++)
        *LIST_PUSH(arena, &all) = request->headers.items[i];
    if (request->signing) {
        DigestHex payload = sha256_hex(request->body);
        http_add_header(arena, &all, "x-amz-content-sha256",
                        arena_copy(arena, digest_hex_str(&payload)));
        if (request->signing->session_token.len)
            http_add_header(arena, &all, "x-amz-security-token", request->signing->session_token);
    }
    for (size_t i = 0; i < all.count; i++)
        if (!add_line(arena, lines, all.items[i], error))
            return false;
    return true;
}

static void set_method(CURL *curl, const HttpRequest *request)
{
    if (request->body.len || str_in(str_from(request->method), "POST PUT PATCH")) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.len);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body.len ? request->body.ptr : "");
    }
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
}

static void set_signing(CURL *curl, Arena *arena, const HttpSigning *signing)
{
    Str scope = arena_format(arena, "aws:amz:%.*s:%.*s", STR_ARG(signing->region),
                             STR_ARG(signing->service));
    curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, scope.ptr);
    curl_easy_setopt(curl, CURLOPT_USERNAME, arena_cstr(arena, signing->key_id));
    curl_easy_setopt(curl, CURLOPT_PASSWORD, arena_cstr(arena, signing->secret));
}

static void set_connection(CURL *curl, Arena *arena, const HttpRequest *request)
{
    curl_easy_setopt(curl, CURLOPT_URL, arena_cstr(arena, request->url));
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "hooktally/" HOOKTALLY_VERSION);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)request->timeout_ms);
    if (!request->timeout_ms) {
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    }
    if (is_loopback(request->url))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    Str roots = environment("CURL_CA_BUNDLE");
    roots = roots.len ? roots : environment("SSL_CERT_FILE");
    if (roots.len)
        curl_easy_setopt(curl, CURLOPT_CAINFO, roots.ptr);
}

static int errno_of(CURLcode code)
{
    switch (code) {
    case CURLE_OPERATION_TIMEDOUT: return ETIMEDOUT;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM: return ECONNABORTED;
    default: return 0;
    }
}

static bool perform(Transfer *transfer, struct curl_slist *lines, Error *error)
{
    CURL *curl = transfer->curl;
    char detail[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, lines);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
    CURLcode code = curl_easy_perform(curl);
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_reset(curl);
    if (code == CURLE_OK) {
        transfer->response->status = (int)status;
        transfer->response->body = buf_str(&transfer->body);
        return true;
    }
    const char *cause = transfer->failure == EFBIG ? "the answer is too large"
                        : transfer->failure        ? strerror(transfer->failure)
                        : detail[0]                ? detail
                                                   : curl_easy_strerror(code);
    error_set(error, "%s: %s", http_url_shown(transfer->arena, transfer->request->url).ptr, cause);
    if (error)
        error->code = transfer->failure ? transfer->failure : errno_of(code);
    return false;
}

bool http_send(HttpClient *client, Arena *arena, const HttpRequest *request, HttpResponse *response,
               Error *error)
{
    *response = (HttpResponse){.body = STR("")};
    Str url = request->url;
    if (breaks_line(url) || !(str_starts(url, STR("http://")) || str_starts(url, STR("https://"))))
        return fail(error, "'%s' is not an http:// or https:// URL",
                    http_url_shown(arena, url).ptr);
    if (request->download_fd > 0 && ftruncate(request->download_fd, 0) != 0)
        return fail_errno(error, "cannot empty the file for a download");

    Transfer transfer = {(CURL *)client, arena, request, response, buf_new(arena), 0, 0};
    struct curl_slist *lines = NULL;
    bool answered = list_headers(arena, request, &lines, error);
    if (answered) {
        set_connection(transfer.curl, arena, request);
        set_method(transfer.curl, request);
        if (request->signing)
            set_signing(transfer.curl, arena, request->signing);
        answered = perform(&transfer, lines, error);
    }
    curl_slist_free_all(lines);
    return answered;
}
