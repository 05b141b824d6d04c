/* Sixteen bytes at a time, in the compiler's portable vectors. Comparing them gives lanes that are
 * each all ones or zero. */
#ifndef BASE_TEXT_LANES_H
#define BASE_TEXT_LANES_H

#include <stdint.h>
#include <string.h>

typedef signed char Lanes __attribute__((vector_size(16)));

static inline Lanes lanes_at(const char *bytes)
{
    Lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

/* The position of the first lane that a comparison set; sizeof(Lanes) if there is none. */
static inline size_t lanes_first(Lanes set)
{
    uint64_t halves[2];
    memcpy(halves, &set, sizeof halves);
    if (!(halves[0] | halves[1]))
        return sizeof(Lanes);
    uint64_t half = halves[0] ? halves[0] : halves[1];
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    half = __builtin_bswap64(half);
#endif
    return (halves[0] ? 0 : sizeof half) + (size_t)__builtin_ctzll(half) / 8;
}

#endif
