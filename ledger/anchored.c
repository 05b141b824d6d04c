#include "ledger/anchored.h"

#include <fcntl.h>
#include <inttypes.h>

#include "base/json/json_write.h"
#include "base/map.h"
#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "ledger/chain.h"
#include "ledger/reader.h"

#define SIZES_SUFFIX ".sizes"

enum { STATE_LIMIT = 64 << 10, SIZES_LIMIT = 256 << 20, DEFAULT_INTERVAL_MINUTES = 15 };

bool anchor_is_path(Str where)
{
    return !str_has_char(str_take(where, str_find_char(where, '/')), ':');
}

Str anchor_place(Arena *arena, Str where)
{
    if (where.len == 0 || !anchor_is_path(where))
        return arena_copy(arena, where);
    str_eat(&where, STR("~/"));
    return path_resolve(arena, place_user_home(arena), where);
}

StrList anchor_places(Arena *arena, Json audit)
{
    StrList places = {0};
    for (JsonCursor at = json_each(json_get(audit, "anchor")); json_next(&at);) {
        Str where = anchor_place(arena, json_string(arena, at.value));
        if (!str_list_has(&places, where))
            str_list_add(arena, &places, where);
    }
    return places;
}

int64_t anchor_interval_ms(Json audit)
{
    return json_int(json_get(audit, "interval"), DEFAULT_INTERVAL_MINUTES * MINUTE_MS);
}

static Str state_path(Arena *arena, const Home *home, Str where, const char *suffix)
{
    Str name = arena_format(arena, ANCHORS_FOLDER "/%.32s%s", sha256_hex(where).text, suffix);
    return home_path(home, arena, name.ptr);
}

static AnchorState read_state(Arena *arena, Str path)
{
    Str text;
    Json state = {0};
    if (file_read(arena, path.ptr, STATE_LIMIT, &text, NULL))
        json_parse(text, &state, NULL);
    int64_t size = json_int(json_get(state, "size"), 0);
    return (AnchorState){size, json_int(json_get(state, "written_ms"), 0),
                         json_get_string(arena, state, "failure"),
                         json_int(json_get(state, "unlisted"), size)};
}

AnchorState anchor_state_read(Arena *arena, const Home *home, Str where)
{
    return read_state(arena, state_path(arena, home, where, ""));
}

void anchor_state_write(Arena *arena, const Home *home, Str where, AnchorState state)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_int(&out, "size", state.size);
    json_put_int(&out, "written_ms", state.written_ms);
    json_put_some(&out, "failure", state.failure);
    json_put_int(&out, "unlisted", state.unlisted);
    json_close_object(&out);
    if (folder_make(home_path(home, arena, ANCHORS_FOLDER).ptr, 0700, NULL))
        file_replace(state_path(arena, home, where, "").ptr, buf_str(&out), 0600, SYNC_NONE, NULL);
}

