/* The vocabulary of tool verbs. */
#include "hosts/tool_verbs.h"
#include "tests/support/check.h"

/* A word that an earlier row also has would get that row's answers. */
TEST(every_word_of_the_table_is_reached)
{
    StrList seen = {0};
    for (const VerbRow *row = tool_verbs; row->words; row++) {
        for (Str rest = str_from(row->words), word; str_next(&rest, ' ', &word);) {
            Str tool = arena_format(arena, "mcp__delete__%.*sThing", STR_ARG(word));
            check_context(tool);
            CHECK(!str_list_has(&seen, word));
            CHECK_INT(tool_verb(tool), row->verb);
            CHECK_INT(tool_operation(tool), row->operation);
            str_list_add(arena, &seen, word);
        }
    }
}

TEST(only_a_reading_verb_makes_a_reader)
{
    CHECK_INT(tool_operation(STR("mcp__fs__directory_tree")), OPERATION_READ);
    CHECK_INT(tool_operation(STR("mcp__fs__copy_file")), OPERATION_UNKNOWN);
    CHECK_INT(tool_operation(STR("mcp__db__run_query")), OPERATION_UNKNOWN);
    CHECK_INT(tool_operation(STR("mcp__db__check_and_delete")), OPERATION_DELETE);
    CHECK_INT(tool_operation(STR("records.EXPORT")), OPERATION_EXPORT);
}
