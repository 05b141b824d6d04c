#include "shell/world.h"

#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "shell/project.h"

static World world_new(Arena *arena, Str cwd)
{
    return (World){.arena = arena,
                   .cwd = path_resolve(arena, STR("/"), cwd),
                   .answers = map_new(arena),
                   .real_folders = map_new(arena)};
}

static Str folded(Arena *arena, Str folder)
{
    return path_is_absolute(folder) ? path_resolve(arena, STR("/"), folder) : STR("");
}

World world_in_session(Arena *arena, Str cwd, const SessionFolders *folders)
{
    World world = world_new(arena, cwd);
    world.live = true;
    world.user_home = place_user_home(arena);
    world.temp = folded(arena, environment("TMPDIR"));
    world.state = place_state(arena);
    world.folders = *folders;
    project_locate(&world);
    return world;
}

World world_live(Arena *arena, Str cwd, Str project_hint)
{
    if (!path_is_absolute(cwd))
        cwd = path_resolve(arena, path_current(arena), cwd);
    SessionFolders folders =
        project_folders(arena, folded(arena, path_is_absolute(project_hint) ? project_hint : cwd));
    return world_in_session(arena, cwd, &folders);
}

static Str home_around(Str folder)
{
    Str rest = folder, name;
    if ((str_eat(&rest, STR("/home/")) || str_eat(&rest, STR("/Users/"))) &&
        str_next(&rest, '/', &name))
        return str_between(folder.ptr, name.ptr + name.len);
    return STR("");
}

static void infer_folders(World *world, Str project_hint)
{
    Str start = path_is_absolute(project_hint) ? folded(world->arena, project_hint) : world->cwd;
    world->folders.start = world->repo.worktree = world->repo.project = start;
    Str home = home_around(world->repo.project);
    home = home.len ? home : home_around(world->cwd);
    world->user_home = home.len ? arena_copy(world->arena, home) : STR("/root");
    world->state = path_join(world->arena, world->user_home, STR(".local/state/hooktally"));
}

static Str stored_or(Arena *arena, Json value, Str usual)
{
    return json_kind(value) == JSON_STRING ? arena_copy(arena, json_string(arena, value)) : usual;
}

World world_stored(Arena *arena, Str cwd, Str project_hint, Json stored)
{
    World world = world_new(arena, cwd);
    infer_folders(&world, project_hint);
    if (json_kind(stored) != JSON_OBJECT)
        return world;
    world.user_home = stored_or(arena, json_get(stored, "home"), world.user_home);
    world.temp = stored_or(arena, json_get(stored, "temp"), STR(""));
    world.state = stored_or(arena, json_get(stored, "state"), world.state);
    world.repo.worktree = stored_or(arena, json_get(stored, "worktree"), world.repo.worktree);
    world.repo.project = stored_or(arena, json_get(stored, "project"), world.repo.worktree);
    world.folders.start = stored_or(arena, json_get(stored, "start"), world.cwd);
    world.folders.real_start = stored_or(arena, json_get(stored, "real_start"), STR(""));
    world.folders.real_home = stored_or(arena, json_get(stored, "real_home"), STR(""));
    for (JsonCursor at = json_each(json_get(stored, "roots")); json_next(&at);)
        str_list_add(arena, &world.roots, stored_or(arena, at.value, STR("")));
    for (JsonCursor at = json_each(json_get(stored, "answers")); json_next(&at);) {
        Str *answer = ARENA_NEW(arena, Str);
        *answer = stored_or(arena, at.value, STR(""));
        map_put(&world.answers, json_string(arena, at.key))->value = answer;
    }
    return world;
}

void world_write(const World *world, Buf *out)
{
    json_open_object(out, "world");
    json_put_int(out, "v", 2); /* the first form lacked the variables that moved our files */
    json_put_str(out, "home", world->user_home);
    json_put_some(out, "temp", world->temp);
    json_put_str(out, "state", world->state);
    json_put_str(out, "worktree", world->repo.worktree);
    if (!str_eq(world->repo.project, world->repo.worktree))
        json_put_str(out, "project", world->repo.project);
    if (!str_eq(world->folders.start, world->cwd))
        json_put_str(out, "start", world->folders.start);
    json_put_some(out, "real_start", world->folders.real_start);
    json_put_some(out, "real_home", world->folders.real_home);
    if (world->roots.count > 0)
        json_put_list(out, "roots", &world->roots);
    if (world->answers.entries.count > 0) {
        json_open_object(out, "answers");
        for (size_t i = 0; i < world->answers.entries.count; i++) {
            json_put_key(out, world->answers.entries.items[i].key);
            json_put_str(out, NULL, *(Str *)world->answers.entries.items[i].value);
        }
        json_close_object(out);
    }
    json_close_object(out);
}

Str world_home_for(const World *world, Str path)
{
    Str real = world->folders.real_home;
    return real.len && path_within(path, real) ? real : world->user_home;
}

bool world_holds_home(const World *world, Str folder)
{
    Str real = world->folders.real_home;
    return path_within(world->user_home, folder) || (real.len && path_within(real, folder));
}

static Str answer_key(const World *world, Str question, Str path)
{
    Buf key = buf_new(world->arena);
    buf_add(&key, question);
    buf_add_char(&key, ' ');
    buf_add(&key, path);
    return buf_str(&key);
}

Str world_answer(const World *world, Str question, Str path)
{
    const MapEntry *known = world->answers.entries.count
                                ? map_find(&world->answers, answer_key(world, question, path))
                                : NULL;
    return known ? *(Str *)known->value : STR("");
}

