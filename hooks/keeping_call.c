/* Before a call: working out where it may write, and keeping what is there. */
#include <fnmatch.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "hooks/keeping_sites.h"
#include "hosts/tool_verbs.h"
#include "shell/glob.h"
#include "shell/project.h"

enum {
    MOST_TARGETS = 5000,
    MOST_WORDS_TRIED = 2000,
    MOST_BYSTANDERS = 8,
    /* A folder that is named for deleting is worth more of a wait than a scan is. */
    DELETION_GRACE_MS = 1000
};

static bool runs_in_background(const Subject *subject)
{
    Json input = subject->call->input;
    return subject->effects.background || str_is(subject->call->tool, "Monitor") ||
           (subject->command.len && (json_is_true(json_get(input, "run_in_background")) ||
                                     json_is_true(json_get(input, "is_background"))));
}

/* Writing to a file changes it under its other names too. */
static bool writes_through_hard_link(const Subject *subject)
{
    for (size_t i = 0; i < subject->effects.paths.count; i++) {
        const PathEffect *effect = &subject->effects.paths.items[i];
        struct stat status;
        if (effect->access & ACCESS_WRITE &&
            lstat(arena_cstr(subject->world->arena, effect->path), &status) == 0 &&
            S_ISREG(status.st_mode) && status.st_nlink > 1)
            return true;
    }
    return false;
}

/* A tool that we do not know may do anything, unless its name says that it reads. */
static Reach reach_of(const Subject *subject)
{
    Str tool = subject->call->tool;
    if (str_in(tool, READING_TOOLS))
        return REACH_NOTHING;
    Reach reach = effects_reach(&subject->effects);
    if (subject->command.len || subject->files.count)
        return reach == REACH_NAMED &&
                       (runs_in_background(subject) || writes_through_hard_link(subject))
                   ? REACH_ANYTHING
                   : reach;
    return reach == REACH_NOTHING && tool_operation(tool) <= OPERATION_SUMMARIZE ? REACH_NOTHING
                                                                                 : REACH_ANYTHING;
}

static void find_roots(Keeping *keeping)
{
    const World *world = &keeping->run->world;
    StrList all = project_roots(world), worktrees = repo_worktrees(keeping->arena, &world->repo);
    for (size_t i = 0; i < worktrees.count; i++)
        str_list_add(keeping->arena, &all, worktrees.items[i]);
    for (size_t i = 0; i < all.count; i++) {
        Str root = path_real(keeping->arena, all.items[i]);
        bool is_bare = str_eq(all.items[i], world->repo.common_dir);
        if (keeping_may_scan(world, root) && !is_bare && !str_list_has(&keeping->roots, root))
            str_list_add(keeping->arena, &keeping->roots, root);
    }
}

Str keeping_root_around(const Keeping *keeping, Str path)
{
    Str best = STR("");
    for (size_t i = 0; i < keeping->roots.count; i++)
        if (keeping->roots.items[i].len > best.len && path_within(path, keeping->roots.items[i]))
            best = keeping->roots.items[i];
    return best;
}

static bool is_local_change(const PathEffect *effect)
{
    return effect->access != ACCESS_READ && effect->place != PLACE_UNKNOWN &&
           !(effect->traits & (TRAIT_REMOTE | TRAIT_CONTAINER | TRAIT_DEVICE)) &&
           path_is_absolute(effect->path);
}

static void mention(Keeping *keeping, Str path, Map *mentioned)
{
    map_put(mentioned, keeping_root_around(keeping, path));
}

static void mention_words(Keeping *keeping, const Command *command, size_t *tried, Map *mentioned)
{
    Arena *arena = keeping->arena;
    Str cwd = path_real(arena, command->cwd.len ? command->cwd : keeping->run->world.cwd);
    mention(keeping, cwd, mentioned);
    for (size_t i = 0; i < command->words.count && ++*tried < MOST_WORDS_TRIED; i++) {
        Str word = command->words.items[i].text;
        if (str_starts(word, STR("-")))
            word = str_skip(str_skip(word, str_find_char(word, '=')), 1);
        mention(keeping, path_resolve(arena, cwd, word), mentioned);
    }
}

