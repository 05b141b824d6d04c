#include "cli/views/spending.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "cli/context.h"

enum { MICROUSD_IN_A_CENT = 10000 };

typedef struct {
    Usage used;     /* its cost is what the host stated */
    Usage unstated; /* the tokens that no statement covers */
} Row;

static Row *row_of(UsageTally *tally, Str agent, Str model)
{
    Arena *arena = tally->rows.arena;
    Str key = arena_format(arena, "%.*s\n%.*s", STR_ARG(agent), STR_ARG(model));
    MapEntry *entry = map_put(&tally->rows, key);
    if (!entry->value)
        entry->value = ARENA_NEW(arena, Row);
    return entry->value;
}

/* The packed form is `stated_ms`, then for each row its agent and model, a line each, and a Row. */
static bool take_bytes(Str *rest, void *out, size_t count)
{
    if (rest->len < count)
        return false;
    memcpy(out, rest->ptr, count);
    *rest = str_skip(*rest, count);
    return true;
}

static bool take_row(Str *rest, Str *agent, Str *model, Row *row)
{
    return str_next(rest, '\n', agent) && str_next(rest, '\n', model) &&
           take_bytes(rest, row, sizeof *row);
}

UsageTally tally_unpack(Arena *arena, Str packed)
{
    UsageTally tally = {.rows = map_new(arena)};
    Row row;
    take_bytes(&packed, &tally.stated_ms, sizeof tally.stated_ms);
    for (Str agent, model; take_row(&packed, &agent, &model, &row);)
        *row_of(&tally, agent, model) = row;
    return tally;
}

Str tally_pack(Arena *arena, const UsageTally *tally)
{
    if (tally->rows.entries.count == 0)
        return STR("");
    Buf out = buf_new(arena);
    buf_add(&out, (Str){(const char *)&tally->stated_ms, sizeof tally->stated_ms});
    for (size_t i = 0; i < tally->rows.entries.count; i++) {
        buf_add(&out, tally->rows.entries.items[i].key);
        buf_add_char(&out, '\n');
        buf_add(&out, (Str){tally->rows.entries.items[i].value, sizeof(Row)});
    }
    return buf_str(&out);
}

void tally_add(UsageTally *tally, Str agent, Str model, int64_t time_ms, const Usage *usage)
{
    bool is_statement = usage->of[USAGE_COST] > 0;
    Row *row = row_of(tally, is_statement ? STR("") : agent, model);
    usage_add(&row->used, usage);
    /* By time, since a sub-agent's transcript may be recorded after all of its parent's. */
    if (!is_statement && time_ms > tally->stated_ms)
        usage_add(&row->unstated, usage);
    if (!is_statement)
        return;
    tally->stated_ms = time_ms;
    for (size_t i = 0; i < tally->rows.entries.count; i++)
        ((Row *)tally->rows.entries.items[i].value)->unstated = (Usage){0};
}

void tally_take(UsageTally *tally, const Record *record)
{
    if (!record_is(record, KIND_DETAIL) || !str_is(record->event, "usage"))
        return;
    Usage usage = usage_read(record_head(record, "usage"));
    tally_add(tally, record->agent, json_raw_string(record_head(record, "model")),
              record_time_ms(record), &usage);
}

/* Those under the longest pattern that fits the model's name; missing if none does. */
static Json prices_of(Arena *arena, Str model)
{
    static Arena lasting;
    static const Policy *policy;
    if (!policy)
        policy = context_open(&lasting, STR("")).policy;
    Json best = {0};
    size_t longest = 0;
    for (JsonCursor at = json_each(policy_setting(policy, "prices")); json_next(&at);) {
        Str pattern = arena_copy(arena, json_string(arena, at.key));
        if (str_eq(pattern, model))
            return at.value;
        if (pattern.len > longest &&
            fnmatch(pattern.ptr, arena_cstr(arena, model), FNM_CASEFOLD) == 0) {
            best = at.value;
            longest = pattern.len;
        }
    }
    return best;
}

