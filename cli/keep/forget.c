#include "cli/keep/forget.h"

#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "cli/views/ranges.h"
#include "keep/change.h"
#include "ledger/reader.h"

enum { SEARCHED_AT_ONCE = 4 << 20 };

static void add_if_there(Arena *scratch, const Kept *kept, Digest digest, Map *digests)
{
    if (file_exists(kept_path_of(scratch, kept, "copies", digest).ptr) ||
        file_exists(kept_path_of(scratch, kept, "held", digest).ptr))
        map_put(digests, digest_bytes(&digest));
}

static void add_record(Kept *kept, const Record *record, Map *digests)
{
    Arena scratch = {0};
    Changes changes = changes_read_with_folders(&scratch, kept, record_body(record));
    bool has_names = str_contains(record->body, STR("\"path_sha256\""));
    for (size_t i = 0; i < changes.count; i++) {
        add_if_there(&scratch, kept, changes.items[i].before.digest, digests);
        add_if_there(&scratch, kept, changes.items[i].after.digest, digests);
        if (has_names)
            add_if_there(&scratch, kept, sha256(changes.items[i].path), digests);
    }
    arena_free(&scratch);
}

/* Returns the time of the chain's latest record. */
static int64_t add_planned(Kept *kept, const ErasePlan *plan, Map *digests)
{
    RecordReader reader;
    int64_t latest_ms = 0;
    if (!plan->session.len || !reader_open(&reader, plan->path.ptr, 0, LINES_TO_END, NULL))
        return 0;
    for (Record record; reader_next(&reader, &record);) {
        int64_t time_ms = record_time_ms(&record);
        latest_ms = time_ms > latest_ms ? time_ms : latest_ms;
        if (record_is(&record, KIND_CHANGE) &&
            (ranges_hold(&plan->ranges, record.seq) ||
             ranges_hold(&plan->ranges, json_int(record_head(&record, "of"), 0))))
            add_record(kept, &record, digests);
    }
    reader_close(&reader);
    return latest_ms;
}

Map forget_find_planned(Kept *kept, const ErasePlanList *plans)
{
    Map digests = map_new(kept->arena);
    for (size_t i = 0; i < plans->count; i++)
        add_planned(kept, &plans->items[i], &digests);
    return digests;
}

/* The pieces overlap, so that a value on the edge of one is found. */
static bool holds(const char *path, Str value, char *buffer)
{
    struct stat status;
    int fd = file_open_regular(path, &status, NULL);
    bool found = false;
    for (int64_t at = 0; fd >= 0 && !found && at < status.st_size; at += SEARCHED_AT_ONCE) {
        ssize_t length = pread(fd, buffer, SEARCHED_AT_ONCE + value.len, at);
        found = length > 0 && str_contains((Str){buffer, (size_t)length}, value);
    }
    fd_close(&fd);
    return found;
}

Map forget_find_holding(Kept *kept, Str value)
{
    Arena *arena = kept->arena;
    Map digests = map_new(arena);
    char *buffer = arena_grow(arena, NULL, 0, SEARCHED_AT_ONCE + value.len);
    const char *folders[] = {"copies", "held"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        StrList names;
        folder_list(arena, kept_path(arena, kept, folders[i], STR("")).ptr, &names, NULL);
        for (size_t j = 0; j < names.count; j++) {
            Digest digest;
            if (digest_from_hex(names.items[j], &digest) &&
                holds(kept_path(arena, kept, folders[i], names.items[j]).ptr, value, buffer))
                map_put(&digests, digest_bytes(&digest));
        }
    }
    return digests;
}

void forget_pruned(const Home *home, const ErasePlanList *plans)
{
    for (size_t i = 0; i < plans->count; i++) {
        Arena scratch = {0};
        Kept *kept = kept_open(&scratch, home->path);
        Map digests = map_new(&scratch);
        int64_t ended_ms = add_planned(kept, &plans->items[i], &digests);
        trim_copies(kept, &digests, ended_ms + 1);
        arena_free(&scratch);
    }
}
