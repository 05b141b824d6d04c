/* The tokens and the money that a session used, by agent and model, from its `usage` records.
 *
 * Dollars that the host has stated count as they are. Tokens that no such statement covers are
 * priced by the policy in force now, so a price that is added later reaches old sessions too. */
#ifndef CLI_VIEWS_SPENDING_H
#define CLI_VIEWS_SPENDING_H

#include "base/map.h"
#include "hosts/usage.h"
#include "ledger/record.h"

/* Sums under construction. `packed` is what tally_pack() gave, or empty. */
typedef struct {
    Map rows;          /* by agent and model */
    int64_t stated_ms; /* when the host last stated the cost; 0 if it never has */
} UsageTally;
UsageTally tally_unpack(Arena *arena, Str packed);
/* Passes over a record that holds no usage. */
void tally_take(UsageTally *tally, const Record *record);
void tally_add(UsageTally *tally, Str agent, Str model, int64_t time_ms, const Usage *usage);
/* Bytes for the summary and its cache; empty if there was no usage. */
Str tally_pack(Arena *arena, const UsageTally *tally);

typedef struct {
    Str name; /* of the agent or the model */
    Usage usage;
    bool has_cost;
    bool has_unpriced; /* some of its tokens are not in the cost */
} Share;
typedef LIST(Share) ShareList;

/* Hosts state cost by model, so an agent's cost comes only from prices. */
typedef struct {
    Share total;
    ShareList models, agents; /* both empty if the session has no usage on record */
} Spending;
Spending spending_of(Arena *arena, Str packed);
void share_add(Share *sum, const Share *more);

/* Adds the members `usage`, `usage_by_model` and `usage_by_agent`, if there is any usage. */
void spending_put(Buf *out, const Spending *spending);
/* "$1.20", or "$1.20+" if some tokens have no price; empty if the cost is not known. */
Str share_cost(Arena *arena, const Share *share);
/* "950", "12k", "3.4M"; empty if there are none. */
Str share_tokens(Arena *arena, const Share *share);

#endif
