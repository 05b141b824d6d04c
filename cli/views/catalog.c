#include "cli/views/catalog.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/buf.h"
#include "cli/terminal/progress.h"

/* The file is private to one machine and build: a checksum, this mark, then for each session an
 * Entry and its texts. Change the mark when a summary changes its meaning. */
#define CACHE_MARK "hooktally summaries 5\n"

enum {
    TEXT_COUNT = 13,
    CACHE_LIMIT = 1 << 30,
    /* Work is counted in bytes read; opening a ledger costs about as much as this many. */
    OPENING_WORK = 8 << 10,
    WORK_WORTH_SAVING = 1 << 20
};

typedef struct {
    int64_t size, modified_ms;
    SummaryNumbers numbers;
    uint32_t lengths[TEXT_COUNT];
} Entry;

typedef struct {
    Str *at[TEXT_COUNT];
} Texts;

typedef struct {
    Arena *arena;
    Str path;
    Map cached; /* session id to where its Entry starts */
    size_t reused;
    int64_t work;
} Catalog;

static Texts texts_of(Summary *summary)
{
    return (Texts){{&summary->stored.id, &summary->host, &summary->model, &summary->user,
                    &summary->machine, &summary->project, &summary->worktree, &summary->cwd,
                    &summary->repository, &summary->branches, &summary->title, &summary->agent_ids,
                    &summary->usage}};
}

static bool take_entry(Str *rest, Summary *summary)
{
    Entry entry;
    if (rest->len < sizeof entry)
        return false;
    memcpy(&entry, rest->ptr, sizeof entry);
    *rest = str_skip(*rest, sizeof entry);
    *summary = (Summary){.stored = {.size = entry.size, .modified_ms = entry.modified_ms},
                         .numbers = entry.numbers};
    Texts texts = texts_of(summary);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        if (entry.lengths[i] > rest->len)
            return false;
        *texts.at[i] = (Str){rest->ptr, entry.lengths[i]};
        *rest = (Str){rest->ptr + entry.lengths[i], rest->len - entry.lengths[i]};
    }
    return true;
}

static void add_entry(Buf *out, Summary *summary)
{
    Entry entry = {summary->stored.size, summary->stored.modified_ms, summary->numbers, {0}};
    Texts texts = texts_of(summary);
    for (size_t i = 0; i < TEXT_COUNT; i++)
        entry.lengths[i] = (uint32_t)texts.at[i]->len;
    buf_add(out, (Str){(const char *)&entry, sizeof entry});
    for (size_t i = 0; i < TEXT_COUNT; i++)
        buf_add(out, *texts.at[i]);
}

/* Against a torn or damaged file. Eight bytes at a time, since it is on every verb's path. */
static uint64_t checksum_of(Str bytes)
{
    uint64_t sum = 0, word;
    size_t at = 0;
    for (; at + sizeof word <= bytes.len; at += sizeof word) {
        memcpy(&word, bytes.ptr + at, sizeof word);
        sum = (sum ^ word) * 0x9E3779B97F4A7C15U;
        sum ^= sum >> 32;
    }
    return sum ^ str_hash(str_skip(bytes, at));
}

/* Returns the entries; empty if the file is missing or damaged. */
static Str load(Catalog *catalog)
{
    Str content = {0};
    uint64_t checksum = 0;
    if (!file_read(catalog->arena, catalog->path.ptr, CACHE_LIMIT, &content, NULL) ||
        content.len < sizeof checksum)
        return STR("");
    memcpy(&checksum, content.ptr, sizeof checksum);
    Str entries = str_skip(content, sizeof checksum);
    if (checksum != checksum_of(entries) || !str_eat(&entries, STR(CACHE_MARK)))
        return STR("");
    Summary summary;
    for (Str rest = entries, start = rest; take_entry(&rest, &summary); start = rest)
        map_put(&catalog->cached, summary.stored.id)->number = start.ptr - entries.ptr;
    return entries;
}

