/* Appends records that a test spells out to real, sealed ledgers in $HOOKTALLY_HOME.
 *
 * Each value on stdin is {"session","kind","event","source","agent","tool","call","ago","head",
 * "body"}. `ago` is a duration such as "2h"; a session and an `ago` hold until the next is given.
 */
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/places.h"
#include "ledger/ledger.h"

static void copy_members(Buf *out, Json object)
{
    for (JsonCursor at = json_each(object); json_next(&at);) {
        json_put_key(out, json_string(out->arena, at.key));
        json_put_value(out, NULL, at.value);
    }
}

static const char *word(Arena *arena, Json wanted, const char *key, const char *otherwise)
{
    Str text = json_get_string(arena, wanted, key);
    return text.len ? arena_cstr(arena, text) : otherwise;
}

static RecordKind kind_named(const char *name)
{
    for (int position = 0; position < KIND_COUNT; position++)
        if (kind_is(str_from(name), 1 << position))
            return 1 << position;
    fatal("no kind of record has that name");
}

static void add(Arena *arena, Ledger *ledger, Json wanted, int64_t time_ms)
{
    Draft draft = draft_new(arena, kind_named(word(arena, wanted, "kind", "call")),
                            word(arena, wanted, "source", "hook"));
    draft.event = word(arena, wanted, "event", NULL);
    draft.time_ms = time_ms;
    draft.host = STR("claude");
    draft.agent = str_from(word(arena, wanted, "agent", "main"));
    draft.tool = json_get_string(arena, wanted, "tool");
    draft.call = json_get_string(arena, wanted, "call");
    copy_members(&draft.head, json_get(wanted, "head"));
    copy_members(&draft.body, json_get(wanted, "body"));
    chain_add(&ledger->chain, &draft);
}

static void finish(Ledger *ledger)
{
    Error error;
    if (!ledger_commit(ledger, SEAL_NOW, &error))
        fatal(error.message);
    ledger_close(ledger);
}

int main(void)
{
    Arena arena = {0};
    Home *home = home_new(&arena, place_state(&arena));
    Str rest;
    if (!fd_read_all(&arena, STDIN_FILENO, 1 << 30, &rest))
        fatal("cannot read stdin");
    Ledger ledger;
    Error error;
    bool is_open = false;
    int64_t now_ms = clock_now_ms(), ago_ms = 0;
    for (Json wanted; str_trim(rest).len;) {
        if (!json_parse_next(&rest, &wanted, &error))
            fatal(error.message);
        Str session = json_get_string(&arena, wanted, "session");
        if (session.len && is_open)
            finish(&ledger);
        if (session.len && !ledger_open(&ledger, &arena, home, session, LOCK_WAIT_MS, &error))
            fatal(error.message);
        is_open = is_open || session.len;
        if (!is_open)
            fatal("the first record names no session");
        int64_t given_ms = 0;
        if (duration_parse(json_get_string(&arena, wanted, "ago"), &given_ms))
            ago_ms = given_ms;
        add(&arena, &ledger, wanted, now_ms - ago_ms);
    }
    if (is_open)
        finish(&ledger);
    arena_free(&arena);
    return 0;
}
