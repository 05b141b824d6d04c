/* Any bytes, as a worktree's index, as the body of a `change` record, and as two texts to compare.
 */
#include <stdlib.h>

#include "base/text/diff.h"
#include "keep/index.h"
#include "tests/support/fuzz_file.h"

/* An index is opened without following links, which rules out fuzz_file(). */
static void read_as_index(Arena *arena, Str bytes)
{
    char path[] = "/tmp/hooktally-fuzz-XXXXXX";
    int fd = mkstemp(path);
    Index index;
    if (fd < 0 || !fd_write(fd, bytes))
        abort();
    if (index_open_to_read(&index, arena, str_from(path))) {
        IndexItems items = index_list(&index, STR(""));
        for (size_t i = 0; i < items.count; i++)
            index_find(&index, items.items[i].path);
    }
    index_close(&index);
    close(fd);
    unlink(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Str bytes = {(const char *)data, size};
    Json body;
    read_as_index(&arena, bytes);
    if (json_parse(bytes, &body, NULL))
        changes_read_with_folders(&arena, NULL, body);
    Str before = str_take(bytes, size / 2), after = str_skip(bytes, size / 2);
    DiffCounts counts = diff_count(&arena, before, after);
    if ((counts.added + counts.removed == 0) != (diff_hunks(&arena, before, after).len == 0))
        abort();
    arena_free(&arena);
    return 0;
}
