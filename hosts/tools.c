#include "hosts/tools.h"

#include "base/json/json_write.h"
#include "base/system/path.h"

/* The first string in a field that the host names for this tool. A field that the tool does not
 * have is ignored by it, so only a call of no known host is tried with every host's. */
static Json named_field(const ToolCall *call, bool folder)
{
    for (const Host *host = all_hosts; *host; host++) {
        const HostTools *tools = &(*host)->tools;
        if (call->host && call->host != *host && !host_can(*host, HOST_IS_NEUTRAL))
            continue;
        for (Str rest = str_from(folder ? tools->folders : tools->commands), word;
             str_next(&rest, ' ', &word);)
            if (str_eat(&word, folder ? call->host_tool : call->tool) && str_eat(&word, STR("=")) &&
                json_raw_string(json_get_str(call->input, word)).len)
                return json_get_str(call->input, word);
    }
    return (Json){0};
}

static Str without_nuls(Arena *arena, Str text)
{
    if (!str_has_char(text, '\0'))
        return text;
    Buf out = buf_new(arena);
    for (Str rest = text, piece; str_next(&rest, '\0', &piece);) {
        buf_add(&out, piece);
        buf_add_char(&out, '\n');
    }
    for (Str rest = text, piece; str_next(&rest, '\0', &piece);)
        buf_add(&out, piece);
    return buf_str(&out);
}

static Str before_nul(Str path)
{
    return str_take(path, str_find_char(path, '\0'));
}

bool tool_command(Arena *arena, const ToolCall *call, Str *command, Str *cwd)
{
    Json text =
        str_is(call->tool, "Bash") ? json_get(call->input, "command") : named_field(call, false);
    if (json_kind(text) != JSON_STRING)
        return false;
    *command = without_nuls(arena, json_string(arena, text));
    Str folder = before_nul(json_string(arena, named_field(call, true)));
    if (folder.len && cwd)
        *cwd = path_resolve(arena, *cwd, folder);
    return true;
}

static void add_file(Arena *arena, ToolFiles *files, Json path, ToolFile file)
{
    file.path = before_nul(json_string(arena, path));
    if (file.path.len)
        *LIST_PUSH(arena, files) = file;
}

/* `paths` is one path or a list of them. */
static void add_files(Arena *arena, ToolFiles *files, Json paths, ToolFile file)
{
    add_file(arena, files, paths, file);
    for (JsonCursor at = json_each(paths); json_next(&at);)
        add_file(arena, files, at.value, file);
}

static ToolFile edit_of(Arena *arena, Json edit)
{
    Json text[3];
    json_pick(edit, "old_string new_string new_source", text);
    return (ToolFile){.use = FILE_WRITE,
                      .old_text = json_string(arena, text[0]),
                      .new_text = json_string(arena, json_exists(text[1]) ? text[1] : text[2])};
}

static ToolFiles files_of(Arena *arena, const ToolCall *call, bool with_text)
{
    enum { PATH, SHADOWED, NOTEBOOK, FOLDER, PATHS, INCLUDE, CONTENT, EDITS, PATCH, FIELDS };
    Json field[FIELDS];
    Str tool = call->tool;
    if (!str_in(tool, "Read Write Edit MultiEdit NotebookRead NotebookEdit Delete Grep"))
        return (ToolFiles){0};
    json_pick(call->input,
              "file_path shadowed_file_path notebook_path path paths include content edits patch",
              field);
    ToolFiles files = patch_files(arena, json_string(arena, field[PATCH]));
    ToolFile file = {.use = str_is(tool, "Delete") ? FILE_DELETE : FILE_READ};
    if (str_is(tool, "Write"))
        file = (ToolFile){.use = FILE_WRITE,
                          .whole = true,
                          .new_text = json_string(arena, with_text ? field[CONTENT] : (Json){0})};
    else if (str_ends(tool, STR("Edit")))
        file = edit_of(arena, with_text ? call->input : (Json){0});

    if (files.count && str_eq(files.items[0].path, json_string(arena, field[PATH])))
        field[PATH] = (Json){0};
    for (JsonCursor at = json_each(field[EDITS]); json_next(&at);) {
        Json own = json_get(at.value, "file_path");
        add_file(arena, &files, field[PATH], edit_of(arena, at.value));
        add_file(arena, &files, own, edit_of(arena, at.value));
    }
    if (json_count(field[EDITS]) && str_is(tool, "MultiEdit"))
        field[PATH] = (Json){0};
    int last = str_is(tool, "Read") ? INCLUDE : PATHS;
    for (int i = PATH; i <= last; i++)
        add_files(arena, &files, field[i], file);
    return files;
}

ToolFiles tool_files(Arena *arena, const ToolCall *call)
{
    return files_of(arena, call, true);
}

ToolFiles tool_paths(Arena *arena, const ToolCall *call)
{
    return files_of(arena, call, false);
}

/* Adds the call whose input `input` has begun. */
static void add_part(ToolCalls *parts, const ToolCall *whole, Str tool, Buf *input)
{
    json_close_object(input);
    *LIST_PUSH(input->arena, parts) = (ToolCall){.id = whole->id,
                                                 .tool = tool,
                                                 .host_tool = tool,
                                                 .input = json_written(input),
                                                 .host = whole->host};
}

static Buf begin_input(Arena *arena, const char *key, Str text)
{
    Buf input = buf_new(arena);
    json_open_object(&input, NULL);
    json_put_str(&input, key, text);
    return input;
}

static void add_file_parts(Arena *arena, ToolCalls *parts, const ToolCall *call, ToolFile file)
{
    Buf write = begin_input(arena, "file_path", file.path);
    Buf edit = begin_input(arena, "file_path", file.path);
    json_put_str(&edit, "old_string", file.old_text);
    json_put_str(&edit, "new_string", file.new_text);
    add_part(parts, call, STR("Edit"), &edit);
    if (str_in(call->tool, "MultiEdit NotebookEdit"))
        return;
    json_put_str(&write, "content", file.new_text);
    add_part(parts, call, STR("Write"), &write);
}

ToolCalls tool_parts(Arena *arena, const ToolCall *call)
{
    ToolCalls parts = {0};
    Str command;
    if (!str_is(call->tool, "Bash") && tool_command(arena, call, &command, NULL)) {
        Buf input = begin_input(arena, "command", command);
        add_part(&parts, call, STR("Bash"), &input);
    } else if (str_in(call->tool, "MultiEdit NotebookEdit Delete") ||
               (str_in(call->tool, "Write Edit") && json_exists(json_get(call->input, "patch")))) {
        ToolFiles files = tool_files(arena, call);
        for (size_t i = 0; i < files.count; i++)
            add_file_parts(arena, &parts, call, files.items[i]);
    }
    return parts;
}
