/* Where a path leads, and what it is to the user. */
#include "base/system/path.h"
#include "shell/glob.h"
#include "shell/project.h"
#include "shell/walk/walk.h"

#define TEMP_FOLDERS "/tmp /var/tmp /private/tmp /private/var/tmp /dev/shm"
#define TOP_FOLDERS                                                                                \
    "/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt /opt /proc /root /run /sbin "     \
    "/snap /srv /sys /usr /var /Applications /Library /System /Users /Volumes /private"
#define SYSTEM_FOLDERS                                                                             \
    "/etc /private/etc /boot /bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib "           \
    "/usr/lib64 /usr/libexec /usr/share /usr/include /var/lib /var/spool /proc/sys "               \
    "/proc/sysrq-trigger /sys /System /Library"
#define CACHE_FOLDERS "/var/cache /var/lib/apt/lists"
#define HOME_CACHE_FOLDERS                                                                         \
    ".cache .npm .pnpm-store .yarn/cache .bun/install/cache .gradle/caches .m2/repository "        \
    ".cargo/registry .cargo/git .nuget/packages .ccache go/pkg/mod Library/Caches "                \
    "Library/Developer/Xcode/DerivedData"
#define CACHE_NAMES "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .DS_Store *.pyc"
#define BUILD_NAMES "build dist target out tmp cache .cache"
#define KEY_FOLDERS ".ssh .aws .gnupg .kube .netrc"
#define DISK_PREFIXES                                                                              \
    "sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ nbd ada da0 mem kmem root vg"

static bool within_any(Str path, Str folders)
{
    for (Str folder; str_next(&folders, ' ', &folder);)
        if (path_within(path, folder))
            return true;
    return false;
}

static bool strictly_within(Str path, Str folder)
{
    return path.len > folder.len && path_within(path, folder);
}

/* Folds the dots in what is known of an absolute path. */
static ShellField folded(Arena *arena, ShellField path)
{
    if (!path.unknown) {
        path.text = path_resolve(arena, STR("/"), path.text);
        return path;
    }
    size_t cut = str_find_last_char(str_take(path.text, path.sure), '/');
    if (cut == STR_NOT_FOUND)
        return path;
    ShellField folder = field_known(path_resolve(arena, STR("/"), str_take(path.text, cut)));
    return field_under(arena, folder, field_skip(path, cut + 1));
}

static ShellField from_cwd(ShellWalk *walk, ShellField path)
{
    walk_spend(walk, (path.text.len + walk->scope.cwd.text.len) / 8);
    if (path_is_absolute(path.text) || (path.unknown && path.sure == 0))
        return path;
    return field_under(walk->arena, walk->scope.cwd, path);
}

ShellField walk_absolute(ShellWalk *walk, ShellField path)
{
    return folded(walk->arena, from_cwd(walk, path));
}

/* Links that this call itself makes are not on the disk yet. */
static Str through_new_links(ShellWalk *walk, Str path)
{
    for (size_t end = 1; walk->made_links && end <= path.len; end++) {
        if ((end < path.len && path.ptr[end] != '/') || !walk_spend(walk, end / 8))
            continue;
        const MapEntry *entry = map_find(&walk->files, str_take(path, end));
        Str link = entry ? ((FileState *)entry->value)->link : STR("");
        if (link.len > 0)
            return path_join(walk->arena, link, str_skip(path, end + 1));
    }
    return path;
}

/* Deleting a link leaves its target alone, unless the name ends in a slash. */
static Str follow_links(ShellWalk *walk, ShellField path, bool follow_last)
{
    Str folder = path.text, tail = STR("");
    if (path.glob || !follow_last) {
        size_t fixed = 0;
        while (fixed < folder.len && !(path.glob && str_has_char(STR("*?[("), folder.ptr[fixed])))
            fixed++;
        size_t cut = str_find_last_char(str_take(folder, fixed), '/');
        tail = str_skip(folder, cut + 1);
        folder = str_take(folder, cut ? cut : 1);
    }
    if (walk->made_links)
        folder = through_new_links(walk, path_resolve(walk->arena, STR("/"), folder));
    folder = world_real(walk->world, folder);
    return tail.len ? path_resolve(walk->arena, folder, tail) : folder;
}

/* The folder that `path` names all of: itself, or the one before a last `*`. */
static Str whole_folder(Str path, bool glob)
{
    while (glob && path.len > 1 &&
           (str_in(path_name(path), "* ** .* *.* .[!.]* .[^.]* .??* *(D) *(N) *(DN)") ||
            str_starts(path_name(path), STR("!("))))
        path = path_parent(path);
    return path;
}