/* Only its cost is set. A price is in millionths of a dollar for a million tokens. */
static Share priced(Json prices, const Usage *tokens)
{
    Json price[TOKEN_KINDS];
    json_pick(prices, "input output cache_read cache_write", price);
    Share share = {0};
    double cost = 0;
    for (size_t i = 0; i < TOKEN_KINDS; i++) {
        if (tokens->of[i] == 0)
            continue;
        share.has_cost |= json_exists(price[i]);
        share.has_unpriced |= !json_exists(price[i]);
        cost += (double)tokens->of[i] * (double)json_int(price[i], 0) / 1e6;
    }
    share.usage.of[USAGE_COST] = cost < 1e18 ? (int64_t)(cost + 0.5) : INT64_MAX;
    return share;
}

void share_add(Share *sum, const Share *more)
{
    usage_add(&sum->usage, &more->usage);
    sum->has_cost |= more->has_cost;
    sum->has_unpriced |= more->has_unpriced;
}

static void add_named(Arena *arena, Map *places, ShareList *list, Str name, const Share *share)
{
    MapEntry *place = map_put(places, name);
    if (!place->number) {
        LIST_PUSH(arena, list)->name = name;
        place->number = (int64_t)list->count;
    }
    share_add(&list->items[place->number - 1], share);
}

Spending spending_of(Arena *arena, Str packed)
{
    Spending spending = {0};
    Map models = map_new(arena), agents = map_new(arena);
    Row row;
    packed = str_skip(packed, sizeof(int64_t));
    for (Str agent, model; take_row(&packed, &agent, &model, &row);) {
        Json prices = prices_of(arena, model);
        Share used = {.usage = row.used, .has_cost = row.used.of[USAGE_COST] > 0};
        Share of_model = priced(prices, &row.unstated), of_agent = priced(prices, &row.used);
        share_add(&of_model, &used);
        share_add(&of_agent, &used);
        share_add(&spending.total, &of_model);
        add_named(arena, &models, &spending.models, model, &of_model);
        if (agent.len)
            add_named(arena, &agents, &spending.agents, agent, &of_agent);
    }
    return spending;
}

static void put_share(Buf *out, const Share *share)
{
    usage_put(out, &share->usage, share->has_cost);
    if (share->has_cost && share->has_unpriced)
        json_put_bool(out, "cost_is_partial", true);
}

static void put_shares(Buf *out, const char *key, const char *name, const ShareList *shares)
{
    json_open_array(out, key);
    for (size_t i = 0; i < shares->count; i++) {
        json_open_object(out, NULL);
        json_put_some(out, name, shares->items[i].name);
        put_share(out, &shares->items[i]);
        json_close_object(out);
    }
    json_close_array(out);
}

void spending_put(Buf *out, const Spending *spending)
{
    if (spending->models.count == 0)
        return;
    json_open_object(out, "usage");
    put_share(out, &spending->total);
    json_close_object(out);
    put_shares(out, "usage_by_model", "model", &spending->models);
    put_shares(out, "usage_by_agent", "agent", &spending->agents);
}

Str share_cost(Arena *arena, const Share *share)
{
    if (!share->has_cost)
        return STR("");
    int64_t microusd = share->usage.of[USAGE_COST];
    int64_t cents = (microusd + MICROUSD_IN_A_CENT / 2) / MICROUSD_IN_A_CENT;
    if (cents == 0 && microusd > 0 && !share->has_unpriced)
        return STR("<$0.01");
    return arena_format(arena, "$%" PRId64 ".%02" PRId64 "%s", cents / 100, cents % 100,
                        share->has_unpriced ? "+" : "");
}

Str share_tokens(Arena *arena, const Share *share)
{
    int64_t tokens = usage_tokens(&share->usage);
    if (tokens < 1000)
        return tokens ? arena_format(arena, "%" PRId64, tokens) : STR("");
    bool is_millions = tokens >= 999500;
    double count = (double)tokens / (is_millions ? 1e6 : 1e3);
    return arena_format(arena, "%.*f%c", count < 9.95, count, is_millions ? 'M' : 'k');
}
