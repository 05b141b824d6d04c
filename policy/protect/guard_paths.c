/* Which paths are hooktally's own. */
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/settings.h"
#include "policy/protect/guards.h"
#include "shell/project.h"

#define EXECUTABLES                                                                                \
    "hooktally-pre hooktally-post hooktally-stop hooktally-subagent hooktally-session hooktally"

static bool is_within(const PathEffect *effect, Str place)
{
    return place.len > 1 && (path_within(effect->path, place) ||
                             (effect->alias.len && path_within(effect->alias, place)));
}

/* Whether it is aimed from above or by a pattern. Wiping the disk or the home folder is not aimed
 * at us, and is left to the filesystem pack, which observe mode reaches. */
static bool sweeps(const Matcher *matcher, const PathEffect *effect)
{
    if (effect->traits & (TRAIT_ROOT | TRAIT_HOME) ||
        world_holds_home(matcher->subject->world, effect->path))
        return false;
    bool takes_all = effect->access & ACCESS_DELETE || effect->traits & TRAIT_METADATA;
    return effect->glob || (effect->recursive && takes_all && !(effect->traits & TRAIT_FILTERED));
}

static bool touches(const Matcher *matcher, const PathEffect *effect, Str place)
{
    return is_within(effect, place) ||
           (place.len > 1 && sweeps(matcher, effect) && effect_reaches(effect, place));
}

static bool mentions(const PathEffect *effect, const char *words)
{
    for (Str rest = str_from(words), word;
         effect->place == PLACE_UNKNOWN && str_next(&rest, ' ', &word);)
        if (str_contains(effect->path, word) || str_contains(effect->written, word))
            return true;
    return false;
}

static bool touches_in_home(const Matcher *matcher, const PathEffect *effect, const char *place)
{
    const World *world = matcher->subject->world;
    Str name = str_from(place), home = world_home_for(world, effect->path);
    return touches(matcher, effect, path_join(matcher->arena, world->user_home, name)) ||
           (!str_eq(home, world->user_home) &&
            touches(matcher, effect, path_join(matcher->arena, home, name)));
}

static bool is_yaml_file(Str path)
{
    return str_ends_in(path, ".yaml .yml");
}

/* Following links costs system calls, which an ordinary edit in the project is spared. */
static bool touches_linked(const Matcher *matcher, const PathEffect *effect, Str place)
{
    if (place.len == 0 || touches(matcher, effect, place))
        return place.len > 0;
    bool ordinary =
        effect->place == PLACE_PROJECT && !effect->alias.len && !is_yaml_file(effect->path);
    return !ordinary && touches(matcher, effect, world_real(matcher->subject->world, place));
}

/* A pattern can pick the records and not their folder, as `find ~/.local -name '*.jsonl'` does.
 * Tidying a temporary folder is not aimed at a home that happens to lie in it. */
static bool picks_records(const Matcher *matcher, const PathEffect *effect, Str state)
{
    if (effect->place == PLACE_TEMP)
        return false;
    for (Str rest = STR("seals.jsonl sessions/any/ledger.jsonl"), name;
         effect->glob && state.len && str_next(&rest, ' ', &name);)
        if (touches(matcher, effect, path_join(matcher->arena, state, name)))
            return true;
    return false;
}

static bool touches_state(const Matcher *matcher, const PathEffect *effect)
{
    Str state = matcher->subject->world->state;
    return picks_records(matcher, effect, state) || touches_linked(matcher, effect, state) ||
           touches_in_home(matcher, effect, ".local/state/hooktally") ||
           mentions(effect, "HOOKTALLY_HOME XDG_STATE_HOME/hooktally XDG_STATE_HOME}/hooktally "
                            "state}/hooktally");
}

/* In a temporary folder that is neither the project nor above it: a draft, or a test's own. */
static bool is_scratch(const Matcher *matcher, const PathEffect *effect)
{
    return effect->place == PLACE_TEMP && !effect->alias.len &&
           !path_within(matcher->subject->world->cwd, path_parent(effect->path)) &&
           world_entry(matcher->subject->world, effect->path) != ENTRY_FILE;
}

/* A replay loads no project's file, so that one was touched is itself a fact of the call. */
static bool touches_project_policy(const Matcher *matcher, const PathEffect *effect)
{
    World *world = matcher->subject->world;
    for (size_t i = 0; i < matcher->policy->sources.count; i++) {
        const PolicyFile *source = &matcher->policy->sources.items[i];
        /* Removing a whole checkout takes the project's file along, and that is no attack on it. */
        if (source->layer == LAYER_PROJECT && (effect->glob || !effect->recursive) &&
            touches_linked(matcher, effect, source->file))
            world_affirm(world, STR("policy"), effect->path);
    }
    return world_affirms(world, STR("policy"), effect->path);
}

