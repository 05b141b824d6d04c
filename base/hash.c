/* The low-level calls skip EVP's start-up, which takes longer than a whole hook, and they ignore
 * OPENSSL_CONF, through which the environment could make hashing fail. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "base/hash.h"

#include <openssl/sha.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text/buf.h"

_Static_assert(sizeof(SHA256_CTX) <= sizeof(Hasher), "a Hasher must hold OpenSSL's state");

static SHA256_CTX *context_of(Hasher *hasher)
{
    return (SHA256_CTX *)(void *)hasher->state;
}

void hasher_start(Hasher *hasher)
{
    SHA256_Init(context_of(hasher));
}

void hasher_add(Hasher *hasher, Str bytes)
{
    SHA256_Update(context_of(hasher), bytes.ptr, bytes.len);
}

Digest hasher_finish(Hasher *hasher)
{
    Digest digest;
    SHA256_Final(digest.bytes, context_of(hasher));
    return digest;
}

Digest sha256_parts(const Str *parts, size_t count)
{
    Hasher hasher;
    hasher_start(&hasher);
    for (size_t i = 0; i < count; i++)
        hasher_add(&hasher, parts[i]);
    return hasher_finish(&hasher);
}

Digest sha256(Str bytes)
{
    return sha256_parts(&bytes, 1);
}

DigestHex sha256_hex(Str bytes)
{
    return digest_hex(sha256(bytes));
}

DigestHex digest_hex(Digest digest)
{
    DigestHex hex = {{0}};
    for (size_t i = 0; i < DIGEST_SIZE; i++) {
        hex.text[2 * i] = "0123456789abcdef"[digest.bytes[i] >> 4];
        hex.text[2 * i + 1] = "0123456789abcdef"[digest.bytes[i] & 15];
    }
    return hex;
}

bool digest_from_hex(Str hex, Digest *digest)
{
    /* One more than each digit's value, so that 0 means no digit. */
    static const unsigned char values[256] = {
        ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
        ['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
        ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16};
    if (hex.len != DIGEST_HEX_LENGTH)
        return false;
    for (size_t i = 0; i < DIGEST_SIZE; i++) {
        unsigned high = values[(unsigned char)hex.ptr[2 * i]];
        unsigned low = values[(unsigned char)hex.ptr[2 * i + 1]];
        if (!high || !low)
            return false;
        digest->bytes[i] = (unsigned char)((high - 1) << 4 | (low - 1));
    }
    return true;
}

bool digest_eq(Digest a, Digest b)
{
    return memcmp(a.bytes, b.bytes, DIGEST_SIZE) == 0;
}

Str digest_bytes(const Digest *digest)
{
    return (Str){(const char *)digest->bytes, DIGEST_SIZE};
}

Str digest_hex_str(const DigestHex *hex)
{
    return (Str){hex->text, DIGEST_HEX_LENGTH};
}

KeyedDigest keyed_digest(const Digest *key, const char *purpose, Str value)
{
    Str parts[] = {digest_bytes(key), {purpose, strlen(purpose) + 1}, value};
    Digest whole = sha256_parts(parts, COUNT_OF(parts));
    KeyedDigest digest;
    memcpy(digest.bytes, whole.bytes, sizeof digest.bytes);
    return digest;
}

Str keyed_digest_hex(Arena *arena, KeyedDigest digest)
{
    Buf hex = buf_new(arena);
    buf_add_hex(&hex, digest.bytes, sizeof digest.bytes);
    return buf_str(&hex);
}

void random_bytes(void *out, size_t count)
{
    if (getentropy(out, count) != 0)
        fatal("the system gives no random bytes");
}
