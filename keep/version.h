/* What a path held at one moment, and where that content can be had again. */
#ifndef KEEP_VERSION_H
#define KEEP_VERSION_H

#include <sys/stat.h>

#include "base/hash.h"
#include "base/json/json_write.h"

/* Each row is a name in the code, the name in a record, and the reason as people are told it. */
/* clang-format off */
#define CUSTODIES(ROW) \
    ROW(CUSTODY_COPY, "copy", "its copy has expired or was erased") \
    ROW(CUSTODY_GIT, "git", "git no longer has it") \
    ROW(CUSTODY_LINK, "link", "a file over keep.max_file is held for a day only") \
    ROW(UNKEPT_LARGE, "large", "it is larger than keep.max_file") \
    ROW(UNKEPT_UNREADABLE, "unreadable", "it could not be read") \
    ROW(UNKEPT_NO_ROOM, "no-room", "there was no room for a copy") \
    ROW(UNKEPT_FAILED, "failed", "its copy could not be written") \
    ROW(UNKEPT_REFILLED, "refilled", "it is a folder that tools fill again")
#define AS_CONSTANT(name, text, reason) name,
typedef enum { CUSTODIES(AS_CONSTANT) CUSTODY_COUNT } Custody;
#undef AS_CONSTANT
/* clang-format on */

enum { BLOB_ID_LIMIT = 32, LINES_UNKNOWN = -1 };

/* The id of an object in git: 20 bytes, or 32 in a SHA-256 repository. */
typedef struct {
    unsigned char bytes[BLOB_ID_LIMIT];
    uint8_t size; /* 0 for none */
} BlobId;

/* The zero value says that nothing was there. */
typedef struct {
    int64_t size;
    int32_t lines; /* LINES_UNKNOWN unless it is text */
    uint16_t mode; /* as in `st_mode`: a file, a link or a folder, and its permissions */
    uint8_t custody;
    /* With CUSTODY_GIT, this content. Otherwise the path's latest committed content, if any. */
    BlobId blob;
    /* The SHA-256 of a file's content or a link's target. A file that was not read has a digest
     * of its inode, size and time instead. */
    Digest digest;
} FileVersion;

static inline bool version_is_folder(const FileVersion *version)
{
    return S_ISDIR(version->mode);
}
/* Whether it is a file or a link. */
static inline bool version_has_content(const FileVersion *version)
{
    return version->mode && !S_ISDIR(version->mode);
}
/* Whether it was kept when it was seen; kept_holds() says whether it still is. */
static inline bool version_was_kept(const FileVersion *version)
{
    return version->custody <= CUSTODY_LINK;
}
bool version_eq(const FileVersion *a, const FileVersion *b);
/* Why it cannot be had, supposing that it cannot: "it is larger than keep.max_file". */
const char *version_excuse(const FileVersion *version);

/* Leaves the member out if nothing was there. */
void version_write(Buf *out, const char *key, const FileVersion *version);
FileVersion version_read(Json stored);

bool blob_id_from_hex(Str hex, BlobId *id);
Str blob_id_hex(Arena *arena, const BlobId *id);
bool blob_id_eq(const BlobId *a, const BlobId *b);

#endif
