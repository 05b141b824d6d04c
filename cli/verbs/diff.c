#include <stdio.h>

#include "base/text/text.h"
#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/traced.h"
#include "cli/views/view.h"

typedef LIST(const TracedCall *) Calls;

/* One tool's calls in each session. */
typedef struct {
    Calls sides[2];
} ToolCalls;

typedef struct {
    Arena *arena;
    bool json;
    Table table;
    int64_t changes;
} Comparison;

/* A pair of calls; either may be NULL. */
typedef struct {
    Str tool;
    const TracedCall *spans[2];
    size_t occurrence;
} Pair;

static Str kind_of(const TracedCall *span, Str name)
{
    for (size_t i = 0; span && i < span->tags.list.count; i++)
        if (str_eq(span->tags.list.items[i].name, name))
            return argument_kind_name(span->tags.list.items[i].kind);
    return STR("");
}

static bool same_kinds(const TracedCall *a, const TracedCall *b)
{
    for (size_t i = 0; i < a->tags.list.count; i++) {
        const ArgumentTag *tag = &a->tags.list.items[i];
        if (!str_eq(kind_of(b, tag->name), argument_kind_name(tag->kind)))
            return false;
    }
    return a->tags.list.count == b->tags.list.count;
}

static void print_json(Arena *arena, const Pair *pair, Str argument)
{
    static const char *const sides[] = {"a", "b"}, *const seqs[] = {"a_seq", "b_seq"};
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_text(&out, "change",
                  !pair->spans[0]   ? "added"
                  : !pair->spans[1] ? "removed"
                                    : "changed");
    json_put_str(&out, "tool", pair->tool);
    json_put_int(&out, "occurrence", (int64_t)pair->occurrence);
    json_put_some(&out, "argument", argument);
    for (size_t side = 0; side < 2; side++) {
        json_put_some(&out, sides[side], kind_of(pair->spans[side], argument));
        if (pair->spans[side])
            json_put_int(&out, seqs[side], pair->spans[side]->seq);
    }
    view_print_object(&out);
}

static void report(Comparison *comparison, const Pair *pair, Str argument)
{

    comparison->changes++;
    if (comparison->json) {
        print_json(comparison->arena, pair, argument);
        return;
    }
    table_cell(&comparison->table, STYLE_PLAIN, pair->tool);
    table_count(&comparison->table, STYLE_DIM, (int64_t)pair->occurrence);
    table_cell(&comparison->table, STYLE_PLAIN, argument);
    for (size_t side = 0; side < 2; side++) {
        Str kind = kind_of(pair->spans[side], argument);
        Str absence = !pair->spans[side] ? STR("no call")
                      : argument.len     ? STR("absent")
                                         : STR("called");
        table_cell(&comparison->table,
                   !kind.len                 ? STYLE_DIM
                   : str_is(kind, "assumed") ? STYLE_FLAG
                                             : STYLE_PLAIN,
                   kind.len ? kind : absence);
    }
}

static void compare_pair(Comparison *comparison, const Pair *pair)
{
    int64_t before = comparison->changes;
    for (size_t side = 0; side < 2; side++) {
        const TracedCall *span = pair->spans[side];
        for (size_t i = 0; span && i < span->tags.list.count; i++) {
            const ArgumentTag *tag = &span->tags.list.items[i];
            Str other = kind_of(pair->spans[!side], tag->name);
            if (side == 0 ? !str_eq(other, argument_kind_name(tag->kind)) : other.len == 0)
                report(comparison, pair, tag->name);
        }
    }
    if (comparison->changes == before && !(pair->spans[0] && pair->spans[1]))
        report(comparison, pair, STR(""));
}

/* Like ends are set aside first, so that one added call does not put all the later ones out of
 * step. */
static void compare_tool(Comparison *comparison, Str tool, const ToolCalls *calls)
{
    const Calls *a = &calls->sides[0], *b = &calls->sides[1];
    size_t start = 0, a_end = a->count, b_end = b->count;
    while (start < a_end && start < b_end && same_kinds(a->items[start], b->items[start]))
        start++;
    while (start < a_end && start < b_end && same_kinds(a->items[a_end - 1], b->items[b_end - 1])) {
        a_end--;
        b_end--;
    }
    for (size_t i = start; i < a_end || i < b_end; i++)
        compare_pair(
            comparison,
            &(Pair){tool, {i < a_end ? a->items[i] : NULL, i < b_end ? b->items[i] : NULL}, i + 1});
}

static bool add_session(Invocation *invocation, size_t side, Map *tools, Error *error)
{
    Arena *arena = invocation->arena;
    StoredSession session;
    TracedCalls spans;
    if (!select_one(invocation, invocation->operands.items[side], &session, error) ||
        !traced_calls_read(arena, &session, &spans, error))
        return false;
    for (size_t i = 0; i < spans.list.count; i++) {
        const TracedCall *span = &spans.list.items[i];
        if (span->erased)
            return fail(error, "session %.*s cannot be compared: the body of call #%lld is erased",
                        STR_ARG(session.id), (long long)span->seq);
        MapEntry *entry = map_put(tools, span->tool);
        if (!entry->value)
            entry->value = ARENA_NEW(arena, ToolCalls);
        *LIST_PUSH(arena, &((ToolCalls *)entry->value)->sides[side]) = span;
    }
    return true;
}

static int run(Invocation *invocation)
{
    static const Column columns[] = {{"TOOL", .least = 16},
                                     {"CALL", .right = true},
                                     {"ARGUMENT", .least = 12},
                                     {.title = "A"},
                                     {.title = "B"}};
    Arena *arena = invocation->arena;
    Error error;
    Map tools = map_new(arena);

    if (!add_session(invocation, 0, &tools, &error) || !add_session(invocation, 1, &tools, &error))
        return trouble(&error);
    Comparison comparison = {arena, option_given(invocation, "json"),
                             table_new(arena, columns, COUNT_OF(columns)), 0};
    terminal_on_closed_pipe(EXIT_FOUND);
    for (size_t i = 0; i < tools.entries.count; i++)
        compare_tool(&comparison, tools.entries.items[i].key, tools.entries.items[i].value);
    if (!comparison.json) {
        table_print(&comparison.table);
        if (comparison.changes)
            printf("%s.\n", words_count(arena, comparison.changes, "change").ptr);
        else
            puts("The same calls, with the same kinds of argument.");
    }
    return comparison.changes ? EXIT_FOUND : EXIT_FINE;
}

static const Option options[] = {OPTION_FROM, OPTION_JSON, {0}};

static const Example examples[] = {
    {"hooktally diff 3f2a91c0 last", "whether the latest run guessed where the earlier one looked"},
    {0}};

const Verb verb_diff = {
    .name = "diff",
    .group = GROUP_READ,
    .operands = "A B",
    .summary = "compare two sessions by the kinds of their arguments",
    .description =
        "Pairs each tool's calls in order and lists the arguments whose kind differs, and the "
        "calls that only one session made. Values are not compared. Exits 1 on a change.\n\n"
        "With --json, each line has change (changed, added or removed), tool, occurrence, "
        "argument, the kinds a and b, and a_seq and b_seq.",
    .options = options,
    .examples = examples,
    .run = run};
