#include "policy/load/image.h"

#include <string.h>

/* Against accidents only. Four lanes keep it near the speed of memory. */
static uint64_t checksum(const Image *image)
{
    const char *at = (const char *)image + sizeof image->checksum;
    const char *end = (const char *)image + image->size;
    uint64_t lanes[4] = {1, 2, 3, 4};
    for (; end - at >= (ptrdiff_t)sizeof lanes; at += sizeof lanes)
        for (size_t i = 0; i < COUNT_OF(lanes); i++) {
            uint64_t word;
            memcpy(&word, at + i * sizeof word, sizeof word);
            word = (lanes[i] ^ word) * UINT64_C(0x9E3779B97F4A7C15);
            lanes[i] = word << 31 | word >> 33;
        }
    return str_hash((Str){(const char *)lanes, sizeof lanes}) ^ str_hash(str_between(at, end));
}

void image_seal(Image *image, const ImageOrigin *origin)
{
    image->origin = *origin;
    image->checksum = checksum(image);
}

const Image *image_check(Str bytes)
{
    const Image *image = (const Image *)bytes.ptr;
    bool whole = bytes.len >= sizeof *image && image->size == bytes.len &&
                 image->format == IMAGE_FORMAT &&
                 image->rule_count <= (bytes.len - sizeof *image) / sizeof(RuleEntry);
    return whole && image->checksum == checksum(image) ? image : NULL;
}