Str world_ask(World *world, Str question, Str path, Str (*look)(World *, Str))
{
    Str answer = world_answer(world, question, path);
    if (answer.len > 0 || !world->live)
        return answer;
    Str key = answer_key(world, question, path);
    answer = look(world, str_skip(key, question.len + 1));
    if (answer.len > 0) {
        Str *kept = ARENA_NEW(world->arena, Str);
        *kept = answer;
        map_put(&world->answers, key)->value = kept;
    }
    return answer;
}

static Str look_at_entry(World *world, Str path)
{
    (void)world;
    struct stat status;
    if (stat(path.ptr, &status) != 0)
        return STR("");
    return S_ISDIR(status.st_mode) ? STR("folder") : STR("file");
}

EntryKind world_entry(World *world, Str path)
{
    Str kind = world_ask(world, STR("entry"), path, look_at_entry);
    return kind.len == 0 ? ENTRY_ABSENT : str_is(kind, "folder") ? ENTRY_FOLDER : ENTRY_FILE;
}

static Str real_folder(World *world, Str folder)
{
    MapEntry *entry = map_put(&world->real_folders, folder);
    if (!entry->value) {
        Str *real = ARENA_NEW(world->arena, Str);
        *real = path_real(world->arena, folder);
        entry->value = real;
    }
    return *(Str *)entry->value;
}

/* The files of one call mostly share a folder, so each costs one system call. */
static Str look_for_links(World *world, Str path)
{
    Str real = path_resolve(world->arena, real_folder(world, path_parent(path)), path_name(path));
    char first;
    if (readlink(real.ptr, &first, 1) > 0)
        real = path_real(world->arena, real);
    bool same = str_eq(real, path) || str_eq(real, path_resolve(world->arena, STR("/"), path));
    return same ? STR("") : real;
}

Str world_real(World *world, Str path)
{
    Str real = world_ask(world, STR("real"), path, look_for_links);
    return real.len ? real : path_resolve(world->arena, STR("/"), path);
}

static Str look_for_branch(World *world, Str folder)
{
    Repo repo =
        str_eq(folder, world->repo.worktree) ? world->repo : repo_find(world->arena, folder);
    return repo_branch(world->arena, &repo);
}

Str world_branch(World *world, Str folder)
{
    return world_ask(world, STR("branch"), folder, look_for_branch);
}

static Str look_for_worktree(World *world, Str path)
{
    if (!world->worktrees_listed)
        world->worktrees = repo_worktrees(world->arena, &world->repo);
    world->worktrees_listed = true;
    for (size_t i = 0; i < world->worktrees.count; i++)
        if (path_within(path, world->worktrees.items[i]))
            return world->worktrees.items[i];
    return STR("");
}

Str world_worktree(World *world, Str path)
{
    return world_ask(world, STR("worktree"), path, look_for_worktree);
}

static Str look_at_variable(World *world, Str name)
{
    (void)world;
    return environment(name.ptr);
}

Str world_variable(World *world, Str name)
{
    if (!str_ends_in(name, "_HOME _CONFIG_DIR") &&
        !str_in(name, "HOOKTALLY_POLICY GITHUB_WORKSPACE CI_PROJECT_DIR"))
        return STR("");
    return world_ask(world, STR("variable"), name, look_at_variable);
}

static Str look_for_gate(World *world, Str unused)
{
    (void)unused;
    return world->gate.len ? world->gate : place_executables(world->arena);
}

Str world_gate_folder(World *world)
{
    return world_ask(world, STR("folder"), STR("gate"), look_for_gate);
}

static Str session_says(World *world, SessionQuestion question, Str path)
{
    bool yes = world->session_knows && world->session_knows(world->session, question, path);
    return yes ? STR("yes") : STR("");
}

static Str look_for_writing(World *world, Str path)
{
    return session_says(world, SESSION_WROTE_FILE, path);
}

static Str look_for_making(World *world, Str path)
{
    return session_says(world, SESSION_MADE_WORKTREE, path);
}

static Str look_for_storing(World *world, Str path)
{
    return session_says(world, SESSION_STORED_SECRET, path);
}

bool world_session_knows(World *world, SessionQuestion question, Str path)
{
    if (question == SESSION_STORED_SECRET)
        return world_ask(world, STR("sensitive"), path, look_for_storing).len > 0;
    if (question == SESSION_WROTE_FILE)
        return world_ask(world, STR("wrote"), path, look_for_writing).len > 0;
    return world_ask(world, STR("made"), path, look_for_making).len > 0;
}

static Str look_into_script(World *world, Str path)
{
    Str text = STR("");
    if (look_for_writing(world, path).len == 0 ||
        !file_read(world->arena, path.ptr, WORLD_MAX_SCRIPT, &text, NULL))
        return STR("");
    return str_has_char(text, '\0') ? STR("") : text;
}

Str world_script(World *world, Str path)
{
    return world_ask(world, STR("script"), path, look_into_script);
}

static Str say_yes(World *world, Str path)
{
    (void)world, (void)path;
    return STR("yes");
}

void world_affirm(World *world, Str question, Str path)
{
    world_ask(world, question, path, say_yes);
}

bool world_affirms(World *world, Str question, Str path)
{
    return world_answer(world, question, path).len > 0;
}

void world_note(World *world, Str question, Str path, Str answer)
{
    MapEntry *entry = map_put(&world->answers, answer_key(world, question, path));
    if (entry->value)
        return;
    Str *kept = ARENA_NEW(world->arena, Str);
    *kept = answer;
    entry->value = kept;
}
