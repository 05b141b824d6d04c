#include "judge/rubric.h"

#include "base/system/file.h"
#include "base/text/buf.h"
#include "base/text/text.h"

enum { RUBRIC_FILE_LIMIT = 256 << 10 };

extern const unsigned char built_in_rubric[];

static bool add_file(Buf *out, const char *path, Error *error)
{
    Str text;
    if (!file_read(out->arena, path, RUBRIC_FILE_LIMIT, &text, error))
        return fail_within(error, "rubric");
    text = str_trim(str_without_bom(text));
    buf_add_char(out, '\n');
    while (text.len) {
        uint32_t code = 0;
        size_t length = utf8_decode(text, &code);
        if (!length || !code)
            return fail(error, "rubric: %s is not UTF-8 text", path);
        if (code != '\r')
            buf_add(out, str_take(text, length));
        else if (!str_starts(text, STR("\r\n")))
            buf_add_char(out, '\n');
        text = str_skip(text, length);
    }
    buf_add_char(out, '\n');
    return true;
}

/* The built-in rubric has gained one line since. */
static DigestHex first_digest_of(Str text)
{
    Str before = str_take(text, str_find(text, STR("- `unverified-claim`")));
    Str line = str_skip(text, before.len);
    Str parts[] = {before, str_skip(line, str_find_char(line, '\n') + 1)};
    return digest_hex(sha256_parts(parts, COUNT_OF(parts)));
}

bool rubric_load(Arena *arena, const StrList *paths, Rubric *rubric, Error *error)
{
    Buf text = buf_new(arena);
    buf_add(&text, str_from((const char *)built_in_rubric));
    for (size_t i = 0; i < paths->count; i++)
        if (!add_file(&text, arena_cstr(arena, paths->items[i]), error))
            return false;
    rubric->text = buf_str(&text);
    rubric->digest = sha256_hex(rubric->text);
    rubric->first_digest = first_digest_of(rubric->text);
    return true;
}
