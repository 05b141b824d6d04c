/* Any bytes, as a session's ledger and as seals.jsonl. Dropping bodies must keep every line. */
#include <stdlib.h>

#include "audit/bundle/copy.h"
#include "audit/bundle/tar.h"
#include "audit/verify/seal_table.h"
#include "tests/support/fuzz_file.h"
#include "tests/support/parsers_agree.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    int fd = -1;
    for (Str rest = {(const char *)data, size}, line; str_next(&rest, '\n', &line);)
        if (!parsers_agree(line))
            abort();
    Str path = fuzz_file((Str){(const char *)data, size}, &fd);
    Archive archive = {
        .arena = &arena, .kind = ARCHIVE_LEDGER, .path = path, .members = map_new(&arena)};
    StoredSessionList sessions = {0};
    archive_sessions(&archive, &sessions, NULL);
    ChainCheck check =
        sessions.count ? verify_session(&arena, &sessions.items[0]) : (ChainCheck){0};
    verify_summary(&arena, &check);

    map_put(&archive.members, STR("seals.jsonl"))->value = &(TarMember){.end = (int64_t)size};
    const SealTable *seals = seal_table_load(&arena, &archive);
    seal_table_load_one(&arena, &archive, STR("s1"));

    ChainCopy copy = {.from = fd,
                      .to = open("/dev/null", O_WRONLY),
                      .end = (int64_t)size,
                      .drop = &(Range){2, 3},
                      .drop_count = 1};
    if (!chain_copy(&copy) || copy.lines < check.records ||
        seals->tree.size != seals->check.records)
        abort();
    fd_close(&copy.to);
    arena_free(&arena);
    return 0;
}