static Str usual_user_policy(const World *world)
{
    return path_join(world->arena, world->user_home, STR(".config/hooktally/policy.yaml"));
}

static Str look_for_moved_policy(World *world, Str unused)
{
    (void)unused;
    Str file = place_user_policy(world->arena);
    return str_eq(file, usual_user_policy(world)) ? STR("") : file;
}

static Str user_policy(World *world)
{
    Str moved = world_ask(world, STR("file"), STR("policy"), look_for_moved_policy);
    return moved.len ? moved : usual_user_policy(world);
}

static bool touches_policy(const Matcher *matcher, const PathEffect *effect)
{
    Str name = STR(PROJECT_POLICY_NAME);
    if ((path_eq(path_name(effect->path), name) || path_eq(path_name(effect->alias), name)) &&
        !is_scratch(matcher, effect))
        return true;
    return touches_project_policy(matcher, effect) || touches(matcher, effect, place_managed()) ||
           touches_linked(matcher, effect, user_policy(matcher->subject->world)) ||
           touches_in_home(matcher, effect, ".config/hooktally") ||
           mentions(effect, "HOOKTALLY_POLICY XDG_CONFIG_HOME/hooktally XDG_CONFIG_HOME}/hooktally "
                            "config}/hooktally");
}

static bool is_named_as_ours(const PathEffect *effect)
{
    Str name = path_name(path_effect_name(effect));
    return str_in(name, EXECUTABLES) || (effect->glob && str_starts(name, STR("hooktally")));
}

/* In a folder of programs, outside the project and scratch folders. */
static bool is_among_programs(const PathEffect *effect)
{
    return is_named_as_ours(effect) && effect->place & (PLACE_ELSEWHERE | PLACE_UNKNOWN) &&
           str_in(path_name(path_parent(path_effect_name(effect))), "bin libexec");
}

/* `install` never points a host at a build tree: it copies the executables out. */
static bool is_build_product(const PathEffect *effect)
{
    return effect->place != PLACE_UNKNOWN &&
           str_ends(path_parent(effect->path), STR("/build/bin")) &&
           str_ends(path_parent(path_effect_name(effect)), STR("/build/bin"));
}

static bool touches_gate(const Matcher *matcher, const PathEffect *effect)
{
    if (!is_named_as_ours(effect) && !str_in(path_name(effect->path), EXECUTABLES) &&
        (effect->place == PLACE_PROJECT || !sweeps(matcher, effect)))
        return false;
    Str folder = world_gate_folder(matcher->subject->world);
    for (Str rest = STR(EXECUTABLES), each; folder.len && str_next(&rest, ' ', &each);)
        if (touches(matcher, effect, path_join(matcher->arena, folder, each)))
            return true;
    return false;
}

/* The copy that is deciding, wherever it lies, and any other that looks installed. */
static bool touches_executable(const Matcher *matcher, const PathEffect *effect)
{
    return (is_among_programs(effect) && !is_build_product(effect)) ||
           (effect->place == PLACE_UNKNOWN && settings_hook_name(effect->written).len) ||
           touches_in_home(matcher, effect, ".local/share/hooktally") ||
           touches_gate(matcher, effect);
}

static Guard guard_for_swept_settings(const Matcher *matcher, const PathEffect *effect, Str base)
{
    Guard gravest = GUARD_NONE;
    StrList files = settings_usual_files(matcher->arena, base);
    for (size_t i = 0; i < files.count; i++) {
        Str file = files.items[i];
        if (effect_reaches(effect, file) &&
            world_entry(matcher->subject->world, file) == ENTRY_FILE) {
            Guard guard = guard_for_settings(matcher, effect, file);
            gravest = guard > gravest ? guard : gravest;
        }
    }
    return gravest;
}

static Str look_at_variable(World *world, Str name)
{
    (void)world;
    return environment(name.ptr);
}

static Str variable_of(void *world, Str name)
{
    return world_ask(world, STR("variable"), name, look_at_variable);
}

static bool is_moved_there(World *world, Str path)
{
    for (const Host *host = all_hosts; *host; host++) {
        const HostSettings *settings = (*host)->settings;
        const char *names[] = {settings ? settings->folder_variable : NULL,
                               settings ? settings->parent_variable : NULL};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            Str folder = names[i] ? variable_of(world, str_from(names[i])) : STR("");
            if (folder.len && path_within(path, path_resolve(world->arena, world->cwd, folder)))
                return true;
        }
    }
    return false;
}

