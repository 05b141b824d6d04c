/* A compiled policy file: one run of bytes without pointers.
 *
 * The packs are an image inside the executable, and a cache file is an image on disk, so loading
 * either is no work. A call reads only the entries and their needs; the JSON of a rule is decoded
 * when those say that it could fire. An image is for this build on this machine, not for storage.
 */
#ifndef POLICY_LOAD_IMAGE_H
#define POLICY_LOAD_IMAGE_H

#include "base/hash.h"
#include "base/json/json.h"
#include "shell/traits.h"

/* Raise it when the same file would compile to other bytes. */
enum { IMAGE_FORMAT = 5 };

/* What a rule can ask for literals in, cheapest first. */
typedef enum {
    FIELD_PROGRAM,
    FIELD_COMMAND,
    FIELD_CANONICAL,
    FIELD_SCRIPT,
    FIELD_PATH,
    FIELD_TOOL,
    FIELD_INPUT,
    FIELD_COUNT
} Field;

typedef struct {
    uint32_t at, length;
} Slice;

typedef struct {
    uint32_t needs_at; /* each field's needs, end to end */
    uint16_t needs_length[FIELD_COUNT];
    uint8_t access, place; /* masks; 0 for any */
    bool on_commands, on_paths;
    Traits traits, without;
    uint32_t line;
    Slice definition, pack;
} RuleEntry;

/* What a cached image was made from. */
typedef struct {
    Digest before; /* the policy's digest so far, without the file */
    Hasher hasher; /* the digest's state with it */
    uint64_t layer;
    uint64_t stamp; /* the file's identity and times; 0 if it may have been changing */
} ImageOrigin;

typedef struct {
    uint64_t checksum; /* of all that follows it */
    uint32_t format, size, rule_count;
    Slice settings, exceptions, warnings; /* JSON */
    Digest content;                       /* of the file */
    ImageOrigin origin;
    RuleEntry rules[];
} Image;

static inline Str image_text(const Image *image, Slice slice)
{
    return str_take(str_skip((Str){(const char *)image, image->size}, slice.at), slice.length);
}

static inline Json image_json(const Image *image, Slice slice)
{
    Str text = image_text(image, slice);
    return (Json){text.ptr, text.len};
}

/* Gives it its origin and its checksum. */
void image_seal(Image *image, const ImageOrigin *origin);
/* NULL unless `bytes`, which must be aligned, are a whole, sealed image. */
const Image *image_check(Str bytes);

#endif