static bool covers(ShellWalk *walk, Str whole, bool glob, Str folder)
{
    if (folder.len == 0)
        return false;
    if (glob && glob_has_wildcard(whole))
        return !str_contains(whole, STR("**")) && glob_reach(whole, folder) != GLOB_APART;
    return path_within(folder, whole) || path_within(world_real(walk->world, folder), whole);
}

static Str temp_folder_around(ShellWalk *walk, Str path)
{
    Str folders = STR(TEMP_FOLDERS), folder, own = walk->world->temp;
    if (own.len > 1 && !path_within(walk->world->user_home, own) && path_within(path, own))
        return own;
    while (str_next(&folders, ' ', &folder))
        if (path_within(path, folder))
            return folder;
    /* macOS: /var/folders/xx/yyyy/T */
    Str rest = path;
    str_eat(&rest, STR("/private"));
    if (str_eat(&rest, STR("/var/folders/")) && str_next(&rest, '/', &folder) &&
        str_next(&rest, '/', &folder) && str_next(&rest, '/', &folder))
        return str_between(path.ptr, folder.ptr + folder.len);
    return STR("");
}

/* A home that sits in a temporary folder is a home all the same. */
static bool in_temp(ShellWalk *walk, Str path)
{
    Str temp = temp_folder_around(walk, path), home = world_home_for(walk->world, path);
    return temp.len > 0 && !(strictly_within(home, temp) && path_within(path, home));
}

static bool is_device(Str path)
{
    Str prefixes = STR(DISK_PREFIXES);
    if (!str_eat(&path, STR("/dev/")))
        return false;
    for (Str prefix; str_next(&prefixes, ' ', &prefix);)
        if (str_starts(path, prefix))
            return true;
    return str_starts(path, STR("$"));
}

/* On another machine we cannot tell where the project is, so its build folders go by name. */
static bool is_cache(const World *world, Str path, bool foreign)
{
    if (foreign && str_in(path_name(whole_folder(path, true)), BUILD_NAMES) &&
        !path_within(path, STR("/tmp")))
        return true;
    Str rest = path;
    for (Str name; str_next(&rest, '/', &name);)
        if (str_in(name, CACHE_NAMES))
            return true;
    Str home = world_home_for(world, path);
    if (strictly_within(path, home))
        return within_any(str_skip(path, home.len + 1), STR(HOME_CACHE_FOLDERS));
    return within_any(path, STR(CACHE_FOLDERS));
}

/* A clone inside the project, such as a vendored library, has no history of the user's. */
static bool is_git_data(Str path, bool glob, Str checkout)
{
    Str rest = str_skip(path, checkout.len), name = {0};
    bool found = false;
    while (!found && str_next(&rest, '/', &name)) {
        found = path_eq(name, STR(".git")) ||
                (glob && str_starts(name, STR(".")) && glob_matches(name, STR(".git")));
        if (!found && checkout.len > 0 && name.len > 0 && !str_is(name, "**"))
            return false;
    }
    if (!found || str_ends(path, STR(".lock")))
        return false;
    return !str_next(&rest, '/', &name) ||
           str_in(name, "objects refs reftable logs HEAD packed-refs index config * ** .*") ||
           (str_in(name, "worktrees modules") && (rest.len == 0 || str_is(rest, "*"))) ||
           (str_is(name, "lfs") && (rest.len == 0 || str_starts(rest, STR("objects"))));
}

static Traits breadth_traits(ShellWalk *walk, Str whole, bool glob, Str checkout)
{
    if (strictly_within(whole, checkout))
        return 0;
    const World *world = walk->world;
    Traits traits = 0;
    if (str_in(whole, TOP_FOLDERS) ||
        (glob && glob_has_wildcard(whole) && path_parent(whole).len == 1))
        traits |= TRAIT_ROOT;
    if (covers(walk, whole, glob, world->user_home))
        traits |= TRAIT_HOME;
    for (size_t i = 0; i < world->project.count; i++)
        if (covers(walk, whole, glob, world->project.items[i]))
            return traits | TRAIT_PROJECT_ROOT;
    return traits | (checkout.len > 0 ? TRAIT_PROJECT_ROOT : 0);
}

static bool was_created(ShellWalk *walk, const PathEffect *effect, Str whole)
{
    for (Str path = whole; path.len > 1 && walk_spend(walk, path.len / 8);
         path = path_parent(path)) {
        const MapEntry *entry = map_find(&walk->files, path);
        if (entry && ((FileState *)entry->value)->created)
            return true;
    }
    SessionQuestion question = effect->recursive ? SESSION_MADE_WORKTREE : SESSION_WROTE_FILE;
    return walk->scope.machine == 0 && world_session_knows(walk->world, question, whole);
}

