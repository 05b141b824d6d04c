#include "hosts/usage.h"

#define LARGEST_COUNT INT64_C(1000000000000000)
#define MEMBERS "input_tokens output_tokens cache_read_tokens cache_write_tokens cost_microusd"

static int64_t bounded(int64_t count)
{
    return count < 0 ? 0 : count > LARGEST_COUNT ? LARGEST_COUNT : count;
}

Usage usage_pick(Json object, const char *keys)
{
    Json values[USAGE_COUNTS] = {0};
    Usage usage;
    json_pick(object, keys, values);
    for (size_t i = 0; i < USAGE_COUNTS; i++)
        usage.of[i] = bounded(json_int(values[i], 0));
    return usage;
}

Usage usage_read(Json object)
{
    return usage_pick(object, MEMBERS);
}

void usage_put(Buf *out, const Usage *usage, bool with_cost)
{
    Str rest = STR(MEMBERS), name;
    for (int i = 0; i < TOKEN_KINDS + with_cost && str_next(&rest, ' ', &name); i++) {
        json_put_key(out, name);
        json_put_int(out, NULL, usage->of[i]);
    }
}

void usage_add(Usage *sum, const Usage *more)
{
    for (size_t i = 0; i < USAGE_COUNTS; i++)
        sum->of[i] = bounded(sum->of[i] + bounded(more->of[i]));
}

Usage usage_growth(const Usage *earlier, const Usage *later)
{
    Usage growth;
    for (size_t i = 0; i < USAGE_COUNTS; i++)
        growth.of[i] = bounded(later->of[i] - earlier->of[i]);
    return growth;
}

int64_t usage_tokens(const Usage *usage)
{
    int64_t tokens = 0;
    for (size_t i = 0; i < TOKEN_KINDS; i++)
        tokens += usage->of[i];
    return tokens;
}
