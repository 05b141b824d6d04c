#include "policy/subject.h"

#include "base/system/path.h"
#include "shell/glob.h"
#include "shell/languages/powershell.h"
#include "shell/project.h"

/* What a search of the home folder must not reach by a part of its name. */
#define KEY_FILES ".ssh/id_rsa .ssh/id_ed25519 .aws/credentials"

enum { MOST_ALTERNATIVES = 64 };

static Access access_of(FileUse use)
{
    return use == FILE_READ ? ACCESS_READ : use == FILE_WRITE ? ACCESS_WRITE : ACCESS_DELETE;
}

/* Writing nothing empties a file as `: >` does, unless the disk shows that the file is new. */
static void mark_emptied(World *world, PathEffect *effect)
{
    if (world_entry(world, effect->path) != ENTRY_ABSENT ||
        world_entry(world, path_parent(effect->path)) == ENTRY_ABSENT)
        effect->traits |= TRAIT_EMPTIED;
}

static void add_file(World *world, const ToolCall *call, const ToolFile *file, Effects *effects)
{
    size_t position = effects->paths.count;
    effects_add_file(world, file->path, access_of(file->use), effects);
    if (effects->paths.count > position && file->whole && str_trim(file->new_text).len == 0 &&
        (json_exists(json_get(call->input, "content")) ||
         json_exists(json_get(call->input, "patch"))))
        mark_emptied(world, &effects->paths.items[position]);
}

/* The folder has been resolved already, so this costs no look at the disk. */
static void add_searched(World *world, PathEffect folder, Str glob, Effects *effects)
{
    Arena *arena = world->arena;
    Str home = world_home_for(world, folder.path);
    PathEffect *effect = LIST_PUSH(arena, &effects->paths);
    *effect = (PathEffect){.written = glob,
                           .access = ACCESS_READ,
                           .place = folder.place,
                           .glob = true,
                           .command = -1,
                           .traits = TRAIT_GLOB | TRAIT_FILTERED};
    str_eat(&glob, STR("**/"));
    effect->path = path_resolve(arena, path_join(arena, folder.path, STR("**")), glob);
    for (Str rest = STR(KEY_FILES), key; str_next(&rest, ' ', &key);)
        if (path_within(home, folder.path) && glob_has_wildcard(glob) && !str_is(glob, "*") &&
            glob_matches(glob, path_name(key)))
            effect->alias = path_join(arena, home, key);
}

/* Grep's `glob` holds patterns between spaces or commas, each perhaps with a {a,b}. */
static void add_search_patterns(World *world, Str globs, Effects *effects)
{
    if (globs.len == 0)
        return;
    Place here = project_around(world, world->cwd).len ? PLACE_PROJECT : PLACE_ELSEWHERE;
    PathEffect folder = effects->paths.count ? effects->paths.items[0]
                                             : (PathEffect){.path = world->cwd, .place = here};
    for (Str glob; str_next(&globs, ' ', &glob);) {
        Str head = STR(""), choices = glob, tail = STR("");
        size_t open = str_find_char(glob, '{'), close = str_find_char(glob, '}');
        if (open < close && close != STR_NOT_FOUND) {
            head = str_take(glob, open);
            choices = str_skip(str_take(glob, close), open + 1);
            tail = str_skip(glob, close + 1);
        }
        for (Str choice;
             effects->paths.count < MOST_ALTERNATIVES && str_next(&choices, ',', &choice);)
            if (choice.len && glob.ptr[0] != '!')
                add_searched(world, folder,
                             arena_format(world->arena, "%.*s%.*s%.*s", STR_ARG(head),
                                          STR_ARG(choice), STR_ARG(tail)),
                             effects);
    }
}

static void add_mcp_path(Subject *subject, McpPath named)
{
    World *world = subject->world;
    Effects *effects = &subject->effects;
    size_t position = effects->paths.count;
    effects_add_path(world, named.path, named.access, named.traits, effects);
    if (effects->paths.count == position)
        return;
    PathEffect *effect = &effects->paths.items[position];
    Json content = named.content;
    if (named.access == ACCESS_WRITE && json_kind(content) == JSON_STRING &&
        json_raw_string(content).len == 0)
        mark_emptied(world, effect);
    /* Many servers have one tool to delete a file or a whole folder. */
    if (named.access == ACCESS_DELETE && !effect->recursive &&
        (world_entry(world, effect->path) == ENTRY_FOLDER ||
         world_holds_home(world, effect->path))) {
        effects->paths.count = position;
        effects_add_path(world, named.path, named.access, TRAIT_RECURSIVE, effects);
    }
}

