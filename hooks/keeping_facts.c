/* What keeping has learnt before a call, as facts for the decision (policy/keep.h). */
#include "base/system/path.h"
#include "base/text/text.h"
#include "hooks/keeping_sites.h"
#include "keep/stake.h"
#include "policy/keep.h"

enum { LONGEST_NAME = 200 };

static const Command *command_of(const Keeping *keeping, const PathEffect *effect)
{
    return effect->command >= 0 ? &keeping->subject->effects.commands.items[effect->command] : NULL;
}

/* Moving, appending and editing leave the content, or most of it. Git spares what it does not
 * track. */
static bool destroys(const Keeping *keeping, const PathEffect *effect, bool is_the_file)
{
    const Command *command = command_of(keeping, effect);
    if (effect->traits & (TRAIT_MOVED | TRAIT_APPEND | TRAIT_METADATA) ||
        (effect->traits & TRAIT_FILTERED && !effect->glob))
        return false;
    if (effect->access & ACCESS_DELETE)
        return is_the_file || (effect->recursive && !(command && str_is(command->program, "git")));
    if (!command)
        return is_the_file && !str_in(keeping->subject->call->tool, "Edit MultiEdit NotebookEdit");
    return is_the_file &&
           (effect->traits & (TRAIT_REDIRECTED | TRAIT_EMPTIED) ||
            str_in(command->program, "cp mv install ln dd tee curl wget scp rsync git"));
}

static void note_unkept(Keeping *keeping, const Target *target, Str path, const char *why)
{
    Str name = text_line(keeping->arena, path.len ? path : STR("."), LONGEST_NAME);
    world_note(&keeping->run->world, FACT_UNKEPT, target->effect->path,
               arena_format(keeping->arena, "%s%s (%s)",
                            tree_is_loose(target->site->tree) ? "/" : "", name.ptr, why));
}

static void note_entry(Keeping *keeping, const Target *target, Str path, const IndexEntry *entry)
{
    if (!entry_is_unsaved(path, entry))
        return;
    /* Scripts write there unseen, so what is there is taken for the session's own. */
    if (target->effect->place == PLACE_TEMP || target->effect->traits & TRAIT_CACHE) {
        IndexEntry own = *entry;
        own.owner = owner_of_session(keeping->moment.name.session);
        if (own.owner != entry->owner)
            index_put(&target->site->tree->index, path, own);
        return;
    }
    world_affirm(&keeping->run->world, FACT_UNSAVED, target->effect->path);
    /* A hard link saves a file from being deleted, but not from being written. */
    const Command *command = command_of(keeping, target->effect);
    bool only_unlinks = target->effect->access & ACCESS_DELETE &&
                        !(command && str_in(command->program, "shred gshred srm wipe"));
    bool is_kept = entry->version.custody <= CUSTODY_GIT ||
                   (entry->version.custody == CUSTODY_LINK && only_unlinks);
    if (!is_kept && entry->owner != owner_of_session(keeping->moment.name.session) &&
        destroys(keeping, target->effect, str_eq(path, target->path)))
        note_unkept(keeping, target, path,
                    version_excuse(entry->version.custody == CUSTODY_LINK
                                       ? &(FileVersion){.custody = UNKEPT_LARGE}
                                       : &entry->version));
}

static void note_target(Keeping *keeping, const Target *target)
{
    const Index *index = &target->site->tree->index;
    const IndexEntry *entry = index_find(index, target->path);
    if (entry && version_has_content(&entry->version)) {
        note_entry(keeping, target, target->path, entry);
        return;
    }
    if (!entry && target->path.len)
        return;
    IndexItems below = index_list(index, target->path);
    for (size_t i = 0; i < below.count; i++)
        note_entry(keeping, target, below.items[i].path, below.items[i].entry);
    if (!target->is_seen && target->effect->place == PLACE_PROJECT &&
        destroys(keeping, target->effect, false))
        note_unkept(keeping, target, target->path,
                    "there was no time to copy it all; a later try gets further");
}

static bool has_option(const Command *command, char letter)
{
    for (size_t i = 1; i < command->words.count; i++) {
        Str word = command->words.items[i].text;
        if (str_starts(word, STR("-")) && !str_starts(word, STR("--")) &&
            str_has_char(word, letter))
            return true;
    }
    return false;
}

/* The paths that the command is limited to; none if they are not all plain ones. */
static StrList scope_of(Keeping *keeping, const KeptTree *tree, const Command *command,
                        Discard discard)
{
    StrList scope = {0};
    Str cwd = tree_relative(tree, path_real(keeping->arena, command->cwd));
    const Effects *effects = &keeping->subject->effects;
    for (size_t i = 0; i < effects->paths.count; i++) {
        const PathEffect *effect = &effects->paths.items[i];
        if (command_of(keeping, effect) != command || effect->traits & TRAIT_REDIRECTED)
            continue;
        Str path = tree_relative(tree, effect->path);
        if (!path_within(effect->path, tree->root) || !index_find(&tree->index, path))
            return (StrList){0};
        str_list_add(keeping->arena, &scope, path);
    }
    if (discard == DISCARDS_UNTRACKED && scope.count == 0 && cwd.len)
        str_list_add(keeping->arena, &scope, cwd);
    return scope;
}

/* The tree that the command runs in, if all of it has just been seen and it is git's too. */
static KeptTree *scanned_tree_of(Keeping *keeping, const Command *command)
{
    Str cwd = command->cwd.len ? path_real(keeping->arena, command->cwd) : STR("");
    Str root = keeping_root_around(keeping, cwd);
    if (!root.len || !str_eq(repo_find(keeping->arena, cwd).worktree, root))
        return NULL;
    Site *site = keeping_site(keeping, STR(""), root);
    return site->is_scanned ? site->tree : NULL;
}

static void note_stake(Keeping *keeping)
{
    const Effects *effects = &keeping->subject->effects;
    bool relaxes = json_is_true(policy_setting(keeping->run->policy, "keep.relax"));
    Stake stake = {.files = map_new(keeping->arena), .all_kept = relaxes};
    KeptTree *only = NULL;
    for (size_t i = 0; i < effects->commands.count; i++) {
        const Command *command = &effects->commands.items[i];
        Discard discard = keep_discard_of(command);
        stake.all_kept &= discard != DISCARDS_UNSEEN;
        if (discard == DISCARDS_NOTHING || discard == DISCARDS_UNSEEN)
            continue;
        KeptTree *tree = scanned_tree_of(keeping, command);
        if (!tree || (only && tree != only))
            return;
        only = tree;
        StrList scope = scope_of(keeping, tree, command, discard);
        StakeKind kind = discard == DISCARDS_TRACKED ? STAKE_TRACKED
                         : has_option(command, 'x')  ? STAKE_WITH_IGNORED
                         : has_option(command, 'X')  ? STAKE_ONLY_IGNORED
                                                     : STAKE_UNTRACKED;
        if (!stake_add(tree, kind, &scope, &stake))
            return;
    }
    if (!only)
        return;
    World *world = &keeping->run->world;
    world_note(world, FACT_AT_STAKE, STR(""),
               arena_format(keeping->arena, "%zu", stake.files.entries.count));
    if (stake.all_kept && stake_secure(only, &stake))
        world_affirm(world, FACT_ALL_KEPT, STR(""));
}

void keeping_note_facts(Keeping *keeping)
{
    for (size_t i = 0; i < keeping->targets.count; i++)
        note_target(keeping, &keeping->targets.items[i]);
    note_stake(keeping);
}
