/* The files of a patch, and the lines that it adds to and removes from each. */
#include "base/text/patch.h"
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

static bool read_header(PatchReader *reader, Str line)
{
    Str path;
    PatchHeading heading = patch_heading(line, &path);
    if (heading == PATCH_NONE)
        return false;
    if (heading == PATCH_MOVE && reader->files.count)
        reader->files.items[reader->files.count - 1].use = FILE_DELETE;
    finish_file(reader);
    *LIST_PUSH(reader->arena, &reader->files) =
        (ToolFile){.path = path,
                   .use = heading == PATCH_DELETE ? FILE_DELETE : FILE_WRITE,
                   .whole = heading == PATCH_ADD};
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