/* In a plain folder, each repository inside is a project, unless this session put it there. */
static Str narrow_to_repository(ShellWalk *walk, PathEffect *effect, Str whole, Str root)
{
    World *world = walk->world;
    Str inner = project_repository_around(world, whole);
    if (inner.len > 0)
        return world_session_knows(world, SESSION_WROTE_FILE, inner) ? root : inner;
    if (effect->access & ACCESS_DELETE && effect->recursive && strictly_within(whole, root) &&
        project_repository_below(world, whole))
        effect->traits |=
            is_git_data(whole, effect->glob, STR("")) ? TRAIT_GIT_DATA : TRAIT_PROJECT_ROOT;
    return root;
}

/* The worktrees are not listed for a path in our own, unless it is where they are usually nested.
 */
bool walk_in_other_worktree(ShellWalk *walk, Str path)
{
    World *world = walk->world;
    Str own = world->repo.worktree;
    if (!path_within(path, own))
        own = world_real(world, own);
    bool inside = path_within(path, own);
    if (inside && !str_contains(str_skip(path, own.len), STR("worktrees/")))
        return false;
    Str linked = world_worktree(world, path);
    if (linked.len > 0)
        return !path_eq(linked, own) && !path_eq(linked, world_real(world, own));
    return !inside && path_within(path, world->repo.project);
}

static void classify(ShellWalk *walk, PathEffect *effect)
{
    Str path = effect->path, whole = whole_folder(path, effect->glob);
    Str checkout = project_around(walk->world, path);
    if (checkout.len > 0 && effect->access != ACCESS_READ)
        checkout = narrow_to_repository(walk, effect, whole, checkout);
    bool temporary = checkout.len == 0 && in_temp(walk, whole);
    if (checkout.len == 0 && !temporary)
        checkout = world_worktree(walk->world, path);
    if (effect->glob && glob_has_wildcard(whole))
        effect->traits |= TRAIT_FILTERED;
    if (effect->recursive || effect->glob || path.len == 1)
        effect->traits |= breadth_traits(walk, whole, effect->glob, checkout);
    if (effect->traits & (TRAIT_HOME | TRAIT_PROJECT_ROOT) ||
        (temporary && effect->access == ACCESS_DELETE && !(effect->traits & TRAIT_FILTERED) &&
         path_eq(whole, temp_folder_around(walk, whole))))
        temporary = false;
    effect->place = checkout.len ? PLACE_PROJECT : temporary ? PLACE_TEMP : PLACE_ELSEWHERE;
    if (checkout.len > 0 && effect->access != ACCESS_READ && walk_in_other_worktree(walk, path))
        effect->traits |= TRAIT_OTHER_WORKTREE;
    if (!temporary && is_git_data(path, effect->glob, checkout))
        effect->traits |= TRAIT_GIT_DATA;
    if (effect->access == ACCESS_DELETE &&
        (effect->place == PLACE_ELSEWHERE || path_eq(whole, checkout)) &&
        was_created(walk, effect, whole))
        effect->traits |= TRAIT_CREATED;
}

/* Of a path whose end is unknown, the known folder decides, unless the rest may be all of it. */
static Place place_of_unknown(ShellWalk *walk, ShellField path)
{
    Str known = str_take(path.text, path.sure);
    if (!path_is_absolute(known) || str_contains(str_skip(path.text, path.sure), STR("/..")))
        return PLACE_UNKNOWN;
    Str folder = str_take(known, str_find_last_char(known, '/'));
    Str checkout = project_around(walk->world, folder);
    if (checkout.len > 0)
        return known.len > checkout.len + 1 ? PLACE_PROJECT : PLACE_UNKNOWN;
    return in_temp(walk, folder) ? PLACE_TEMP : PLACE_ELSEWHERE;
}

static bool through_mount(ShellWalk *walk, ShellField *path)
{
    ShellField inside = folded(walk->arena, *path);
    for (const Mount *mount = walk->scope.mounts; mount && walk_spend(walk, 1);
         mount = mount->next) {
        if (path_within(inside.text, mount->inside)) {
            *path =
                field_concat(walk->arena, mount->outside, field_skip(inside, mount->inside.len));
            return true;
        }
    }
    return false;
}

