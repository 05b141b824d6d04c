#include "base/text/suggestion.h"

enum { LONGEST_SUGGESTION = 64 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits from `a` to `b`, ignoring case; a swap of neighbours counts as one. */
static size_t edit_distance(Str a, Str b)
{
    size_t rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a.len; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differs = to_lower(a.ptr[i - 1]) != to_lower(b.ptr[j - 1]);
            row[j] = smaller(above[j - 1] + differs, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a.ptr[i - 1] == b.ptr[j - 2] && a.ptr[i - 2] == b.ptr[j - 1])
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a.len % 3][b.len];
}

void suggestion_offer(Suggestion *suggestion, Str candidate)
{
    Str typed = suggestion->typed;
    if (typed.len > LONGEST_SUGGESTION || candidate.len > LONGEST_SUGGESTION)
        return;
    size_t distance = edit_distance(typed, candidate);
    bool shares_stem = typed.len >= 3 && candidate.len >= 3 &&
                       (str_starts(candidate, typed) || str_starts(typed, candidate));
    bool close = distance <= 1 + typed.len / 4 || shares_stem;
    if (close && (suggestion->best.len == 0 || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
