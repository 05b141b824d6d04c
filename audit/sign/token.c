#include "audit/sign/token.h"

#include <openssl/err.h>
#include <openssl/ts.h>
#include <time.h>

#include "base/hash.h"
#include "base/net/http.h"
#include "base/system/clock.h"

enum { REQUEST_TIMEOUT_MS = 30000 };

/* The first cause in OpenSSL's queue, with its detail. */
static Str openssl_cause(Arena *arena)
{
    const char *detail = "", *reason = NULL;
    unsigned long code = ERR_get_error_all(NULL, NULL, NULL, &detail, NULL);
    reason = ERR_reason_error_string(code);
    Str cause = arena_format(arena, "%s%s%s", reason ? reason : "it is malformed",
                             detail[0] ? ": " : "", detail);
    ERR_clear_error();
    return cause;
}

bool authorities_load(const StrList *files, bool system_too, Authorities **authorities,
                      Error *error)
{
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    X509_STORE *store = *authorities = X509_STORE_new();
    if (!store)
        fatal("out of memory");
    /* check_signer() holds the certificate to the token's time instead of the present. */
    X509_STORE_set_flags(store, X509_V_FLAG_NO_CHECK_TIME | X509_V_FLAG_PARTIAL_CHAIN);
    if (system_too)
        X509_STORE_set_default_paths(store);
    for (size_t i = 0; i < files->count; i++)
        if (X509_STORE_load_file(store, files->items[i].ptr) != 1)
            return fail(error, "cannot read a certificate in PEM from %s", files->items[i].ptr);
    return true;
}

void authorities_free(Authorities *authorities)
{
    X509_STORE_free(authorities);
}

static TS_RESP *reply_parse(Str reply)
{
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    ERR_clear_error();
    const unsigned char *bytes = (const unsigned char *)reply.ptr;
    return reply.len ? d2i_TS_RESP(NULL, &bytes, (long)reply.len) : NULL;
}

static bool is_for(TS_TST_INFO *info, Str data)
{
    TS_MSG_IMPRINT *imprint = TS_TST_INFO_get_msg_imprint(info);
    const ASN1_OBJECT *algorithm = NULL;
    X509_ALGOR_get0(&algorithm, NULL, NULL, TS_MSG_IMPRINT_get_algo(imprint));
    const ASN1_OCTET_STRING *stated = TS_MSG_IMPRINT_get_msg(imprint);
    Digest digest = sha256(data);
    return OBJ_obj2nid(algorithm) == NID_sha256 &&
           str_eq(digest_bytes(&digest), (Str){(const char *)ASN1_STRING_get0_data(stated),
                                               (size_t)ASN1_STRING_length(stated)});
}

static Str subject_of(Arena *arena, const X509 *certificate)
{
    char *line = X509_NAME_oneline(X509_get_subject_name(certificate), NULL, 0);
    Str subject = arena_copy(arena, str_from(line));
    OPENSSL_free(line);
    return subject;
}

static void check_signer(Arena *arena, PKCS7 *signed_data, Authorities *authorities, Token *token)
{
    STACK_OF(X509) *signers = PKCS7_get0_signers(signed_data, NULL, 0);
    const X509 *signer = sk_X509_value(signers, 0);
    time_t made = (time_t)(token->time_ms / SECOND_MS);
    token->authority = subject_of(arena, signer);
    if (!authorities)
        token->doubt = STR("no authority is trusted");
    else if (TS_RESP_verify_signature(signed_data, NULL, authorities, NULL) != 1)
        token->doubt = openssl_cause(arena);
    else if (ASN1_TIME_cmp_time_t(X509_get0_notBefore(signer), made) > 0 ||
             ASN1_TIME_cmp_time_t(X509_get0_notAfter(signer), made) < 0)
        token->doubt = STR("the certificate was not valid at the token's time");
    sk_X509_free(signers);
}