/* Rules name folders such as ~/.ssh, which a pattern such as ~/.ss? would slip past. */
static Str with_likely_folder(ShellWalk *walk, Str pattern)
{
    Str home = world_home_for(walk->world, pattern), rest = str_skip(pattern, home.len + 1), first,
        folders = STR(KEY_FOLDERS);
    if (!strictly_within(pattern, home) || !str_next(&rest, '/', &first) ||
        !str_starts(first, STR(".")) || !glob_has_wildcard(first))
        return STR("");
    for (Str folder; str_next(&folders, ' ', &folder);)
        if (glob_matches(first, folder))
            return path_resolve(walk->arena, path_join(walk->arena, home, folder), rest);
    return STR("");
}

static void resolve(ShellWalk *walk, ShellField path, PathEffect *effect)
{
    Str plain = folded(walk->arena, path).text;
    bool follow_last = (effect->access != ACCESS_DELETE && !(effect->traits & TRAIT_LINKED)) ||
                       str_ends(path.text, STR("/"));
    bool on_disk = !(effect->traits & (TRAIT_REMOTE | TRAIT_CONTAINER | TRAIT_LISTED)) &&
                   !str_starts(plain, STR("/proc/self/fd")) && !str_is(plain, "/proc/self/environ");
    effect->path = on_disk ? follow_links(walk, path, follow_last) : plain;
    if (!str_eq(effect->path, plain))
        effect->alias = plain;
    else if (path.glob)
        effect->alias = with_likely_folder(walk, plain);
    classify(walk, effect);
}

PathEffect walk_locate(ShellWalk *walk, ShellField path, Access access, Traits traits)
{
    PathEffect effect = {.written = path.text, .access = access, .command = -1};
    path = from_cwd(walk, path);
    effect.traits = traits | walk->scope.traits;
    bool mounted = through_mount(walk, &path);
    if (mounted)
        effect.traits &= ~(Traits)TRAIT_CONTAINER;
    effect.glob = path.glob;
    effect.recursive = traits & TRAIT_RECURSIVE || (path.glob && str_ends(path.text, STR("/**")));
    effect.traits |= (effect.glob ? TRAIT_GLOB : 0) | (effect.recursive ? TRAIT_RECURSIVE : 0);
    path = path.unknown ? folded(walk->arena, path) : path;
    effect.path = path.text;
    if (walk->scope.throwaway && !mounted && !is_device(path.text))
        effect.place = PLACE_TEMP;
    else if (path.unknown)
        effect.place = place_of_unknown(walk, path);
    else
        resolve(walk, path, &effect);
    if (walk_names_secret(effect.path, effect.glob) || walk_names_secret(effect.alias, effect.glob))
        effect.traits |= TRAIT_SECRET;
    if (effect.place != PLACE_ELSEWHERE)
        return effect;
    if (is_device(effect.path))
        effect.traits |= TRAIT_DEVICE;
    if (is_cache(walk->world, effect.path, effect.traits & (TRAIT_REMOTE | TRAIT_CONTAINER)))
        effect.traits |= TRAIT_CACHE;
    else if (within_any(effect.path, STR(SYSTEM_FOLDERS)) &&
             !path_within(effect.path, world_home_for(walk->world, effect.path)))
        effect.traits |= TRAIT_SYSTEM;
    return effect;
}

static bool is_no_file(Str path)
{
    return path.len == 0 ||
           (str_eat(&path, STR("/dev/")) && !str_contains(path, STR("..")) &&
            (str_in(path, "null zero stdin stdout stderr tty random urandom full") ||
             within_any(path, STR("fd tcp udp pts"))));
}

PathEffect *walk_touch(ShellWalk *walk, int command, ShellField path, Access access, Traits traits)
{
    if (is_no_file(path.text) || !walk_spend(walk, 16))
        return NULL;
    PathEffect effect = walk_locate(walk, path, access, traits);
    effect.command = command;
    if (access == ACCESS_WRITE && (effect.traits & (TRAIT_SECRET | TRAIT_METADATA)) == TRAIT_SECRET)
        walk_note_secret(walk, path_effect_name(&effect));
    PathEffect *added = LIST_PUSH(walk->arena, &walk->effects->paths);
    *added = effect;
    return added;
}

void walk_forget_unknown_paths(ShellWalk *walk, size_t first)
{
    Effects *effects = walk->effects;
    size_t kept = first;
    for (size_t i = first; i < effects->paths.count; i++)
        if (effects->paths.items[i].place != PLACE_UNKNOWN)
            effects->paths.items[kept++] = effects->paths.items[i];
    effects->paths.count = kept;
}
