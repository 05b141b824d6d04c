/* An S3-compatible store. One that lacks create-only puts or versions says so with a 501. */
#include <openssl/evp.h>

#include "audit/sign/note.h"
#include "audit/store/credentials.h"
#include "audit/store/store_kinds.h"
#include "base/net/http.h"
#include "base/system/clock.h"
#include "base/text/base64.h"
#include "base/text/buf.h"

struct S3Bucket {
    Str url;    /* of the bucket, with no final slash */
    Str prefix; /* empty, or ending in a slash */
    S3Access access;
    HttpClient *clients[MOST_WORKERS];
};

static Str without_final_slashes(Str text)
{
    while (str_ends(text, STR("/")))
        text.len--;
    return text;
}

static bool is_plain(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!is_alnum(text.ptr[i]) && !str_has_char(STR("-._/"), text.ptr[i]))
            return false;
    return true;
}

bool s3_open(Store *store, bool to_write, Error *error)
{
    Arena *arena = store->arena;
    S3Bucket *bucket = store->bucket = ARENA_NEW(arena, S3Bucket);
    if (!s3_access(arena, to_write, &bucket->access, error))
        return fail_within(error, "%s", store->shown.ptr);
    Str rest = store->address, name = {0}, region = bucket->access.signing.region;
    Str endpoint = without_final_slashes(bucket->access.endpoint);
    if (!str_eat(&rest, STR("s3://"))) {
        Str host = {0};
        rest = str_skip(rest, str_find(rest, STR("://")) + 3);
        endpoint = str_take(store->address, store->address.len - rest.len);
        str_next(&rest, '/', &host);
        endpoint.len += host.len;
    }
    if (!str_next(&rest, '/', &name) || name.len == 0 || !is_plain(name) || !is_plain(rest))
        return fail(error, "%s must name a bucket and any prefix in letters, digits and -._/",
                    store->shown.ptr);
    rest = without_final_slashes(rest);
    bucket->prefix = arena_format(arena, "%.*s%s", STR_ARG(rest), rest.len ? "/" : "");
    if (endpoint.len)
        bucket->url = arena_format(arena, "%.*s/%.*s", STR_ARG(endpoint), STR_ARG(name));
    else if (str_has_char(name, '.')) /* Amazon's certificate does not cover such a host name. */
        bucket->url =
            arena_format(arena, "https://s3.%s.amazonaws.com/%.*s", region.ptr, STR_ARG(name));
    else
        bucket->url =
            arena_format(arena, "https://%.*s.s3.%s.amazonaws.com", STR_ARG(name), region.ptr);
    return true;
}

void s3_close(Store *store)
{
    for (size_t i = 0; i < MOST_WORKERS; i++)
        if (store->bucket->clients[i])
            http_close(store->bucket->clients[i]);
    store->bucket = NULL;
}

/* Takes the inside of the next <name> element from *rest. S3's answers never nest one in itself. */
static bool next_element(Arena *arena, Str *rest, const char *name, Str *inside)
{
    Str closing = arena_format(arena, "</%s>", name), opening = arena_format(arena, "<%s>", name);
    size_t start = str_find(*rest, opening);
    Str after = str_skip(str_skip(*rest, start), opening.len);
    size_t end = str_find(after, closing);
    if (end == STR_NOT_FOUND)
        return false;
    *inside = str_take(after, end);
    *rest = str_skip(after, end + closing.len);
    return true;
}

static Str element_text(Arena *arena, Str xml, const char *name)
{
    static const struct {
        const char *name;
        char meaning;
    } entities[] = {{"&amp;", '&'},   {"&lt;", '<'},  {"&gt;", '>'},  {"&quot;", '"'},
                    {"&apos;", '\''}, {"&#34;", '"'}, {"&#39;", '\''}};
    Str inside = {0};
    Buf text = buf_new(arena);
    for (next_element(arena, &xml, name, &inside); inside.len;) {
        size_t i = inside.ptr[0] == '&' ? 0 : COUNT_OF(entities);
        while (i < COUNT_OF(entities) && !str_eat(&inside, str_from(entities[i].name)))
            i++;
        buf_add_char(&text, *(i < COUNT_OF(entities) ? &entities[i].meaning : inside.ptr));
        inside = str_skip(inside, i == COUNT_OF(entities));
    }
    return buf_str(&text);
}

