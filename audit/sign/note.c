#include "audit/sign/note.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#include <string.h>

#include "base/text/base64.h"
#include "base/text/text.h"

#define SIGNATURE_MARK "\xE2\x80\x94 "
#define PRIVATE_MARK "PRIVATE+KEY+"
#define ED25519 "\1"
#define BYTES(array) ((Str){(const char *)(array), sizeof(array)})

enum { KEY_SIZE = 32, ID_SIZE = 4, SIGNATURE_SIZE = 64, MOST_SIGNATURES = 100 };

/* OPENSSL_CONF must not be able to change what verifies. */
static void start_openssl(void)
{
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
}

static bool is_key_name(Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if ((unsigned char)name.ptr[i] <= ' ' || name.ptr[i] == '+')
            return false;
    return name.len > 0;
}

static void compute_id(PublicKey *key)
{
    Str parts[] = {key->name, STR("\n" ED25519), BYTES(key->bytes)};
    memcpy(key->id, sha256_parts(parts, COUNT_OF(parts)).bytes, ID_SIZE);
}

static Str key_text(Arena *arena, const char *mark, const PublicKey *key, Str material)
{
    Buf typed = buf_new(arena), text = buf_new(arena);
    buf_add(&typed, STR(ED25519));
    buf_add(&typed, material);
    buf_format(&text, "%s%.*s+", mark, STR_ARG(key->name));
    buf_add_hex(&text, key->id, ID_SIZE);
    buf_format(&text, "+%s", base64_encode(arena, buf_str(&typed)).ptr);
    return buf_str(&text);
}

Str public_key_text(Arena *arena, const PublicKey *key)
{
    return key_text(arena, "", key, BYTES(key->bytes));
}

Str signing_key_text(Arena *arena, const SigningKey *key)
{
    return key_text(arena, PRIVATE_MARK, &key->public, BYTES(key->seed));
}

static bool split_key(Arena *arena, Str text, Str *name, unsigned char material[KEY_SIZE])
{
    Str id, typed;
    if (!str_next(&text, '+', name) || !str_next(&text, '+', &id) || !is_key_name(*name) ||
        !base64_decode(arena, text, &typed) || !str_eat(&typed, STR(ED25519)) ||
        typed.len != KEY_SIZE)
        return false;
    memcpy(material, typed.ptr, KEY_SIZE);
    return true;
}

bool public_key_parse(Arena *arena, Str text, PublicKey *key, Error *error)
{
    if (str_starts(text, STR(PRIVATE_MARK)))
        return fail(error,
                    "that is a private key; `hooktally anchor --print-key` gives the public one");
    if (!split_key(arena, text, &key->name, key->bytes))
        return fail(error, "not an Ed25519 verifier key, which reads NAME+ID+BASE64");
    compute_id(key);
    return str_eq(public_key_text(arena, key), text) ||
           fail(error, "the key's id does not match its name and value");
}

static EVP_PKEY *private_key(const SigningKey *key)
{
    start_openssl();
    return EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, key->seed, KEY_SIZE);
}

static bool derive_public(SigningKey *key, Error *error)
{
    EVP_PKEY *pair = private_key(key);
    size_t size = KEY_SIZE;
    bool derived = pair && EVP_PKEY_get_raw_public_key(pair, key->public.bytes, &size) == 1;
    EVP_PKEY_free(pair);
    compute_id(&key->public);
    return derived || fail(error, "OpenSSL does not offer Ed25519");
}

bool signing_key_generate(Str name, SigningKey *key, Error *error)
{
    *key = (SigningKey){.public.name = name};
    random_bytes(key->seed, KEY_SIZE);
    return derive_public(key, error);
}

static bool read_pem(Str text, unsigned char seed[KEY_SIZE])
{
    start_openssl();
    char no_password[] = "";
    BIO *input = BIO_new_mem_buf(text.ptr, (int)text.len);
    EVP_PKEY *pair = input ? PEM_read_bio_PrivateKey(input, NULL, NULL, no_password) : NULL;
    size_t size = KEY_SIZE;
    bool read = pair && EVP_PKEY_id(pair) == EVP_PKEY_ED25519 &&
                EVP_PKEY_get_raw_private_key(pair, seed, &size) == 1;
    EVP_PKEY_free(pair);
    BIO_free(input);
    return read;
}

