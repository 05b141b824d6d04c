/* SHA-256 and randomness, from OpenSSL and the kernel. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/arena.h"

enum { DIGEST_SIZE = 32, DIGEST_HEX_LENGTH = 64 };

typedef struct {
    unsigned char bytes[DIGEST_SIZE];
} Digest;

/* Lowercase and NUL-terminated. */
typedef struct {
    char text[DIGEST_HEX_LENGTH + 1];
} DigestHex;

Digest sha256(Str bytes);
/* The digest of the parts, one after another. */
Digest sha256_parts(const Str *parts, size_t count);
DigestHex sha256_hex(Str bytes);

/* For input that arrives in pieces. */
typedef struct {
    uint64_t state[16];
} Hasher;
void hasher_start(Hasher *hasher);
void hasher_add(Hasher *hasher, Str bytes);
Digest hasher_finish(Hasher *hasher);

DigestHex digest_hex(Digest digest);
/* Accepts exactly 64 lowercase hex digits. */
bool digest_from_hex(Str hex, Digest *digest);
bool digest_eq(Digest a, Digest b);
/* Views of the caller's variable. */
Str digest_bytes(const Digest *digest);
Str digest_hex_str(const DigestHex *hex);

/* A digest that only the holder of `key` can compute or test a guess against. It is cut to 128
 * bits, which also rules out length extension. `purpose` keeps the uses of one key apart. */
typedef struct {
    unsigned char bytes[16];
} KeyedDigest;
KeyedDigest keyed_digest(const Digest *key, const char *purpose, Str value);
Str keyed_digest_hex(Arena *arena, KeyedDigest digest);

/* Unpredictable bytes, at most 256 a call. */
void random_bytes(void *out, size_t count);

#endif
