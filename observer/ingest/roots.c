#include "observer/ingest/roots.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/buf.h"
#include "ledger/ledger.h"
#include "ledger/reader.h"

#define ROOTS_FILE "cache/roots"

enum { ROOTS_LIMIT = 1 << 30 };

/* The line feed comes first, so that a torn line spoils no other. */
static Str line_of(Arena *arena, Str entry, Str session)
{
    return arena_format(arena, "\n%.*s\t%.*s", STR_ARG(entry), STR_ARG(session));
}

static void add_roots_of(Buf *index, Str ledger)
{
    RecordReader reader;
    if (!reader_open(&reader, ledger.ptr, 0, LINES_TO_END, NULL))
        return;
    for (Record record; reader_next(&reader, &record);)
        if (str_contains(record.head, STR("\"root\":true")))
            buf_add(index, line_of(index->arena, json_raw_string(record_head(&record, "entry")),
                                   record.session));
    reader_close(&reader);
}

static bool rebuild(Arena *arena, const Home *home, int64_t budget, Str *index)
{
    Str folder = home_path(home, arena, "sessions");
    StrList ledgers = {0};
    folder_list(arena, folder.ptr, &ledgers, NULL);
    int64_t bytes = 0;
    for (size_t i = 0; i < ledgers.count; i++) {
        Str *path = &ledgers.items[i];
        *path = path_join(arena, path_join(arena, folder, *path), STR(LEDGER_FILE));
        struct stat status;
        if (budget && stat(path->ptr, &status) == 0 && (bytes += status.st_size) > budget)
            return false;
    }
    Buf lines = buf_new(arena);
    for (size_t i = 0; i < ledgers.count; i++)
        add_roots_of(&lines, ledgers.items[i]);
    *index = buf_str(&lines);
    if (folder_make(home_path(home, arena, "cache").ptr, 0700, NULL))
        file_create(home_path(home, arena, ROOTS_FILE).ptr, *index, 0600, SYNC_NONE, NULL);
    return true;
}

bool roots_load(Arena *arena, const Home *home, int64_t budget, Str *index)
{
    return file_read(arena, home_path(home, arena, ROOTS_FILE).ptr, ROOTS_LIMIT, index, NULL) ||
           rebuild(arena, home, budget, index);
}

void roots_find(Arena *arena, Str index, Str entry, StrList *sessions)
{
    Str start = line_of(arena, entry, STR(""));
    for (size_t at; (at = str_find(index, start)) != STR_NOT_FOUND;) {
        index = str_skip(index, at + start.len);
        Str session = str_take(index, str_find_char(index, '\n'));
        if (!str_list_has(sessions, session))
            str_list_add(arena, sessions, session);
    }
}

void roots_add(Arena *arena, const Home *home, Str entry, Str session)
{
    Str path = home_path(home, arena, ROOTS_FILE);
    int fd = open(path.ptr, O_WRONLY | O_APPEND | O_CLOEXEC);
    /* An index that lacks a root would stay wrong; a missing one is rebuilt. */
    if (fd >= 0 && !fd_write(fd, line_of(arena, entry, session)))
        unlink(path.ptr);
    fd_close(&fd);
}
