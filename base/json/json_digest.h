/* A digest of what a JSON value means, whatever its key order, spacing or escapes. */
#ifndef BASE_JSON_JSON_DIGEST_H
#define BASE_JSON_JSON_DIGEST_H

#include "base/hash.h"
#include "base/json/json.h"

Digest json_digest(Arena *arena, Json value);

#endif