static bool analyse_in(Subject *subject, Str cwd, Str text, Error *error)
{
    World *world = subject->world;
    Str session_cwd = world->cwd;
    world->cwd = path_resolve(world->arena, session_cwd, cwd);
    bool analysed = shell_analyse(world, text, &subject->effects, error);
    world->cwd = session_cwd;
    return analysed;
}

/* The text is a guess at what the server does, so it is no fault that it does not parse. */
static bool analyse_mcp(Subject *subject, Error *error)
{
    const McpArguments *mcp = &subject->mcp;
    for (size_t i = 0; i < mcp->paths.count; i++)
        add_mcp_path(subject, mcp->paths.items[i]);
    if (mcp->shell_text.len == 0)
        return true;
    bool analysed = analyse_in(subject, mcp->cwd, mcp->shell_text, error);
    subject->effects.unparsed = STR("");
    subject->effects.open = true;
    return analysed;
}

/* Where a path on a drive lies is not known, and neither is most of what a variable holds. */
static void forget_windows_paths(Effects *effects)
{
    size_t kept = 0;
    for (size_t i = 0; i < effects->paths.count; i++) {
        const PathEffect *effect = &effects->paths.items[i];
        bool on_drive = effect->path.len > 2 && str_has_char(STR("/:"), effect->path.ptr[2]);
        if (effect->place == PLACE_PROJECT || (effect->place != PLACE_UNKNOWN && !on_drive))
            effects->paths.items[kept++] = *effect;
    }
    effects->paths.count = kept;
    effects->open = true;
}

/* On Windows a shell tool runs PowerShell, unless the host itself calls it bash. */
static bool analyse_command(Subject *subject, Str cwd, Error *error)
{
    const ToolCall *call = subject->call;
    bool on_windows = path_is_windows(subject->world->cwd);
    bool is_powershell = str_is(call->tool, "PowerShell") ||
                         str_is(call->tool, "write_powershell") ||
                         (on_windows && !str_in_nocase(call->host_tool, "bash monitor write_bash"));
    Str text = subject->command;
    if (is_powershell && text.len <= SHELL_MAX_BYTES)
        text = powershell_as_sh(subject->world->arena, text);
    bool analysed = analyse_in(subject, cwd, text, error);
    if (is_powershell || on_windows)
        forget_windows_paths(&subject->effects);
    return analysed;
}

bool subject_analyse(World *world, const ToolCall *call, Subject *subject, Error *error)
{
    world->names_project = host_names_project;
    Arena *arena = world->arena;
    *subject = (Subject){.call = call,
                         .world = world,
                         .files = tool_files(arena, call),
                         .mcp = mcp_arguments(arena, call)};
    for (size_t i = 0; i < subject->files.count; i++)
        add_file(world, call, &subject->files.items[i], &subject->effects);
    if (str_is(call->tool, "Grep"))
        add_search_patterns(world, json_get_string(arena, call->input, "glob"), &subject->effects);
    Str cwd = world->cwd;
    return tool_command(arena, call, &subject->command, &cwd) ? analyse_command(subject, cwd, error)
                                                              : analyse_mcp(subject, error);
}

static void add_part(Arena *arena, ToolCalls *parts, Str tool, const char *key, Str text,
                     Json content)
{
    Buf input = buf_new(arena);
    json_open_object(&input, NULL);
    json_put_str(&input, key, text);
    json_put_raw(&input, "content", content);
    json_close_object(&input);
    *LIST_PUSH(arena, parts) =
        (ToolCall){.tool = tool, .host_tool = tool, .input = json_written(&input)};
}

ToolCalls subject_parts(const Subject *subject)
{
    Arena *arena = subject->world->arena;
    const McpArguments *mcp = &subject->mcp;
    ToolCalls parts = tool_parts(arena, subject->call);
    if (mcp->shell_text.len)
        add_part(arena, &parts, STR("Bash"), "command", mcp->shell_text, (Json){0});
    for (size_t i = 0; i < mcp->paths.count; i++) {
        const McpPath *path = &mcp->paths.items[i];
        if (path->access == ACCESS_WRITE)
            add_part(arena, &parts, json_exists(path->content) ? STR("Write") : STR("Edit"),
                     "file_path", path->path, path->content);
    }
    return parts;
}