void anchor_list_size(Arena *arena, const Home *home, Str where, int64_t size, bool stored)
{
    folder_make(home_path(home, arena, ANCHORS_FOLDER).ptr, 0700, NULL);
    int fd = open(state_path(arena, home, where, SIZES_SUFFIX).ptr,
                  O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (fd >= 0 && fd_write(fd, arena_format(arena, "%" PRId64 "%s\n", size, stored ? "" : "?")))
        fd_sync(fd, stored ? SYNC_NONE : SYNC_DATA);
    fd_close(&fd);
}

typedef enum { NOT_SENT, PERHAPS_STORED, STORED } Sending;

/* What became of each size at the store whose state is at `path`. */
static unsigned char *read_sendings(Arena *arena, Str path, int64_t count)
{
    unsigned char *sendings = arena_alloc(arena, (size_t)count + 1);
    int64_t unlisted = read_state(arena, path).unlisted, size = 0;
    for (int64_t i = 1; i <= unlisted && i <= count; i++)
        sendings[i] = i == unlisted ? STORED : PERHAPS_STORED;
    Str text = {0};
    file_read(arena, arena_format(arena, "%s" SIZES_SUFFIX, path.ptr).ptr, SIZES_LIMIT, &text,
              NULL);
    for (Str line; str_next(&text, '\n', &line);) {
        bool tried = str_ends(line, STR("?"));
        if (str_to_int(str_take(line, line.len - tried), &size) && size > 0 && size <= count &&
            sendings[size] != STORED)
            sendings[size] = tried ? PERHAPS_STORED : STORED;
    }
    return sendings;
}

void anchor_sizes_near(const Home *home, const bool *lines, int64_t count, bool *wanted)
{
    Arena arena = {0};
    Str folder = home_path(home, &arena, ANCHORS_FOLDER);
    StrList names;
    folder_list(&arena, folder.ptr, &names, NULL);
    Map stores = map_new(&arena);
    for (size_t i = 0; i < names.count; i++)
        map_put(&stores, str_take(names.items[i], str_find_char(names.items[i], '.')));
    for (size_t i = 0; i < stores.entries.count; i++) {
        const unsigned char *sendings =
            read_sendings(&arena, path_join(&arena, folder, stores.entries.items[i].key), count);
        bool uncovered = false;
        for (int64_t size = 1, last_stored = 0; size <= count; size++) {
            uncovered |= lines[size];
            wanted[last_stored] |= lines[size];
            wanted[size] |= uncovered && sendings[size] != NOT_SENT;
            uncovered &= sendings[size] != STORED;
            last_stored = sendings[size] == STORED ? size : last_stored;
        }
    }
    arena_free(&arena);
}

int64_t seals_count(Arena *arena, const Home *home)
{
    Chain chain;
    if (!chain_open_to_read(&chain, arena, home_path(home, arena, SEALS_FILE), NULL))
        return 0;
    chain_close(&chain);
    return chain.committed.seq;
}

/* By halving, since a hook asks and the file may be years long. A line that is entered midway is
 * no record, so the reader passes over it. */
static int64_t first_seal_after_ms(Str path, int64_t covered)
{
    struct stat status;
    int64_t low = 0, high = stat(path.ptr, &status) == 0 ? status.st_size : 0, time_ms = 0;
    for (RecordReader reader; low < high;) {
        int64_t middle = low + (high - low) / 2;
        Record record;
        if (!reader_open(&reader, path.ptr, middle, LINES_TO_END, NULL))
            break;
        bool found = reader_next(&reader, &record);
        if (found && record.seq <= covered) {
            low = record.next;
        } else {
            time_ms = found ? record_time_ms(&record) : time_ms;
            high = middle;
        }
        reader_close(&reader);
    }
    return time_ms;
}

int64_t anchor_late_since_ms(Arena *arena, const Home *home, Json audit, AnchorState state)
{
    if (seals_count(arena, home) <= state.size)
        return 0;
    int64_t since_ms = first_seal_after_ms(home_path(home, arena, SEALS_FILE), state.size);
    return since_ms && clock_now_ms() - since_ms > 2 * anchor_interval_ms(audit) ? since_ms : 0;
}

int64_t outbox_stuck(Arena *arena, const Home *home, Str *failure)
{
    Str outbox = home_path(home, arena, OUTBOX_FOLDER);
    StrList waiting;
    *failure = STR("");
    if (folder_list(arena, outbox.ptr, &waiting, NULL) && waiting.count)
        file_read(arena, path_join(arena, outbox, waiting.items[0]).ptr, STATE_LIMIT, failure,
                  NULL);
    return failure->len ? (int64_t)waiting.count : 0;
}

bool anchoring_is_overdue(Arena *arena, const Home *home, Json audit)
{
    StrList places = anchor_places(arena, audit);
    for (size_t i = 0; i < places.count; i++) {
        AnchorState state = anchor_state_read(arena, home, places.items[i]);
        if (state.failure.len || anchor_late_since_ms(arena, home, audit, state))
            return true;
    }
    return json_exists(json_get(audit, "bundles")) && outbox_stuck(arena, home, &(Str){0});
}
