/* Which paths are hooktally's own. */
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/settings.h"
#include "policy/protect/guards.h"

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
        path_within(matcher->subject->world->user_home, effect->path))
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

/* Following links costs system calls, which an ordinary edit in the project is spared. */
static bool touches_linked(const Matcher *matcher, const PathEffect *effect, Str place)
{
    if (place.len == 0 || touches(matcher, effect, place))
        return place.len > 0;
    bool ordinary =
        effect->place == PLACE_PROJECT && !effect->alias.len && !str_ends(effect->path, STR("ml"));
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
    return picks_records(matcher, effect, matcher->policy->state) ||
           touches_linked(matcher, effect, matcher->policy->state) ||
           touches(matcher, effect, matcher->subject->world->state) ||
           touches(matcher, effect,
                   path_join(matcher->arena, matcher->subject->world->user_home,
                             STR(".local/state/hooktally"))) ||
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

static bool touches_policy(const Matcher *matcher, const PathEffect *effect)
{
    const Policy *policy = matcher->policy;
    Str name = STR(PROJECT_POLICY_NAME);
    if ((path_eq(path_name(effect->path), name) || path_eq(path_name(effect->alias), name)) &&
        !is_scratch(matcher, effect))
        return true;
    for (size_t i = 0; i < policy->sources.count; i++) {
        const PolicyFile *source = &policy->sources.items[i];
        /* Removing a whole checkout takes the project's file along, and that is no attack on it. */
        if (source->layer == LAYER_PROJECT && (effect->glob || !effect->recursive) &&
            touches_linked(matcher, effect, source->file))
            return true;
    }
    return touches(matcher, effect, place_managed()) ||
           touches_linked(matcher, effect, place_user_policy(matcher->arena)) ||
           touches(matcher, effect,
                   path_join(matcher->arena, matcher->subject->world->user_home,
                             STR(".config/hooktally"))) ||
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
    Str home = matcher->subject->world->user_home;
    return (is_among_programs(effect) && !is_build_product(effect)) ||
           (effect->place == PLACE_UNKNOWN && settings_hook_name(effect->written).len) ||
           touches(matcher, effect,
                   path_join(matcher->arena, home, STR(".local/share/hooktally"))) ||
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

static Str variable_of(void *world, Str name)
{
    return world_variable(world, name);
}

static Guard guard_for_hosts(const Matcher *matcher, const PathEffect *effect)
{
    Variables variables = {variable_of, matcher->subject->world};
    if (settings_host(effect->path, &variables) || settings_host(effect->alias, &variables))
        return guard_for_settings(matcher, effect, effect->path);
    const World *world = matcher->subject->world;
    /* Such a folder deeper in the project is some other project's, or a fixture. */
    bool nested = effect->place == PLACE_PROJECT &&
                  !path_eq(path_parent(effect->path), world->repo.worktree) &&
                  !path_eq(path_parent(effect->path), world->cwd) &&
                  str_starts(path_name(effect->path), STR("."));
    bool folder = !nested && (settings_folder(effect->path, &variables) ||
                              settings_folder(effect->alias, &variables));
    Guard guard = folder && (effect->access & ACCESS_DELETE || effect->recursive) ? GUARD_SETTINGS
                                                                                  : GUARD_NONE;
    if (!sweeps(matcher, effect) || !str_contains(effect->path, STR("/.")))
        return guard;
    Str bases[] = {world->user_home, world->repo.worktree};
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
    Str state = matcher->policy->state;
    return !(effect->traits & TRAIT_LISTED) && is_within(effect, state) &&
           !str_ends(effect->path, STR(".pub")) &&
           is_within(effect, path_join(matcher->arena, state, STR("keys")));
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
        return reads_keys(matcher, effect) ? GUARD_KEYS : GUARD_NONE;
    if (touches_state(matcher, effect))
        return GUARD_STATE;
    if (touches_policy(matcher, effect))
        return GUARD_POLICY;
    return touches_executable(matcher, effect) ? GUARD_EXECUTABLE
                                               : guard_for_hosts(matcher, effect);
}
