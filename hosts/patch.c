/* The `*** Begin Patch` format of Codex and Copilot. */
#include "base/text/buf.h"
#include "hosts/tools.h"

typedef struct {
    Arena *arena;
    ToolFiles files;
    Buf removed, added; /* of the last file */
} PatchReader;

static void finish_file(PatchReader *reader)
{
    if (reader->files.count) {
        ToolFile *file = &reader->files.items[reader->files.count - 1];
        file->old_text = buf_str(&reader->removed);
        file->new_text = buf_str(&reader->added);
    }
    reader->removed = reader->added = buf_new(reader->arena);
}

static void start_file(PatchReader *reader, Str path, FileUse use, bool whole)
{
    finish_file(reader);
    *LIST_PUSH(reader->arena, &reader->files) =
        (ToolFile){.path = str_trim(path), .use = use, .whole = whole};
}

/* The hosts trim a line before they look for a header, so an indented one counts. */
static bool read_header(PatchReader *reader, Str line)
{
    line = str_trim(line);
    if (str_eat(&line, STR("*** Add File:"))) {
        start_file(reader, line, FILE_WRITE, true);
    } else if (str_eat(&line, STR("*** Update File:"))) {
        start_file(reader, line, FILE_WRITE, false);
    } else if (str_eat(&line, STR("*** Delete File:"))) {
        start_file(reader, line, FILE_DELETE, false);
    } else if (str_eat(&line, STR("*** Move to:"))) {
        if (reader->files.count)
            reader->files.items[reader->files.count - 1].use = FILE_DELETE;
        start_file(reader, line, FILE_WRITE, false);
    } else {
        return false;
    }
    return true;
}

static void add_line(Buf *text, Str line)
{
    buf_add(text, line);
    buf_add_char(text, '\n');
}

ToolFiles patch_files(Arena *arena, Str patch)
{
    PatchReader reader = {.arena = arena, .removed = buf_new(arena), .added = buf_new(arena)};
    for (Str line; str_next(&patch, '\n', &line);) {
        if (read_header(&reader, line))
            continue;
        if (str_eat(&line, STR("+")))
            add_line(&reader.added, line);
        else if (str_eat(&line, STR("-")))
            add_line(&reader.removed, line);
    }
    finish_file(&reader);
    return reader.files;
}
