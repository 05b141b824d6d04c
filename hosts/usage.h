/* What a model's work used: tokens of four kinds that do not overlap, and money. */
#ifndef HOSTS_USAGE_H
#define HOSTS_USAGE_H

#include "base/json/json_write.h"

typedef enum {
    USAGE_INPUT, /* neither read from the cache nor written to it */
    USAGE_OUTPUT,
    USAGE_CACHE_READ,
    USAGE_CACHE_WRITE,
    USAGE_COST, /* in millionths of a US dollar */
    USAGE_COUNTS,
    TOKEN_KINDS = USAGE_COST
} UsageCount;

/* No count is negative, and sums stop at a bound far above real use, so nothing overflows. */
typedef struct {
    int64_t of[USAGE_COUNTS];
} Usage;

/* `keys` are the object's names for the counts, in the order above. It may name only the first. */
Usage usage_pick(Json object, const char *keys);
/* From an object that has our own names, as usage_put() writes them. */
Usage usage_read(Json object);
/* Adds the four members for tokens, and `cost_microusd` if asked. */
void usage_put(Buf *out, const Usage *usage, bool with_cost);

void usage_add(Usage *sum, const Usage *more);
/* By how much each count of `later` exceeds that of `earlier`. */
Usage usage_growth(const Usage *earlier, const Usage *later);
int64_t usage_tokens(const Usage *usage);

#endif
