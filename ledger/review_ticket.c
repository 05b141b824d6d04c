#include "ledger/review_ticket.h"

#include <inttypes.h>

#include "base/system/clock.h"

#define TICKET_PREFIX "hooktally-review-"

static Str ticket_for(Arena *arena, const Home *home, int64_t from_ms, int64_t until_ms)
{
    Str span = arena_format(arena, "%" PRId64 "-%" PRId64, from_ms, until_ms);
    Str proof = keyed_digest_hex(arena, keyed_digest(&home->key, "review", span));
    return arena_format(arena, TICKET_PREFIX "%s-%.*s", span.ptr, STR_ARG(proof));
}

Str review_ticket_issue(Arena *arena, const Home *home, int64_t valid_ms)
{
    int64_t now_ms = clock_now_ms();
    return ticket_for(arena, home, now_ms, now_ms + valid_ms);
}

bool review_ticket_holds(Arena *arena, Home *home, Str text, int64_t time_ms)
{
    Str rest = text, from, until;
    int64_t from_ms, until_ms;
    return str_eat(&rest, STR(TICKET_PREFIX)) && str_next(&rest, '-', &from) &&
           str_next(&rest, '-', &until) && str_to_int(from, &from_ms) &&
           str_to_int(until, &until_ms) && time_ms >= from_ms && time_ms <= until_ms &&
           home_load_key(home, false, NULL) &&
           str_starts(text, ticket_for(arena, home, from_ms, until_ms));
}
