/* Any bytes, as a timestamp authority's reply and as credentials. No authority is trusted here, so
 * nothing may pass without doubt. */
#include <stdlib.h>

#include "audit/sign/token.h"
#include "audit/store/credentials.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Authorities *none;
    if (!none)
        authorities_load(&(StrList){0}, false, &none, NULL);
    Arena arena = {0};
    Str bytes = {(const char *)data, size};
    Token token;
    if (token_read(&arena, bytes, STR("seed"), none, &token, NULL) && token.doubt.len == 0)
        abort();
    HttpSigning signing;
    if (credentials_parse(&arena, bytes, &signing, &(int64_t){0}, NULL) && signing.secret.len == 0)
        abort();
    arena_free(&arena);
    return 0;
}
