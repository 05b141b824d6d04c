#include "observer/facts.h"

#include <unistd.h>

#include "base/system/path.h"
#include "tests/support/check.h"

enum { KEYS = 20000, OWNER = 7 };

static KeyedDigest key_of(size_t number)
{
    return keyed_digest(&(Digest){{1}}, "test", (Str){(const char *)&number, sizeof number});
}

static void check_key(FactTable *table, const int64_t *model, size_t key)
{
    Fact fact = {0};
    CHECK(facts_find(table, key_of(key), &fact) == (model[key] != 0));
    CHECK_INT(fact.number, model[key]);
}

TEST(the_table_agrees_with_an_array_across_reopenings)
{
    Str folder = check_folder(arena);
    int64_t *model = arena_array(arena, KEYS, sizeof *model), next = 0;
    for (int round = 0; round < 120; round++) {
        FactTable table;
        facts_open(&table, arena, folder, OWNER, true);
        CHECK_INT(table.header.mark.size, round);
        bool abandoned = check_random(5) == 0;
        for (size_t puts = check_random(round % 20 ? 200 : 5000); puts > 0; puts--) {
            size_t key = check_random(KEYS);
            facts_put(&table, key_of(key), (Fact){.number = ++next});
            if (!abandoned) {
                model[key] = next;
                check_key(&table, model, check_random(KEYS));
            }
        }
        if (abandoned)
            round--;
        else
            facts_commit(&table, (FactMark){.size = round + 1});
        facts_close(&table);
    }
    FactTable table;
    facts_open(&table, arena, folder, OWNER, false);
    for (size_t key = 0; key < KEYS; key++)
        check_key(&table, model, key);
    facts_close(&table);
}

static int64_t mark_on_opening(Arena *arena, Str folder, uint64_t owner)
{
    FactTable table;
    facts_open(&table, arena, folder, owner, false);
    facts_close(&table);
    return table.header.mark.size;
}

TEST(another_owner_or_a_lost_file_means_starting_again)
{
    Str folder = check_folder(arena);
    FactTable table;
    facts_open(&table, arena, folder, OWNER, true);
    for (size_t key = 0; key < 1000; key++)
        facts_put(&table, key_of(key), (Fact){0});
    facts_commit(&table, (FactMark){.size = 9});
    facts_close(&table);
    CHECK_INT(mark_on_opening(arena, folder, OWNER), 9);
    CHECK_INT(mark_on_opening(arena, folder, OWNER + 1), 0);
    CHECK(unlink(path_join(arena, folder, STR("table")).ptr) == 0);
    CHECK_INT(mark_on_opening(arena, folder, OWNER), 0);
}
