/* What files hold, as far as the call or its session wrote them. */
#include "shell/walk/walk.h"

FileState *walk_file(ShellWalk *walk, ShellField path)
{
    MapEntry *entry = map_put(&walk->files, walk_absolute(walk, path).text);
    if (!entry->value)
        entry->value = ARENA_NEW(walk->arena, FileState);
    return entry->value;
}

void walk_write_file(ShellWalk *walk, ShellField path, PipeFlow content, bool append)
{
    FileState *file = walk_file(walk, path);
    if (!append || !file->written) {
        file->content = field_known(STR(""));
        file->text = buf_new(walk->arena);
        file->names = (FieldList){0};
    }
    file->written = true;
    if (field_is_secret(content.text))
        walk_note_secret(walk, walk_absolute(walk, path).text);
    if (!walk_spend(walk, content.text.text.len / 4 + content.names.count))
        return;
    field_append(&file->content, &file->text, content.text);
    for (size_t i = 0; i < content.names.count; i++)
        fields_add(walk->arena, &file->names, content.names.items[i]);
    const Node *reader = file->reader;
    file->reader = NULL;
    bool telling = content.text.text.len > 0 || content.text.taint || content.names.count > 0;
    if (reader && telling && walk_descend(walk)) {
        ShellScope saved = scope_save(walk);
        walk_node(walk, reader, content);
        scope_restore(walk, saved);
        walk->depth--;
    }
}

/* Appending to the file may move what it holds. */
static PipeFlow copy_of_content(ShellWalk *walk, const FileState *file)
{
    PipeFlow stream = {.text = file->content};
    stream.text.text = arena_copy(walk->arena, stream.text.text);
    for (size_t i = 0; i < file->names.count; i++)
        fields_add(walk->arena, &stream.names, file->names.items[i]);
    return stream;
}

PipeFlow walk_read_file(ShellWalk *walk, ShellField path)
{
    path = walk_absolute(walk, path);
    if (str_is(path.text, "/dev/null"))
        return (PipeFlow){0};
    const MapEntry *entry = map_find(&walk->files, path.text);
    const FileState *file = entry ? entry->value : NULL;
    if (file && file->written && walk_spend(walk, file->content.text.len / 4 + file->names.count))
        return copy_of_content(walk, file);
    PipeFlow content =
        stream_unknown(walk_holds_secret(walk, path.text, path.glob) ? TAINT_SECRET : 0);
    if (!path.unknown && walk->scope.machine == 0)
        content.file = path.text;
    return content;
}

ShellField walk_stream_to_run(ShellWalk *walk, PipeFlow stream)
{
    Str script = stream.file.len > 0 ? world_script(walk->world, stream.file) : STR("");
    ShellField text = script.len > 0 ? field_known(script) : stream.text;
    return field_skip(text, text.text.len - str_without_bom(text.text).len);
}