/* The folder that the session works in, and each other one that the call mentions. */
static Map roots_to_scan(Keeping *keeping)
{
    const Effects *effects = &keeping->subject->effects;
    Map mentioned = map_new(keeping->arena);
    map_put(&mentioned, keeping_main_root(keeping));
    if (keeping->roots.count < 2)
        return mentioned;
    mention(keeping, path_real(keeping->arena, keeping->run->world.cwd), &mentioned);
    for (size_t i = 0, tried = 0; i < effects->commands.count && tried < MOST_WORDS_TRIED; i++)
        mention_words(keeping, &effects->commands.items[i], &tried, &mentioned);
    for (size_t i = 0; i < effects->paths.count && i < MOST_TARGETS; i++) {
        const PathEffect *effect = &effects->paths.items[i];
        mention(keeping, effect->path, &mentioned);
        for (size_t j = 0; is_local_change(effect) && j < keeping->roots.count; j++)
            if (effect_reaches(effect, keeping->roots.items[j]))
                map_put(&mentioned, keeping->roots.items[j]);
    }
    return mentioned;
}

static bool is_git(const Command *command)
{
    return str_in(command->program, "git hub");
}

static void fall_short(Keeping *keeping, Site *site, const char *why)
{
    if (site)
        site->is_partial = true;
    if (!keeping->shortfall.len)
        keeping->shortfall = str_from(why);
}

/* Adds the worktrees inside the first root, marked with a number. */
static void add_inner_roots(const Keeping *keeping, Map *roots)
{
    Str outer = roots->entries.items[0].key;
    for (size_t i = 0, added = 0; outer.len && i < keeping->roots.count && added < MOST_BYSTANDERS;
         i++) {
        Str root = keeping->roots.items[i];
        if (path_within(root, outer) && !map_find(roots, root))
            map_put(roots, root)->number = (int64_t)++added;
    }
}

static void scan_roots(Keeping *keeping)
{
    const Effects *effects = &keeping->subject->effects;
    bool runs_git = false;
    for (size_t i = 0; i < effects->commands.count; i++)
        runs_git |= is_git(&effects->commands.items[i]);
    Map roots = roots_to_scan(keeping);
    add_inner_roots(keeping, &roots);
    if (roots.entries.items[0].key.len == 0)
        fall_short(keeping, NULL, "the session is in no project folder");
    for (size_t i = 0; i < roots.entries.count; i++) {
        Str root = roots.entries.items[i].key;
        Site *site = root.len ? keeping_site(keeping, STR(""), root) : NULL;
        if (!site || !site->tree)
            continue;
        bool was_behind = site->tree->index.state.behind, was_slow = tree_is_slow(site->tree);
        site->scans = true;
        site->is_bystander = roots.entries.items[i].number > 0;
        site->options = runs_git ? SCAN_ASKS_GIT : SCAN_PLAIN;
        keeping_scan(site);
        open_calls_take_sightings(site->tree, &keeping->moment, was_behind);
        site->is_deferred &= !was_slow || !site->tree->index.state.complete;
        if (!site->is_scanned)
            fall_short(keeping, site, "a scan takes longer than keep.wait");
    }
}

typedef enum { IS_SCANNED, IS_PASSED_BY, IS_NEVER_KEPT } Coverage;

static Coverage coverage_of(const Keeping *keeping, const Site *site, Str path)
{
    Coverage coverage = site->tree ? IS_SCANNED : IS_PASSED_BY;
    for (size_t end = 1; end <= path.len; end++) {
        if (end < path.len && path.ptr[end] != '/')
            continue;
        Str part = arena_copy(keeping->arena, str_take(path, end));
        const IndexEntry *entry =
            site->tree && end < path.len ? index_find(&site->tree->index, part) : NULL;
        if (keep_skips(&keeping->kept->settings, part))
            return IS_NEVER_KEPT;
        if (entry && version_is_folder(&entry->version) && !version_was_kept(&entry->version))
            coverage = IS_PASSED_BY;
    }
    return coverage;
}

static bool is_never_kept(const Keeping *keeping, Str path)
{
    const World *world = &keeping->run->world;
    return str_contains(path, STR("/.git/")) || str_ends(path, STR("/.git")) ||
           str_has_char(path, '\0') || path_within(path, world->state) ||
           path_within(path, STR("/proc")) || path_within(path, STR("/sys")) ||
           !keeping_may_scan(world, path);
}

/* A path that no scan reaches is kept among the loose ones. */
static void add_target(Keeping *keeping, const PathEffect *effect, Str path)
{
    if (keeping->targets.count >= MOST_TARGETS || is_never_kept(keeping, path))
        return;
    Str root = keeping_root_around(keeping, path);
    Site *site = root.len ? keeping_site(keeping, STR(""), root) : NULL;
    Coverage coverage =
        site ? coverage_of(keeping, site, str_skip(path, root.len + 1)) : IS_PASSED_BY;
    if (coverage == IS_NEVER_KEPT || (coverage == IS_PASSED_BY && site && site->tree &&
                                      folder_exists(arena_cstr(keeping->arena, path))))
        return;
    if (coverage == IS_PASSED_BY)
        site = keeping_site(keeping, STR(""), LOOSE_ROOT);
    if (site->tree)
        *LIST_PUSH(keeping->arena, &keeping->targets) =
            (Target){.effect = effect, .site = site, .path = tree_relative(site->tree, path)};
}

