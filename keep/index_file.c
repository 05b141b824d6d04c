/* An index on the disk. Numbers are in this machine's own form, since it is only a cache. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "keep/index.h"

#define FORMAT UINT64_C(0x6b65707400000001)
#define AS_BYTES(value) ((Str){(const char *)&(value), sizeof(value)})

enum { LONGEST_JOURNAL = 48 << 10, PATIENCE_MS = 600000 };

/* Then come the table, the names, of which the root's is the first, and the batches. */
typedef struct {
    uint64_t format, count, names_size, folded_size;
} FileHeader;

typedef struct {
    uint64_t checksum, size;
} BatchHeader;

/* Reading stops at the first thing that is not all there. */
typedef struct {
    Str rest;
    bool broken;
} Reader;

static void put_number(Buf *out, uint64_t number)
{
    buf_add(out, AS_BYTES(number));
}

static void put_text(Buf *out, Str text)
{
    put_number(out, text.len);
    buf_add(out, text);
    buf_add_char(out, '\0');
}

static void take(Reader *in, void *out, size_t size)
{
    in->broken |= in->rest.len < size;
    if (in->broken)
        memset(out, 0, size);
    else
        memcpy(out, in->rest.ptr, size);
    in->rest = str_skip(in->rest, size);
}

static uint64_t take_number(Reader *in)
{
    uint64_t number;
    take(in, &number, sizeof number);
    return number;
}

static Str take_text(Reader *in)
{
    uint64_t length = take_number(in);
    in->broken |= length >= in->rest.len || in->rest.ptr[length] != '\0';
    Str text = in->broken ? STR("") : str_take(in->rest, length);
    in->rest = str_skip(in->rest, text.len + 1);
    return text;
}

static void put_name(Buf *out, CallName name)
{
    put_text(out, name.session);
    put_text(out, name.agent);
    put_text(out, name.id);
}

static CallName take_name(Reader *in)
{
    CallName name;
    name.session = take_text(in);
    name.agent = take_text(in);
    name.id = take_text(in);
    return name;
}

static void put_call(Buf *out, const OpenCall *call)
{
    put_name(out, call->name);
    put_number(out, call->flags);
    if (call->flags & CALL_CLOSED)
        return;
    put_text(out, call->tool);
    put_number(out, (uint64_t)call->seq);
    put_number(out, (uint64_t)call->began_ms);
    put_number(out, call->named.count);
    for (size_t i = 0; i < call->named.count; i++)
        put_text(out, call->named.items[i]);
    put_number(out, call->rivals.count);
    for (size_t i = 0; i < call->rivals.count; i++)
        put_name(out, call->rivals.items[i]);
    put_number(out, call->sightings.count);
    for (size_t i = 0; i < call->sightings.count; i++) {
        const Sighting *sighting = &call->sightings.items[i];
        put_text(out, sighting->path);
        buf_add(out, AS_BYTES(sighting->before));
        buf_add(out, AS_BYTES(sighting->after));
        put_number(out, sighting->doubt);
    }
}

static void take_details(Reader *in, Arena *arena, OpenCall *call)
{
    call->tool = take_text(in);
    call->seq = (int64_t)take_number(in);
    call->began_ms = (int64_t)(take_number(in) & INT64_MAX >> 1);
    for (uint64_t left = take_number(in); left && !in->broken; left--)
        str_list_add(arena, &call->named, take_text(in));
    for (uint64_t left = take_number(in); left && !in->broken; left--)
        *LIST_PUSH(arena, &call->rivals) = take_name(in);
    for (uint64_t left = take_number(in); left && !in->broken; left--) {
        Sighting *sighting = LIST_PUSH(arena, &call->sightings);
        sighting->path = take_text(in);
        take(in, &sighting->before, sizeof sighting->before);
        take(in, &sighting->after, sizeof sighting->after);
        sighting->doubt = (Doubt)(take_number(in) % (DOUBT_PERSON + 1));
    }
}

/* It outdates what was read of the same call before, which `latest` finds. */
static void take_call(Reader *in, Index *index, Map *latest)
{
    const char *start = in->rest.ptr;
    OpenCall *call = ARENA_NEW(index->arena, OpenCall);
    call->name = take_name(in);
    MapEntry *earlier = map_put(latest, str_between(start, in->rest.ptr));
    if (earlier->value)
        ((OpenCall *)earlier->value)->flags = CALL_CLOSED;
    earlier->value = call;
    call->flags = (uint32_t)take_number(in);
    if (!(call->flags & CALL_CLOSED))
        take_details(in, index->arena, call);
    *LIST_PUSH(index->arena, &index->calls) = call;
}