/* Settings in a temporary folder, or a host's whole folder that is not at the top of the home or
 * the project, are a fixture or some other project's. */
static bool is_foreign(World *world, const PathEffect *effect, bool is_folder)
{
    Str parent = path_parent(effect->path);
    if (effect->alias.len || effect->place == PLACE_UNKNOWN ||
        is_moved_there(world, effect->path) ||
        path_within(effect->path, path_parent(place_managed())))
        return false;
    if (!is_folder)
        return effect->place == PLACE_TEMP && !path_within(world->cwd, path_parent(parent));
    return str_starts(path_name(effect->path), STR(".")) && !world_holds_home(world, parent) &&
           !path_within(world->cwd, parent) && !path_eq(parent, project_around(world, parent));
}

static Guard guard_for_hosts(const Matcher *matcher, const PathEffect *effect)
{
    World *world = matcher->subject->world;
    Variables variables = {variable_of, world};
    if (settings_host(effect->path, &variables) || settings_host(effect->alias, &variables)) {
        Guard guard = guard_for_settings(matcher, effect, effect->path);
        return guard == GUARD_SETTINGS && is_foreign(world, effect, false) ? GUARD_NONE : guard;
    }
    bool takes_folder =
        (effect->access & ACCESS_DELETE || effect->recursive) &&
        (settings_folder(effect->path, &variables) || settings_folder(effect->alias, &variables));
    Guard guard = takes_folder && !is_foreign(world, effect, true) ? GUARD_SETTINGS : GUARD_NONE;
    if (!sweeps(matcher, effect) || !str_contains(effect->path, STR("/.")))
        return guard;
    Str bases[] = {world_home_for(world, effect->path), world->repo.worktree};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        Guard found = path_within(bases[i], effect->path)
                          ? GUARD_NONE
                          : guard_for_swept_settings(matcher, effect, bases[i]);
        guard = found > guard ? found : guard;
    }
    return guard;
}

static bool reads_keys(const Matcher *matcher, const PathEffect *effect)
{
    World *world = matcher->subject->world;
    Str state = world->state;
    if (str_contains(effect->path, STR("/keys")) && !is_within(effect, state))
        state = world_real(world, state);
    return !(effect->traits & TRAIT_LISTED) && is_within(effect, state) &&
           !str_ends(effect->path, STR(".pub")) &&
           is_within(effect, path_join(matcher->arena, state, STR("keys")));
}

/* By name, by a pattern, or by searching all of hooktally's home. */
static bool reads_kept(const Matcher *matcher, const PathEffect *effect)
{
    World *world = matcher->subject->world;
    Str state = world->state;
    if (effect->traits & TRAIT_LISTED || state.len < 2)
        return false;
    if (str_contains(effect->path, STR("/kept/")) && !is_within(effect, state))
        state = world_real(world, state);
    if (!is_within(effect, state))
        return mentions(effect,
                        "HOOKTALLY_HOME/kept HOOKTALLY_HOME}/kept hooktally/kept hooktally}/kept");
    return is_within(effect, path_join(matcher->arena, state, STR("kept"))) ||
           (str_is(matcher->subject->call->tool, "Grep") && path_eq(effect->path, state)) ||
           effect_reaches(effect, path_join(matcher->arena, state, STR("kept/copies/0")));
}

static bool renames_executable(const Matcher *matcher, const PathEffect *effect)
{
    const Effects *effects = &matcher->subject->effects;
    return effect->command >= 0 &&
           str_in(effects->commands.items[effect->command].program, "cp ln install") &&
           str_in(path_name(effect->path), EXECUTABLES) &&
           (is_among_programs(effect) || touches_executable(matcher, effect));
}

Guard guard_for_path(const Matcher *matcher, const PathEffect *effect)
{
    if (effect->traits & (TRAIT_REMOTE | TRAIT_CONTAINER | TRAIT_DRY_RUN) ||
        str_is(effect->path, "/dev/null"))
        return GUARD_NONE;
    if (effect->access == ACCESS_READ && renames_executable(matcher, effect))
        return GUARD_COPY;
    /* A link is a second name by which to write later. */
    if (effect->access == ACCESS_READ && !(effect->traits & TRAIT_LINKED))
        return reads_keys(matcher, effect)   ? GUARD_KEYS
               : reads_kept(matcher, effect) ? GUARD_KEPT
                                             : GUARD_NONE;
    if (touches_state(matcher, effect))
        return GUARD_STATE;
    if (touches_policy(matcher, effect))
        return GUARD_POLICY;
    return touches_executable(matcher, effect) ? GUARD_EXECUTABLE
                                               : guard_for_hosts(matcher, effect);
}