/* Adds what `pattern` matches below `folder`, as the shell would find it. */
static void add_matches(Keeping *keeping, const PathEffect *effect, Str folder, Str pattern)
{
    Arena *arena = keeping->arena;
    Str part;
    StrList names;
    if (!str_next(&pattern, '/', &part)) {
        add_target(keeping, effect,
                   path_join(arena, path_real(arena, path_parent(folder)), path_name(folder)));
    } else if (!glob_has_wildcard(part)) {
        add_matches(keeping, effect, path_join(arena, folder, part), pattern);
    } else if (!kept_is_late(keeping->kept) && folder_list(arena, folder.ptr, &names, NULL)) {
        const char *wanted = arena_cstr(arena, part);
        for (size_t i = 0; i < names.count && keeping->targets.count < MOST_TARGETS; i++)
            if (fnmatch(wanted, names.items[i].ptr, FNM_PERIOD) == 0)
                add_matches(keeping, effect, path_join(arena, folder, names.items[i]), pattern);
    }
}

/* What `find` will reach is not known, so each large file that it may delete is held. */
static void hold_large_matches(Keeping *keeping, const PathEffect *effect)
{
    Str root = keeping_root_around(keeping, effect->path);
    const Site *site = root.len ? keeping_site(keeping, STR(""), root) : NULL;
    IndexItems all = site && site->tree ? index_list(&site->tree->index, STR("")) : (IndexItems){0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].entry->version.custody == UNKEPT_LARGE &&
            effect_reaches(effect, tree_absolute(site->tree, all.items[i].path)))
            tree_hold_large(site->tree, all.items[i].path);
}

static void find_targets(Keeping *keeping)
{
    const Effects *effects = &keeping->subject->effects;
    for (size_t i = 0; i < effects->paths.count; i++) {
        const PathEffect *effect = &effects->paths.items[i];
        /* A clone or a worktree that is being made holds nothing to lose. */
        bool is_checkout = effect->command >= 0 &&
                           is_git(&effects->commands.items[effect->command]) &&
                           !(effect->traits & TRAIT_REDIRECTED) &&
                           !file_exists(arena_cstr(keeping->arena, effect->path));
        if (!is_local_change(effect) || is_checkout)
            continue;
        if (effect->access & ACCESS_DELETE && str_contains(effect->path, STR("/**")))
            hold_large_matches(keeping, effect);
        if (effect->glob)
            add_matches(keeping, effect, STR("/"), str_skip(effect->path, 1));
        else
            add_target(keeping, effect, effect->path);
    }
    if (keeping->targets.count >= MOST_TARGETS && keeping->reach == REACH_NAMED)
        fall_short(keeping, NULL, "it names too many paths");
}

static void survey_target(Keeping *keeping, Target *target, Survey *survey)
{
    const PathEffect *effect = target->effect;
    bool was_finished = survey->finished;
    bool only_touches = effect->traits & TRAIT_METADATA && !effect->recursive;
    const IndexEntry *known = index_find(&target->site->tree->index, target->path);
    survey->finished = true;
    if (!target->site->is_scanned ||
        (known && (effect->access & ACCESS_DELETE || version_has_content(&known->version))))
        tree_survey_path(target->site->tree, target->path, true,
                         only_touches ? SCAN_PLAIN : SCAN_ASKS_GIT, survey);
    target->is_seen = survey->finished;
    survey->finished &= was_finished;
    str_list_add(keeping->arena, &target->site->named, target->path);
}

/* A file that the call names by itself is copied even if git has it. That spares the next hook from
 * running git, and holds if the same call removes the repository. */
static void secure_target(Keeping *keeping, const Target *target)
{
    KeptTree *tree = target->site->tree;
    bool deletes = target->effect->access & ACCESS_DELETE;
    const IndexEntry *entry = index_find(&tree->index, target->path);
    if (deletes)
        tree_hold_large(tree, target->path);
    if (entry && version_has_content(&entry->version)) {
        if (!target->effect->glob ||
            (entry->version.custody == CUSTODY_COPY && !kept_is_late(keeping->kept)))
            tree_secure(tree, target->path);
        return;
    }
    IndexItems below = deletes ? index_list(&tree->index, target->path) : (IndexItems){0};
    for (size_t i = 0; i < below.count && !kept_is_late(keeping->kept); i++)
        if (below.items[i].entry->version.custody == CUSTODY_COPY)
            tree_secure(tree, below.items[i].path);
}