static void drop_closed_calls(Index *index)
{
    size_t kept = 0;
    for (size_t i = 0; i < index->calls.count; i++)
        if (!(index->calls.items[i]->flags & CALL_CLOSED))
            index->calls.items[kept++] = index->calls.items[i];
    index->calls.count = kept;
}

static void take_batch(Reader *in, Index *index, Map *calls)
{
    take(in, &index->state, sizeof index->state);
    for (uint64_t left = take_number(in); left && !in->broken; left--) {
        MapEntry *slot = map_put(&index->journal, take_text(in));
        slot->value = slot->value ? slot->value : ARENA_NEW(index->arena, IndexEntry);
        take(in, slot->value, sizeof(IndexEntry));
    }
    for (uint64_t left = take_number(in); left && !in->broken; left--)
        take_call(in, index, calls);
}

static void read_journal(Index *index, int64_t file_size)
{
    size_t length = (size_t)(file_size - index->size);
    char *bytes = arena_grow(index->arena, NULL, 0, length + 1);
    Reader in = {{bytes, fd_read_at(index->fd, bytes, length, index->size) ? length : 0}, false};
    Map calls = map_new(index->arena);
    for (BatchHeader header; take(&in, &header, sizeof header), !in.broken;) {
        Str batch = str_take(in.rest, header.size);
        if (!batch.len || batch.len != header.size || str_hash(batch) != header.checksum)
            break;
        take_batch(&(Reader){batch, false}, index, &calls);
        in.rest = str_skip(in.rest, batch.len);
        index->size += (int64_t)(sizeof header + batch.len);
    }
    drop_closed_calls(index);
    index->stored_state = index->state;
}

static bool read_file(Index *index, int flags)
{
    struct stat status;
    FileHeader header;
    index->fd = file_open_own(index->path.ptr, flags);
    if (index->fd < 0 || fstat(index->fd, &status) != 0 ||
        !fd_read_at(index->fd, &header, sizeof header, 0) || header.format != FORMAT ||
        header.count > UINT32_MAX || header.names_size > UINT32_MAX || header.names_size == 0)
        return false;
    uint64_t names_at = sizeof header + header.count * sizeof(IndexEntry);
    uint64_t size = names_at + header.names_size;
    const char *bytes = size > (uint64_t)status.st_size
                            ? MAP_FAILED
                            : mmap(NULL, size, PROT_READ, MAP_PRIVATE, index->fd, 0);
    if (bytes == MAP_FAILED)
        return false;
    index->mapped = (Str){bytes, size};
    if (bytes[size - 1] != '\0')
        return false;
    index->table = (const IndexEntry *)(const void *)(bytes + sizeof header);
    index->table_count = header.count;
    index->names = str_skip(index->mapped, names_at);
    index->root = arena_copy(index->arena, str_from(index->names.ptr));
    index->folded_size = (int64_t)(header.folded_size & INT64_MAX >> 1);
    index->size = (int64_t)size;
    read_journal(index, status.st_size);
    return true;
}

Str index_name(Arena *arena, Str root)
{
    Buf name = buf_new(arena);
    buf_add_hex(&name, sha256(root).bytes, 8);
    return buf_str(&name);
}

static Str file_of(Kept *kept, Str name, const char *suffix)
{
    return kept_path(kept->arena, kept, "cache",
                     arena_format(kept->arena, "%.*s%s", STR_ARG(name), suffix));
}

static Index index_new(Arena *arena, Str path)
{
    return (Index){.arena = arena, .path = path, .lock = -1, .fd = -1, .journal = map_new(arena)};
}

bool index_open(Index *index, Kept *kept, Str name, Str root, Error *error)
{
    *index = index_new(kept->arena, file_of(kept, name, INDEX_SUFFIX));
    const char *lock = file_of(kept, name, ".lock").ptr;
    /* Some time is left over for keeping named paths by another way. */
    int64_t wait_ms =
        kept->deadline_ms ? (kept->deadline_ms - clock_steady_ms()) / 4 * 3 : PATIENCE_MS;
    index->lock = file_lock(lock, wait_ms, error);
    if (index->lock < 0 && error->code == ENOENT &&
        folder_make(kept_path(kept->arena, kept, "cache", STR("")).ptr, 0700, error))
        index->lock = file_lock(lock, wait_ms, error);
    if (index->lock < 0)
        return false;
    if (read_file(index, O_RDWR))
        return true;
    fd_close(&index->fd);
    index->root = root;
    return root.len || fail(error, "%s is gone", index->path.ptr);
}

