#include "policy/subject.h"

#include "base/system/path.h"

static Access access_of(FileUse use)
{
    return use == FILE_READ ? ACCESS_READ : use == FILE_WRITE ? ACCESS_WRITE : ACCESS_DELETE;
}

/* Writing nothing empties a file as `: >` does, unless the disk shows that the file is new. */
static void add_file(World *world, const ToolCall *call, const ToolFile *file, Effects *effects)
{
    size_t position = effects->paths.count;
    effects_add_file(world, file->path, access_of(file->use), effects);
    if (effects->paths.count == position || !file->whole || str_trim(file->new_text).len > 0 ||
        !(json_exists(json_get(call->input, "content")) ||
          json_exists(json_get(call->input, "patch"))))
        return;
    PathEffect *effect = &effects->paths.items[position];
    if (world_entry(world, effect->path) != ENTRY_ABSENT ||
        world_entry(world, path_parent(effect->path)) == ENTRY_ABSENT)
        effect->traits |= TRAIT_EMPTIED;
}

bool subject_analyse(World *world, const ToolCall *call, Subject *subject, Error *error)
{
    *subject = (Subject){.call = call, .world = world, .files = tool_files(world->arena, call)};
    for (size_t i = 0; i < subject->files.count; i++)
        add_file(world, call, &subject->files.items[i], &subject->effects);
    Str session_cwd = world->cwd, cwd = world->cwd;
    if (!tool_command(world->arena, call, &subject->command, &cwd))
        return true;
    world->cwd = path_resolve(world->arena, session_cwd, cwd);
    bool analysed = shell_analyse(world, subject->command, &subject->effects, error);
    world->cwd = session_cwd;
    return analysed;
}