static bool was_rewritten(const Summary *summary)
{
    struct stat status;
    if (stat(summary->stored.path.ptr, &status) != 0)
        return true;
    bool untouched = status.st_size == summary->stored.size &&
                     file_modified_ms(&status) == summary->stored.modified_ms;
    return !untouched && !summary_can_resume(summary);
}

static void save(const Catalog *catalog, const SummaryList *summaries)
{
    uint64_t checksum = 0;
    Buf out = buf_new(catalog->arena);
    buf_add(&out, (Str){(const char *)&checksum, sizeof checksum});
    buf_add(&out, STR(CACHE_MARK));
    for (size_t i = 0; i < summaries->count; i++)
        add_entry(&out, &summaries->items[i]);
    checksum = checksum_of(str_skip(buf_str(&out), sizeof checksum));
    memcpy(out.ptr, &checksum, sizeof checksum);
    if (!folder_make(arena_cstr(catalog->arena, path_parent(catalog->path)), 0700, NULL) ||
        !file_replace(catalog->path.ptr, buf_str(&out), 0600, SYNC_NONE, NULL))
        return;
    /* An erasure that ended meanwhile has removed the caches already, and would miss this one. */
    for (size_t i = 0; i < summaries->count; i++)
        if (was_rewritten(&summaries->items[i]))
            unlink(catalog->path.ptr);
}

/* Fills in what the cache knows of `stored`, and returns whether that is all there is. */
static bool recall(Catalog *catalog, Str entries, const StoredSession *stored, Summary *summary)
{
    const MapEntry *found = map_find(&catalog->cached, stored->id);
    Str rest = found ? str_skip(entries, (size_t)found->number) : STR("");
    if (take_entry(&rest, summary)) {
        bool current = summary->stored.size == stored->size &&
                       summary->stored.modified_ms == stored->modified_ms;
        bool grew = summary->stored.size < stored->size;
        summary->stored = *stored;
        if (current || (grew && summary_can_resume(summary))) {
            catalog->reused++;
            return current;
        }
    }
    *summary = (Summary){.stored = *stored};
    return false;
}

static int latest_first(const void *left, const void *right)
{
    const Summary *a = left, *b = right;
    if (a->numbers.ended_ms != b->numbers.ended_ms)
        return a->numbers.ended_ms > b->numbers.ended_ms ? -1 : 1;
    return str_compare(b->stored.id, a->stored.id);
}

SummaryList catalog_read(Arena *arena, const Source *source, Str home, CacheUse use,
                         int64_t since_ms, StrList *problems)
{
    Catalog catalog = {arena, path_join(arena, home, STR("cache/summaries")), map_new(arena), 0, 0};
    Str entries = home.len ? load(&catalog) : STR("");
    size_t total = source->sessions.count;
    SummaryList summaries = {arena_array(arena, total, sizeof(Summary)), 0, total};
    Progress progress = progress_start("Reading sessions", (int64_t)total);
    for (size_t i = 0; i < total; i++) {
        const StoredSession *stored = &source->sessions.items[i];
        Summary *summary = &summaries.items[summaries.count];
        if (!recall(&catalog, entries, stored, summary)) {
            /* A file's time is coarser than a record's. */
            if (home.len && stored->modified_ms + MINUTE_MS < since_ms)
                continue;
            Error error;
            catalog.work += OPENING_WORK + stored->size - summary->numbers.next_offset;
            progress_show(&progress, (int64_t)i);
            if (!summary_read(arena, summary, &error)) {
                str_list_add(arena, problems, arena_copy(arena, str_from(error.message)));
                continue;
            }
        }
        summaries.count++;
    }
    progress_clear(&progress);
    qsort(summaries.items, summaries.count, sizeof(Summary), latest_first);
    bool holds_what_is_gone = catalog.reused < catalog.cached.entries.count;
    if (home.len && use == CACHE_REFRESH &&
        (holds_what_is_gone || catalog.work >= WORK_WORTH_SAVING))
        save(&catalog, &summaries);
    return summaries;
}