bool index_open_to_read(Index *index, Arena *arena, Str path)
{
    *index = index_new(arena, path);
    return read_file(index, O_RDONLY);
}

/* The entries that are not stored yet and the calls that changed; or, after a table, every call. */
static Str make_batch(Index *index, bool after_table)
{
    Buf entries = buf_new(index->arena), calls = buf_new(index->arena);
    uint64_t entry_count = 0, call_count = 0;
    for (size_t i = 0; !after_table && i < index->journal.entries.count; i++) {
        const MapEntry *each = &index->journal.entries.items[i];
        if (!each->number)
            continue;
        put_text(&entries, each->key);
        buf_add(&entries, (Str){each->value, sizeof(IndexEntry)});
        entry_count++;
    }
    for (size_t i = 0; i < index->calls.count; i++) {
        const OpenCall *call = index->calls.items[i];
        if (after_table ? call->flags & CALL_CLOSED : !call->changed)
            continue;
        put_call(&calls, call);
        call_count++;
    }
    if (!after_table && !entry_count && !call_count &&
        memcmp(&index->state, &index->stored_state, sizeof index->state) == 0)
        return STR("");
    Buf out = buf_new(index->arena);
    BatchHeader header = {0};
    buf_add(&out, AS_BYTES(header));
    buf_add(&out, AS_BYTES(index->state));
    put_number(&out, entry_count);
    buf_add(&out, buf_str(&entries));
    put_number(&out, call_count);
    buf_add(&out, buf_str(&calls));
    Str body = str_skip(buf_str(&out), sizeof header);
    header = (BatchHeader){str_hash(body), body.len};
    memcpy(out.ptr, &header, sizeof header);
    return buf_str(&out);
}

/* The table has no checksum, so it must be on the disk before it has its name. */
static bool write_table(Index *index, Error *error)
{
    IndexItems items = index_list(index, STR(""));
    IndexEntry *table = arena_array(index->arena, items.count + 1, sizeof *table);
    Buf names = buf_new(index->arena);
    buf_add(&names, (Str){index->root.ptr, index->root.len + 1});
    for (size_t i = 0; i < items.count; i++) {
        table[i] = *items.items[i].entry;
        table[i].name = (uint32_t)names.len;
        buf_add(&names, (Str){items.items[i].path.ptr, items.items[i].path.len + 1});
    }
    Str entries = {(const char *)table, items.count * sizeof *table};
    Str batch = make_batch(index, true);
    FileHeader header = {FORMAT, items.count, names.len,
                         sizeof header + entries.len + names.len + batch.len};
    const char *temporary = arena_format(index->arena, "%s.new", index->path.ptr).ptr;
    int fd = file_open_own(temporary, O_WRONLY | O_CREAT | O_TRUNC);
    bool written = fd >= 0 && fd_write(fd, AS_BYTES(header)) && fd_write(fd, entries) &&
                   fd_write(fd, buf_str(&names)) && fd_write(fd, batch) &&
                   (items.count == 0 || fd_sync(fd, SYNC_DATA)) &&
                   rename(temporary, index->path.ptr) == 0;
    fd_close(&fd);
    if (written)
        return true;
    error_set_errno(error, "cannot write %s", index->path.ptr);
    unlink(temporary);
    return false;
}

bool index_save(Index *index, bool fold, Error *error)
{
    if (index->lock < 0)
        return fail(error, "%s is not locked", index->path.ptr);
    Str batch = make_batch(index, false);
    if (!batch.len && !fold)
        return true;
    /* Folding costs as much as the table is long, so a long one waits longer for it. */
    int64_t longest = LONGEST_JOURNAL + index->folded_size / 64;
    fold = fold || index->fd < 0 || index->size + (int64_t)batch.len - index->folded_size > longest;
    if (fold && write_table(index, error))
        return true;
    return index->fd >= 0 && (fd_write_at(index->fd, batch, index->size) ||
                              fail_errno(error, "cannot write %s", index->path.ptr));
}

void index_unlock(Index *index)
{
    fd_close(&index->fd);
    fd_close(&index->lock);
}

void index_close(Index *index)
{
    index_unlock(index);
    if (index->mapped.len)
        munmap((void *)index->mapped.ptr, index->mapped.len);
    index->mapped = (Str){0};
    index->table_count = 0;
}