static bool is_temporary(const HttpResponse *response)
{
    return response->status == 409 || response->status == 429 ||
           (response->status >= 500 && response->status != 501);
}

static bool explain_refusal(const Store *store, Arena *arena, const HttpResponse *response,
                            Error *error)
{
    const S3Access *access = &store->bucket->access;
    const char *setting = access->from_policy ? "audit.s3.region" : "AWS_REGION";
    Str region = http_header(response, "x-amz-bucket-region");
    region = region.len ? region : element_text(arena, response->body, "Region");
    if (region.len && !str_eq(region, access->signing.region))
        return fail(error, "%s is in the region %.*s, not %s: set %s to %.*s", store->shown.ptr,
                    STR_ARG(region), access->signing.region.ptr, setting, STR_ARG(region));
    if (response->status == 301 || response->status == 307)
        return fail(error, "%s answered %d, so it is not in the region %s: set %s to the bucket's",
                    store->shown.ptr, response->status, access->signing.region.ptr, setting);
    return fail(error, "%s answered %d %s: %s", store->shown.ptr, response->status,
                element_text(arena, response->body, "Code").ptr,
                element_text(arena, response->body, "Message").ptr);
}

/* Fails on any answer but a success, and leaves the status in `response`. */
static bool exchange(Store *store, Worker worker, HttpRequest request, HttpResponse *response,
                     Error *error)
{
    static const HttpRetry retry = {
        .tries = 3, .first_wait_ms = 200, .longest_wait_ms = 10000, .is_temporary = is_temporary};
    HttpClient **client = &store->bucket->clients[worker.number];
    *client = *client ? *client : http_open();
    request.signing = &store->bucket->access.signing;
    *response = (HttpResponse){0};
    if (!http_send_retrying(*client, worker.arena, &request, &retry, response, error))
        return fail_within(error, "cannot reach %s", store->shown.ptr);
    return http_succeeded(response) || explain_refusal(store, worker.arena, response, error);
}

static Str object_url(const Store *store, Arena *arena, const StoreObject *object)
{
    Buf url = buf_new(arena);
    buf_format(&url, "%s/%s", store->bucket->url.ptr, store->bucket->prefix.ptr);
    for (Str rest = object->name, part; str_next(&rest, '/', &part);)
        buf_format(&url, "%s%s", http_encode(arena, part).ptr, rest.len ? "/" : "");
    if (object->version.len)
        buf_format(&url, "?versionId=%s", http_encode(arena, object->version).ptr);
    return buf_str(&url);
}

bool s3_get(Store *store, Worker worker, const StoreObject *object, size_t limit, Str *content,
            Error *error)
{
    Arena scratch = {0};
    HttpRequest request = {.url = object_url(store, &scratch, object), .body_limit = limit};
    HttpResponse response;
    bool got = exchange(store, (Worker){worker.number, &scratch}, request, &response, error);
    *content = arena_copy(worker.arena, response.body);
    arena_free(&scratch);
    return got;
}

bool s3_download(Store *store, Worker worker, const StoreObject *object, int fd, Error *error)
{
    HttpRequest request = {.url = object_url(store, worker.arena, object), .download_fd = fd};
    HttpResponse response;
    return exchange(store, worker, request, &response, error);
}