bool signing_key_parse(Arena *arena, Str text, Str name, SigningKey *key, Error *error)
{
    *key = (SigningKey){.public.name = name};
    Str whole = str_trim(str_without_bom(text)), rest = whole;
    bool is_note_key = str_eat(&rest, STR(PRIVATE_MARK));
    if (is_note_key ? !split_key(arena, rest, &key->public.name, key->seed)
                    : !whole.len || !read_pem(whole, key->seed))
        return fail(error,
                    "not an Ed25519 private key, in PEM or as " PRIVATE_MARK "NAME+ID+BASE64");
    key->public.name = arena_copy(arena, key->public.name);
    return derive_public(key, error) &&
           (!is_note_key || str_eq(signing_key_text(arena, key), whole) ||
            fail(error, "the key's id does not match its name and value"));
}

void signing_key_wipe(SigningKey *key)
{
    OPENSSL_cleanse(key->seed, KEY_SIZE);
}

bool note_sign(Arena *arena, Str text, const SigningKey *key, Str *note, Error *error)
{
    unsigned char signature[ID_SIZE + SIGNATURE_SIZE];
    memcpy(signature, key->public.id, ID_SIZE);
    size_t size = SIGNATURE_SIZE;
    EVP_PKEY *pair = private_key(key);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool done = pair && context && EVP_DigestSignInit(context, NULL, NULL, NULL, pair) == 1 &&
                EVP_DigestSign(context, signature + ID_SIZE, &size, (const unsigned char *)text.ptr,
                               text.len) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(pair);
    if (!done)
        return fail(error, "OpenSSL could not sign");
    *note = arena_format(arena, "%.*s\n" SIGNATURE_MARK "%.*s %s\n", STR_ARG(text),
                         STR_ARG(key->public.name), base64_encode(arena, BYTES(signature)).ptr);
    return true;
}

static bool is_note_text(Str bytes)
{
    while (bytes.len) {
        uint32_t code = 0;
        size_t length = utf8_decode(bytes, &code);
        if (length == 0 || (code < ' ' && code != '\n'))
            return false;
        bytes = str_skip(bytes, length);
    }
    return true;
}

static bool split_signature(Arena *scratch, Str line, Str *name, Str *signature)
{
    return str_eat(&line, STR(SIGNATURE_MARK)) && str_next(&line, ' ', name) &&
           is_key_name(*name) && base64_decode(scratch, line, signature) &&
           signature->len > ID_SIZE;
}

bool note_parse(Arena *scratch, Str bytes, Note *note, Error *error)
{
    if (!is_note_text(bytes))
        return fail(error, str_contains(bytes, STR("\r\n"))
                               ? "its lines end in CR LF, as after a copy in text mode"
                               : "it holds a control character or invalid UTF-8");
    size_t split = bytes.len;
    while (split >= 2 && !str_ends(str_take(bytes, split), STR("\n\n")))
        split--;
    if (split < 2 || split == bytes.len || !str_ends(bytes, STR("\n")))
        return fail(error, "it does not end with a signature line");
    *note = (Note){str_take(bytes, split - 1), str_skip(bytes, split)};
    int count = 0;
    for (Str rest = note->signatures, line, name, signature; str_next(&rest, '\n', &line);)
        if (++count > MOST_SIGNATURES || !split_signature(scratch, line, &name, &signature))
            return fail(error, "signature line %d is malformed", count);
    return true;
}

static bool signature_holds(const PublicKey *key, Str text, Str signature)
{
    start_openssl();
    EVP_PKEY *public = EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, key->bytes, KEY_SIZE);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool holds = public && context &&
                 EVP_DigestVerifyInit(context, NULL, NULL, NULL, public) == 1 &&
                 EVP_DigestVerify(context, (const unsigned char *)signature.ptr, signature.len,
                                  (const unsigned char *)text.ptr, text.len) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(public);
    return holds;
}

NoteState note_check(Arena *scratch, const Note *note, Str name, const KeyList *keys)
{
    NoteState state = NOTE_UNKNOWN_SIGNER;
    for (Str rest = note->signatures, line, signer, signature; str_next(&rest, '\n', &line);) {
        if (!split_signature(scratch, line, &signer, &signature) || !str_eq(signer, name))
            continue;
        for (size_t i = 0; i < keys->count; i++) {
            const PublicKey *key = &keys->items[i];
            if (!str_starts(signature, BYTES(key->id)) || !str_eq(key->name, name))
                continue;
            if (!signature_holds(key, note->text, str_skip(signature, ID_SIZE)))
                return NOTE_BAD_SIGNATURE;
            state = NOTE_SIGNED;
            break;
        }
    }
    return state;
}