static bool check_reply(Arena *arena, TS_RESP *response, Str data, Authorities *authorities,
                        Token *token, Error *error)
{
    *token = (Token){0};
    if (!response)
        return fail(error, "it is not a timestamp reply");
    TS_TST_INFO *info = TS_RESP_get_tst_info(response);
    if (!info) {
        const TS_STATUS_INFO *status = TS_RESP_get_status_info(response);
        const ASN1_STRING *text = sk_ASN1_UTF8STRING_value(TS_STATUS_INFO_get0_text(status), 0);
        return fail(error, "the request was refused: %.*s", text ? ASN1_STRING_length(text) : 9,
                    text ? (const char *)ASN1_STRING_get0_data(text) : "no reason");
    }
    if (!is_for(info, data))
        return fail(error, "it is a token for something else");
    PKCS7 *signed_data = TS_RESP_get_token(response);
    if (PKCS7_verify(signed_data, NULL, NULL, NULL, NULL, PKCS7_NOVERIFY) != 1)
        return fail(error, "its signature does not hold: %s", openssl_cause(arena).ptr);
    struct tm parts;
    if (ASN1_TIME_to_tm(TS_TST_INFO_get_time(info), &parts) != 1)
        return fail(error, "its time cannot be read");
    token->time_ms = (int64_t)timegm(&parts) * SECOND_MS;
    check_signer(arena, signed_data, authorities, token);
    return true;
}

bool token_read(Arena *arena, Str reply, Str data, Authorities *authorities, Token *token,
                Error *error)
{
    TS_RESP *response = reply_parse(reply);
    bool sound = check_reply(arena, response, data, authorities, token, error);
    TS_RESP_free(response);
    return sound;
}

/* It asks for the certificate too, so that the token can be checked against a root alone. */
static Str query_for(Arena *arena, Str data, const ASN1_INTEGER *nonce)
{
    Digest digest = sha256(data);
    TS_REQ *request = TS_REQ_new();
    TS_MSG_IMPRINT *imprint = TS_MSG_IMPRINT_new();
    X509_ALGOR *algorithm = X509_ALGOR_new();
    unsigned char *bytes = NULL;
    bool built = request && imprint && algorithm &&
                 X509_ALGOR_set0(algorithm, OBJ_nid2obj(NID_sha256), V_ASN1_NULL, NULL) &&
                 TS_MSG_IMPRINT_set_algo(imprint, algorithm) &&
                 TS_MSG_IMPRINT_set_msg(imprint, digest.bytes, DIGEST_SIZE) &&
                 TS_REQ_set_version(request, 1) && TS_REQ_set_msg_imprint(request, imprint) &&
                 TS_REQ_set_nonce(request, nonce) && TS_REQ_set_cert_req(request, 1);
    int length = built ? i2d_TS_REQ(request, &bytes) : 0;
    if (length <= 0)
        fatal("out of memory");
    Str query = arena_copy(arena, (Str){(const char *)bytes, (size_t)length});
    OPENSSL_free(bytes);
    X509_ALGOR_free(algorithm);
    TS_MSG_IMPRINT_free(imprint);
    TS_REQ_free(request);
    return query;
}

static bool is_temporary(const HttpResponse *response)
{
    return response->status == 429 || response->status >= 502;
}

static bool post_query(Arena *arena, Str url, Str query, Str *reply, Error *error)
{
    static const HttpRetry retry = {
        .tries = 3, .first_wait_ms = 200, .longest_wait_ms = 10000, .is_temporary = is_temporary};
    HttpRequest request = {.method = "POST",
                           .url = url,
                           .body = query,
                           .timeout_ms = REQUEST_TIMEOUT_MS,
                           .body_limit = TOKEN_LIMIT};
    http_add_header(arena, &request.headers, "Content-Type", STR("application/timestamp-query"));
    HttpResponse response = {0};
    HttpClient *client = http_open();
    bool answered = http_send_retrying(client, arena, &request, &retry, &response, error);
    http_close(client);
    *reply = response.body;
    return answered &&
           (http_succeeded(&response) || fail(error, "it answered %d", response.status));
}

static bool echoes(TS_RESP *response, const ASN1_INTEGER *nonce)
{
    const ASN1_INTEGER *echoed = TS_TST_INFO_get_nonce(TS_RESP_get_tst_info(response));
    return echoed && ASN1_INTEGER_cmp(echoed, nonce) == 0;
}

bool token_request(Arena *arena, Str url, Str data, Str *reply, Error *error)
{
    uint64_t number = 0;
    random_bytes(&number, sizeof number);
    ASN1_INTEGER *nonce = ASN1_INTEGER_new();
    if (!nonce || !ASN1_INTEGER_set_uint64(nonce, number))
        fatal("out of memory");
    bool got = post_query(arena, url, query_for(arena, data, nonce), reply, error);
    TS_RESP *response = got ? reply_parse(*reply) : NULL;
    got = got && check_reply(arena, response, data, NULL, &(Token){0}, error) &&
          (echoes(response, nonce) || fail(error, "it is the reply to another request"));
    TS_RESP_free(response);
    ASN1_INTEGER_free(nonce);
    return got || fail_within(error, "no timestamp from %s", http_url_shown(arena, url).ptr);
}
