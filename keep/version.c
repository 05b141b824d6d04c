#include "keep/version.h"

enum { PERMISSIONS = 07777 };

/* Arrays and not pointers, which a hook would have to relocate at every start. */
#define AS_ROW(name, text, reason) {text, reason},
static const struct {
    char name[12], excuse[52];
} custodies[] = {CUSTODIES(AS_ROW)};

bool version_eq(const FileVersion *a, const FileVersion *b)
{
    return a->mode == b->mode && (!version_has_content(a) || digest_eq(a->digest, b->digest));
}

static Custody custody_of(const FileVersion *version)
{
    return version->custody < CUSTODY_COUNT ? version->custody : UNKEPT_FAILED;
}

const char *version_excuse(const FileVersion *version)
{
    return custodies[custody_of(version)].excuse;
}

void version_write(Buf *out, const char *key, const FileVersion *version)
{
    if (!version->mode)
        return;
    json_open_object(out, key);
    json_put_str(out, "mode", arena_format(out->arena, "%o", version->mode));
    if (version_has_content(version)) {
        json_put_int(out, "size", version->size);
        json_put_text(out, "sha256", digest_hex(version->digest).text);
    }
    if (version->custody == CUSTODY_GIT)
        json_put_str(out, "blob", blob_id_hex(out->arena, &version->blob));
    if (version->custody != CUSTODY_COPY)
        json_put_text(out, "custody", custodies[custody_of(version)].name);
    json_close_object(out);
}

static uint16_t read_mode(Str octal)
{
    unsigned mode = 0;
    for (size_t i = 0; i < octal.len; i++)
        mode = mode << 3 | ((unsigned)(octal.ptr[i] - '0') & 7);
    mode &= S_IFMT | PERMISSIONS;
    return S_ISREG(mode) || S_ISLNK(mode) || S_ISDIR(mode) ? (uint16_t)mode : 0;
}

static Custody read_custody(Json name)
{
    for (Custody custody = 0; custody < CUSTODY_COUNT; custody++)
        if (json_is(name, custodies[custody].name))
            return custody;
    return json_exists(name) ? UNKEPT_FAILED : CUSTODY_COPY;
}

FileVersion version_read(Json stored)
{
    enum { MODE, SIZE, SHA256, BLOB, CUSTODY, MEMBERS };
    Json members[MEMBERS];
    json_pick(stored, "mode size sha256 blob custody", members);
    FileVersion version = {.mode = read_mode(json_raw_string(members[MODE]))};
    if (!version.mode)
        return version;
    int64_t size = json_int(members[SIZE], 0);
    version.size = size > 0 ? size : 0;
    version.lines = LINES_UNKNOWN;
    version.custody = read_custody(members[CUSTODY]);
    blob_id_from_hex(json_raw_string(members[BLOB]), &version.blob);
    if (version_has_content(&version) &&
        !digest_from_hex(json_raw_string(members[SHA256]), &version.digest))
        version.custody = UNKEPT_FAILED;
    return version;
}

bool blob_id_from_hex(Str hex, BlobId *id)
{
    *id = (BlobId){0};
    if (hex.len != 40 && hex.len != 64)
        return false;
    for (size_t i = 0; i < hex.len; i++) {
        int digit = hex_value(hex.ptr[i]);
        if (digit < 0)
            return false;
        id->bytes[i / 2] = (unsigned char)(id->bytes[i / 2] << 4 | digit);
    }
    id->size = (uint8_t)(hex.len / 2);
    return true;
}

static size_t size_of(const BlobId *id)
{
    return id->size <= BLOB_ID_LIMIT ? id->size : 0;
}

Str blob_id_hex(Arena *arena, const BlobId *id)
{
    Buf hex = buf_new(arena);
    buf_add_hex(&hex, id->bytes, size_of(id));
    return buf_str(&hex);
}

bool blob_id_eq(const BlobId *a, const BlobId *b)
{
    return size_of(a) && a->size == b->size && memcmp(a->bytes, b->bytes, size_of(a)) == 0;
}