bool s3_put(Store *store, Str name, Str content, PutKind kind, Error *error)
{
    Arena *arena = store->arena;
    Worker worker = {0, arena};
    StoreObject object = {.name = name};
    HttpRequest request = {
        .method = "PUT", .url = object_url(store, arena, &object), .body = content};
    if (!store->overwrites)
        http_add_header(arena, &request.headers, "If-None-Match", STR("*"));
    http_add_header(arena, &request.headers, "Content-Type",
                    kind == PUT_PUBLIC ? STR("text/plain") : STR("application/x-tar"));
    /* A bucket with Object Lock refuses a put that has no checksum. */
    unsigned char md5[EVP_MAX_MD_SIZE];
    unsigned length = 0;
    if (EVP_Digest(content.ptr, content.len, md5, &length, EVP_md5(), NULL) == 1)
        http_add_header(arena, &request.headers, "Content-MD5",
                        base64_encode(arena, (Str){(const char *)md5, length}));
    HttpResponse response;
    if (exchange(store, worker, request, &response, error))
        return true;
    if (response.status == 501 && !store->overwrites) {
        store->overwrites = true;
        return s3_put(store, name, content, kind, error);
    }
    if (response.status != 412 || kind == PUT_PRIVATE)
        return response.status == 412;
    /* An earlier try may have landed. With put-only credentials the name has to say so. */
    if (!exchange(store, worker, (HttpRequest){.url = request.url}, &response, error))
        return response.status == 403;
    return str_eq(response.body, content) ||
           fail(error, "%s holds %.*s already, with other content", store->shown.ptr,
                STR_ARG(name));
}

static void read_page(Store *store, Arena *scratch, Str page, Str suffix, StoreObjectList *objects)
{
    for (Str rest = page, entry; next_element(scratch, &rest, "DeleteMarker", &entry);)
        store->deleted += str_ends(element_text(scratch, entry, "Key"), suffix);
    const char *element = store->unversioned ? "Contents" : "Version";
    for (Str rest = page, entry; next_element(scratch, &rest, element, &entry);) {
        Str key = element_text(scratch, entry, "Key");
        if (!str_eat(&key, store->bucket->prefix) || !str_ends(key, suffix))
            continue;
        StoreObject *object = LIST_PUSH(store->arena, objects);
        object->name = arena_copy(store->arena, key);
        object->version = arena_copy(store->arena, element_text(scratch, entry, "VersionId"));
        timestamp_parse(element_text(scratch, entry, "LastModified"), &object->time_ms);
    }
}

static void add_parameter(Buf *url, const char *name, Str page, const char *element)
{
    Str value = element_text(url->arena, page, element);
    if (value.len)
        buf_format(url, "%s=%s&", name, http_encode(url->arena, value).ptr);
}

/* Of the page after `page`, which is empty before the first. The parameters are in sorted order. */
static Str page_url(const Store *store, Str page)
{
    Arena *arena = store->arena;
    Buf url = buf_new(arena);
    buf_format(&url, "%s/?", store->bucket->url.ptr);
    Str prefix = http_encode(arena, store->bucket->prefix);
    if (store->unversioned) {
        add_parameter(&url, "continuation-token", page, "NextContinuationToken");
        buf_format(&url, "list-type=2&prefix=%s", prefix.ptr);
        return buf_str(&url);
    }
    add_parameter(&url, "key-marker", page, "NextKeyMarker");
    buf_format(&url, "prefix=%s&", prefix.ptr);
    add_parameter(&url, "version-id-marker", page, "NextVersionIdMarker");
    buf_add(&url, STR("versions="));
    return buf_str(&url);
}

bool s3_list(Store *store, Str suffix, StoreObjectList *objects, Error *error)
{
    Arena scratch = {0};
    HttpRequest request = {.url = page_url(store, STR(""))};
    Str root = store->unversioned ? STR("<ListBucketResult") : STR("<ListVersionsResult");
    HttpResponse response = {0};
    bool listed = true;
    for (bool more = true; listed && more; arena_reset(&scratch)) {
        listed = exchange(store, (Worker){0, &scratch}, request, &response, error) &&
                 (str_contains(response.body, root) ||
                  fail(error, "%s did not answer with a list of objects", store->shown.ptr));
        if (!listed)
            break;
        read_page(store, &scratch, response.body, suffix, objects);
        more = str_is(element_text(&scratch, response.body, "IsTruncated"), "true");
        Str next = page_url(store, response.body);
        listed = !more || !str_eq(next, request.url) ||
                 fail(error, "%s gives the same page of its list again", store->shown.ptr);
        request.url = next;
    }
    arena_free(&scratch);
    if (listed || response.status != 501 || store->unversioned)
        return listed;
    store->unversioned = true;
    return s3_list(store, suffix, objects, error);
}
