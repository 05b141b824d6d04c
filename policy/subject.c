#include "policy/subject.h"

#include "base/path.h"

static Access access_of(FileUse use)
{
    return use == FILE_READ ? ACCESS_READ : use == FILE_WRITE ? ACCESS_WRITE : ACCESS_DELETE;
}

bool subject_analyse(World *world, const ToolCall *call, Subject *subject, Error *error)
{
    *subject = (Subject){.call = call, .world = world, .files = tool_files(world->arena, call)};
    for (size_t i = 0; i < subject->files.count; i++) {
        const ToolFile *file = &subject->files.items[i];
        effects_add_file(world, file->path, access_of(file->use), &subject->effects);
    }
    Str session_cwd = world->cwd, cwd = world->cwd;
    if (!tool_command(world->arena, call, &subject->command, &cwd))
        return true;
    world->cwd = path_resolve(world->arena, session_cwd, cwd);
    bool analysed = shell_analyse(world, subject->command, &subject->effects, error);
    world->cwd = session_cwd;
    return analysed;
}
