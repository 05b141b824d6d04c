/* Needs are a run of clauses, all of which must hold. A clause is a count, then that many
 * literals, of which one must occur. A literal is its length, then its bytes. */
#include "policy/rules/needs.h"

static unsigned pair_of(char first, char second)
{
    return ((unsigned char)first * 67U + (unsigned char)second) & 4095U;
}

void haystack_add(Haystack *haystack, Str text)
{
    char *out = buf_reserve(&haystack->folded, text.len + 1);
    out[0] = NEEDS_START_MARK;
    for (size_t i = 0; i < text.len; i++) {
        out[i + 1] = to_lower(text.ptr[i]);
        unsigned pair = pair_of(out[i], out[i + 1]);
        haystack->pairs[pair / 64] |= UINT64_C(1) << pair % 64;
    }
    haystack->folded.len += text.len + 1;
}

static bool occurs(Str literal, const Haystack *haystack, Str within)
{
    for (size_t i = 1; i < literal.len; i++) {
        unsigned pair = pair_of(literal.ptr[i - 1], literal.ptr[i]);
        if (!(haystack->pairs[pair / 64] >> pair % 64 & 1))
            return false;
    }
    return str_contains(within, literal);
}

bool needs_met_between(Str needs, const Haystack *haystack, size_t start, size_t end)
{
    Str within = str_skip((Str){haystack->folded.ptr, end}, start);
    for (size_t at = 0; at < needs.len;) {
        bool met = false;
        for (size_t left = (unsigned char)needs.ptr[at++]; left && at < needs.len; left--) {
            size_t length = (unsigned char)needs.ptr[at++];
            met = met || length > needs.len - at ||
                  occurs((Str){needs.ptr + at, length}, haystack, within);
            at += length;
        }
        if (!met)
            return false;
    }
    return true;
}

bool needs_met(Str needs, const Haystack *haystack)
{
    return needs_met_between(needs, haystack, 0, haystack->folded.len);
}