static void keep_targets(Keeping *keeping, Site *site)
{
    Target *first = keeping->targets.items, *end = LIST_END(keeping->targets);
    Survey survey = {.finished = true, .before_call = true};
    bool was_behind = site->tree->index.state.behind;
    for (Target *target = first; target < end; target++)
        if (target->site == site)
            survey_target(keeping, target, &survey);
    bool finished = tree_take_in(site->tree, &survey);
    open_calls_take_sightings(site->tree, &keeping->moment, was_behind);
    if (!finished && !site->is_scanned)
        fall_short(keeping, site, "what it names takes longer than keep.wait to keep");
    for (Target *target = first; target < end; target++) {
        if (target->site != site)
            continue;
        target->is_seen = site->is_scanned || (target->is_seen && finished);
        secure_target(keeping, target);
    }
}

static bool deletes_outside_temp(const Effects *effects)
{
    for (size_t i = 0; i < effects->paths.count; i++)
        if (effects->paths.items[i].access & ACCESS_DELETE &&
            effects->paths.items[i].place != PLACE_TEMP)
            return true;
    return false;
}

Keeping *keeping_before_call(HookRun *run, Subject *subject)
{
    Reach reach = reach_of(subject);
    Keeping *keeping = reach == REACH_NOTHING ? NULL : keeping_new(run, AT_CALL);
    if (!keeping)
        return NULL;
    keeping->subject = subject;
    keeping->reach = reach;
    find_roots(keeping);
    if (reach == REACH_ANYTHING)
        scan_roots(keeping);
    if (deletes_outside_temp(&subject->effects))
        keeping->kept->deadline_ms += DELETION_GRACE_MS;
    find_targets(keeping);
    for (size_t i = 0; i < keeping->sites.count; i++)
        if (keeping->sites.items[i]->tree && keeping->targets.count)
            keep_targets(keeping, keeping->sites.items[i]);
    keeping_note_facts(keeping);
    return keeping;
}

static bool only_moves_from(const Keeping *keeping, const Site *site)
{
    size_t moved = 0;
    for (size_t i = 0; i < keeping->targets.count; i++) {
        const Target *target = &keeping->targets.items[i];
        if (target->site != site || !(target->effect->access & ACCESS_DELETE))
            continue;
        if (!(target->effect->traits & TRAIT_MOVED))
            return false;
        moved++;
    }
    return moved > 0;
}

static void open_in(Keeping *keeping, const Site *site, const Draft *record)
{
    const Subject *subject = keeping->subject;
    CallName name = keeping->moment.name;
    name.id = record_name(keeping->arena, record->call);
    OpenCall *call = open_call_find(site->tree, name);
    call = call ? call : open_call_add(site->tree, name);
    call->tool = record_name(keeping->arena, record->tool);
    call->seq = keeping->run->session->ledger.chain.tip.seq + 1;
    call->named = site->named;
    call->flags = (site->scans ? CALL_UNBOUNDED : 0) | (site->is_partial ? CALL_PARTIAL : 0) |
                  (site->is_bystander ? CALL_BYSTANDER : 0) |
                  (runs_in_background(subject) ? CALL_BACKGROUND : 0) |
                  (tree_is_loose(site->tree) && only_moves_from(keeping, site) ? CALL_MOVES : 0) |
                  (str_in(subject->call->tool, "Edit MultiEdit NotebookEdit") ? CALL_EDITS : 0);
    call->changed = true;
}

void keeping_open_call(Keeping *keeping, Draft *call)
{
    if (!keeping)
        return;
    StrList trees = {0};
    for (size_t i = 0; i < keeping->sites.count; i++) {
        Site *site = keeping->sites.items[i];
        Error error;
        if (!site->tree || !(site->scans || site->named.count))
            continue;
        open_in(keeping, site, call);
        if (tree_save(site->tree, &error))
            str_list_add(keeping->arena, &trees, site->name);
        else
            keeping->shortfall = arena_copy(keeping->arena, str_from(error.message));
    }
    const Repo *repo = &keeping->run->world.repo;
    bool is_unbounded = keeping->reach == REACH_ANYTHING;
    json_put_text(&call->head, "keep",
                  keeping->shortfall.len ? "partial"
                  : is_unbounded         ? "scan"
                                         : "named");
    json_open_object(&call->body, "keep");
    json_put_list(&call->body, "trees", &trees);
    json_put_some(&call->body, "why", keeping->shortfall);
    if (is_unbounded) {
        json_put_some(&call->body, "head", repo_head(keeping->arena, repo));
        json_put_some(&call->body, "branch", repo_branch(keeping->arena, repo));
    }
    json_close_object(&call->body);
}
