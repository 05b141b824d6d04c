#include "cli/export/cursor.h"

#include <errno.h>
#include <fcntl.h>

#include "base/json/json_write.h"
#include "base/system/file.h"

enum { CURSOR_VERSION = 1, CURSOR_LIMIT = 1 << 30 };

static Str key_of(Arena *arena, const CursorPosition *position)
{
    return arena_format(arena, "%.*s %.*s %.*s", STR_ARG(position->stream),
                        STR_ARG(position->first), STR_ARG(position->session));
}

static void remember(ExportCursor *cursor, const CursorPosition *position)
{
    Arena *arena = cursor->arena;
    CursorPosition *kept = ARENA_NEW(arena, CursorPosition);
    *kept =
        (CursorPosition){arena_copy(arena, position->stream), arena_copy(arena, position->session),
                         arena_copy(arena, position->first),  position->seq,
                         arena_copy(arena, position->hash),   position->bytes};
    map_put(&cursor->positions, key_of(arena, kept))->value = kept;
}

static void put_line(Buf *out, const CursorPosition *position)
{
    Buf line = buf_new(out->arena);
    json_open_object(&line, NULL);
    json_put_int(&line, "cursor", CURSOR_VERSION);
    json_put_str(&line, "stream", position->stream);
    json_put_str(&line, "session", position->session);
    json_put_str(&line, "first", position->first);
    json_put_int(&line, "seq", position->seq);
    json_put_str(&line, "hash", position->hash);
    json_put_int(&line, "bytes", position->bytes);
    json_close_object(&line);
    buf_format(out, "%s\n", buf_str(&line).ptr);
}

static bool read_line(ExportCursor *cursor, Str line)
{
    Arena *arena = cursor->arena;
    Json json;
    if (!json_parse(line, &json, NULL) || json_int(json_get(json, "cursor"), 0) != CURSOR_VERSION)
        return false;
    CursorPosition position = {
        json_get_string(arena, json, "stream"), json_get_string(arena, json, "session"),
        json_get_string(arena, json, "first"),  json_int(json_get(json, "seq"), -1),
        json_get_string(arena, json, "hash"),   json_int(json_get(json, "bytes"), 0)};
    remember(cursor, &position);
    return position.seq >= 0;
}

static bool compact(ExportCursor *cursor, Error *error)
{
    Buf all = buf_new(cursor->arena);
    for (size_t i = 0; i < cursor->positions.entries.count; i++)
        put_line(&all, cursor->positions.entries.items[i].value);
    return file_replace(cursor->path.ptr, buf_str(&all), 0600, SYNC_DATA, error);
}

/* Only the start of one of our own lines is a torn write: any other file is left as it is. */
static bool is_torn(Str line)
{
    const Str start = STR("{\"cursor\":1,");
    return str_starts(line, start) || str_starts(start, line);
}

static bool read_file(ExportCursor *cursor, Error *error)
{
    Str text;
    if (!file_read(cursor->arena, cursor->path.ptr, CURSOR_LIMIT, &text, error))
        return error->code == ENOENT && compact(cursor, error);
    bool ends_whole = !text.len || str_ends(text, STR("\n"));
    size_t number = 1;
    for (Str rest = str_without_bom(text), line; str_next(&rest, '\n', &line); number++)
        if (str_trim(line).len && !read_line(cursor, line) &&
            (rest.len || ends_whole || !is_torn(line)))
            return fail(error, "%s: line %zu is not part of an export cursor", cursor->path.ptr,
                        number);
    return ends_whole || compact(cursor, error);
}

bool cursor_open(ExportCursor *cursor, Arena *arena, Str path, Error *error)
{
    *cursor = (ExportCursor){arena, path, .lock = -1, .fd = -1, .positions = map_new(arena)};
    if (!path.len)
        return true;
    cursor->lock = file_lock(arena_format(arena, "%s.lock", path.ptr).ptr, 0, error);
    if (cursor->lock < 0 && error->code == EWOULDBLOCK)
        return fail(error, "another export is using %s", path.ptr);
    if (cursor->lock < 0 || !read_file(cursor, error))
        return false;
    cursor->fd = open(path.ptr, O_WRONLY | O_APPEND | O_CLOEXEC);
    return cursor->fd >= 0 || fail_errno(error, "cannot open %s", path.ptr);
}

CursorPosition cursor_find(const ExportCursor *cursor, Arena *arena, CursorPosition start)
{
    const MapEntry *entry = map_find(&cursor->positions, key_of(arena, &start));
    return entry ? *(const CursorPosition *)entry->value : start;
}

bool cursor_advance(ExportCursor *cursor, const CursorPosition *positions, size_t count,
                    Error *error)
{
    if (cursor->fd < 0 || !count)
        return true;
    Arena scratch = {0};
    Buf lines = buf_new(&scratch);
    for (size_t i = 0; i < count; i++) {
        put_line(&lines, &positions[i]);
        remember(cursor, &positions[i]);
    }
    cursor->grew = true;
    bool saved = (fd_write(cursor->fd, buf_str(&lines)) && fd_sync(cursor->fd, SYNC_DATA)) ||
                 fail_errno(error, "cannot write %s", cursor->path.ptr);
    arena_free(&scratch);
    return saved;
}

void cursor_close(ExportCursor *cursor)
{
    /* The appended lines say the same, so a failure here loses nothing. */
    if (cursor->grew)
        compact(cursor, NULL);
    fd_close(&cursor->fd);
    fd_close(&cursor->lock);
}
