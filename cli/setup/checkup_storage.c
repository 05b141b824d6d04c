/* What `doctor` says about the home's place on the disk. */
#include <inttypes.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/owner.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/audit/retention.h"
#include "cli/setup/checkup.h"
#include "cli/terminal/words.h"
#include "ledger/ledger.h"

enum { LOW_SPACE = 256 << 20, LOW_SPACE_DAYS = 30 };

typedef struct {
    int64_t ledgers, caches;
    int64_t daily; /* the ledgers written to lately, over the days since the first of them was */
} HomeBytes;

static HomeBytes measure_home(Arena *arena, const Home *home)
{
    Source source = {0};
    HomeBytes bytes = {.caches = folder_bytes(home_path(home, arena, CACHE_FOLDER).ptr)};
    int64_t recent = 0, days = 1;
    source_open_home(arena, home->path, &source, NULL);
    for (size_t i = 0; i < source.sessions.count; i++) {
        const StoredSession *session = &source.sessions.items[i];
        int64_t day = (clock_now_ms() - session->modified_ms) / DAY_MS + 1;
        bytes.ledgers += session->size;
        bytes.caches += folder_bytes(home_session_path(home, arena, session->id, CACHE_FOLDER).ptr);
        recent += day <= RECENT_DAYS ? session->size : 0;
        days = day > days ? day : days;
    }
    bytes.daily = recent / (days < RECENT_DAYS ? days : RECENT_DAYS);
    return bytes;
}

/* A home that does not exist yet will be made in the nearest folder that does. */
static bool probe_disk(Arena *arena, Str folder, int64_t *free_bytes, Error *error)
{
    struct stat status;
    if (!folder.len)
        return fail(error, "neither HOME nor HOOKTALLY_HOME is set");
    while (folder.len > 1 && lstat(arena_cstr(arena, folder), &status) != 0)
        folder = path_parent(folder);
    Str probe = path_join(arena, folder, STR(".hooktally-probe"));
    struct statvfs disk;
    if (!file_replace(probe.ptr, STR("probe\n"), 0600, SYNC_DATA, error))
        return false;
    unlink(probe.ptr);
    if (statvfs(arena_cstr(arena, folder), &disk) != 0)
        return fail_errno(error, "cannot measure %.*s", STR_ARG(folder));
    *free_bytes = (int64_t)disk.f_bavail * (int64_t)disk.f_frsize;
    return true;
}

static void check_disk(Checkup *checkup, const Home *home)
{
    Arena *arena = checkup->arena;
    int64_t free_bytes;
    Error error;
    if (!probe_disk(arena, home->path, &free_bytes, &error)) {
        checkup_note(checkup, "disk", HEALTH_FAIL,
                     "free some space, as `hooktally prune` does, or set HOOKTALLY_HOME to a "
                     "folder that you can write",
                     "%s", error.message);
        return;
    }
    HomeBytes bytes = measure_home(arena, home);
    bool low = free_bytes < LOW_SPACE || free_bytes < bytes.daily * LOW_SPACE_DAYS;
    Diagnosis *disk = checkup_note(
        checkup, "disk", low ? HEALTH_WARN : HEALTH_OK,
        low ? "free some space, or run `hooktally prune`" : NULL,
        "%s is writable with %s free; ledgers hold %s and grow by about %s a day; caches hold %s",
        setup_shown(arena, home->path), words_size(arena, free_bytes).ptr,
        words_size(arena, bytes.ledgers).ptr, words_size(arena, bytes.daily).ptr,
        words_size(arena, bytes.caches).ptr);
    disk->measure = "bytes_per_day";
    disk->amount = bytes.daily;
}

static void check_owner(Checkup *checkup, const Home *home)
{
    Arena *arena = checkup->arena;
    Str foreign = owner_find_foreign(arena, home->path);
    struct stat status;
    if (!foreign.len || stat(home->path.ptr, &status) != 0 || status.st_uid == 0)
        return;
    Str cure = arena_format(arena, "run `sudo chown -R %" PRId64 " %s`", (int64_t)status.st_uid,
                            text_shell_quote(arena, home->path).ptr);
    checkup_note(checkup, "owner", HEALTH_FAIL, cure.ptr,
                 "%s belongs to another account than the home does, so the hooks cannot use it",
                 setup_shown(arena, foreign));
}

static void check_retention(Checkup *checkup, Home *home, const Policy *policy)
{
    Limits limits = retention_limits(policy);
    Pruning pruning;
    limits.max_age_ms = -1;
    if (limits.max_bytes >= 0 && pruning_plan(checkup->arena, home, limits, &pruning, NULL) &&
        pruning.out_of_reach)
        checkup_note(checkup, "retention", HEALTH_WARN,
                     "raise retention.max_size, or set retention.max_age", "%s",
                     limits_out_of_reach(checkup->arena, limits).ptr);
}

void checkup_storage(Checkup *checkup, Home *home, const Policy *policy)
{
    check_disk(checkup, home);
    check_owner(checkup, home);
    check_retention(checkup, home, policy);
}
