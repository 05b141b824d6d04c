/* The planning half of keep/undo.h. */
#include "keep/undo.h"

#include <stdlib.h>

#include "base/system/path.h"
#include "keep/index.h"

Undo undo_new(Kept *kept, bool force)
{
    return (Undo){.kept = kept,
                  .force = force,
                  .positions = map_new(kept->arena),
                  .beneath = beneath_open(kept->arena, STR("/")),
                  .look = look_new(kept->arena, kept->settings.max_file)};
}

void undo_close(Undo *undo)
{
    look_close(&undo->look);
    beneath_close(&undo->beneath);
}

static bool is_own_version(const UndoStep *step, const FileVersion *version)
{
    for (size_t i = 0; i < step->made.count; i++)
        if (version_eq(&step->made.items[i], version))
            return true;
    return version_eq(&step->target, version);
}

void undo_add(Undo *undo, const Change *change, Str doubt)
{
    Arena *arena = undo->kept->arena;
    if (change->path.len < 2 || !str_eq(path_resolve(arena, STR("/"), change->path), change->path))
        return;
    MapEntry *position = map_put(&undo->positions, change->path);
    if (!position->number) {
        *LIST_PUSH(arena, &undo->steps) = (UndoStep){
            .path = change->path, .repository = change->repository, .target = change->before};
        position->number = (int64_t)undo->steps.count;
    }
    UndoStep *step = &undo->steps.items[position->number - 1];
    step->is_interrupted |= !is_own_version(step, &change->before);
    /* Somebody worked on it between two calls, and the second threw that away. */
    if (change->discarded && !is_own_version(step, &change->before))
        *step = (UndoStep){
            .path = change->path, .repository = change->repository, .target = change->before};
    step->doubt = doubt.len ? doubt : step->doubt;
    *LIST_PUSH(arena, &step->made) = change->after;
}

static void set(UndoStep *step, StepState state, const char *why)
{
    step->state = state;
    step->why = str_from(why);
}

/* keep.max_file may have been another when the version was seen. */
static void look_at_step(Undo *undo, UndoStep *step)
{
    const FileVersion *last = &step->made.items[step->made.count - 1];
    bool was_read = version_has_content(last) && last->custody <= CUSTODY_GIT;
    undo->look.max_file = undo->kept->settings.max_file;
    if (was_read && last->size > undo->look.max_file)
        undo->look.max_file = last->size;
    look_at(&undo->look, &undo->beneath, str_skip(step->path, 1), 0);
    step->found = undo->look.version;
    step->exists = undo->look.status.st_mode != 0;
    step->identity = look_identity(&undo->look.status);
}

static bool needs_content(const UndoStep *step)
{
    return version_has_content(&step->target) &&
           !(S_ISREG(step->found.mode) && S_ISREG(step->target.mode) &&
             digest_eq(step->found.digest, step->target.digest));
}

static bool lacks_target(Undo *undo, const UndoStep *step, const Map *displaced)
{
    if (version_is_folder(&step->target))
        return !step->found.mode && !version_was_kept(&step->target);
    return needs_content(step) && !kept_holds(undo->kept, step->repository, &step->target) &&
           !map_find(displaced, digest_bytes(&step->target.digest));
}

/* `displaced` holds the digests of what other steps replace, and so will have kept by then. */
static void weigh(Undo *undo, UndoStep *step, const Map *displaced)
{
    set(step, STEP_READY, "");
    const FileVersion *last = &step->made.items[step->made.count - 1];
    bool is_special = step->exists && !step->found.mode;
    bool is_changed = step->is_interrupted || is_special || !is_own_version(step, &step->found);
    bool is_of_folder = !version_has_content(&step->target) && !version_has_content(last);
    if (version_eq(&step->found, &step->target) && step->found.custody != UNKEPT_UNREADABLE)
        set(step, STEP_NEEDLESS, "");
    else if (step->target.custody == UNKEPT_REFILLED || last->custody == UNKEPT_REFILLED)
        set(step, is_of_folder ? STEP_NOTED : STEP_FAILED,
            version_excuse(&(FileVersion){.custody = UNKEPT_REFILLED}));
    else if (lacks_target(undo, step, displaced))
        set(step, STEP_FAILED, version_excuse(&step->target));
    else if (is_changed && !undo->force)
        set(step, STEP_LEFT,
            step->is_interrupted ? "something else changed it between two of the calls"
                                 : "it has changed again since");
    else if (step->doubt.len && !undo->force)
        set(step, STEP_LEFT, step->doubt.ptr);
}

static int by_path(const void *a, const void *b)
{
    return index_compare(((const UndoStep *)a)->path, ((const UndoStep *)b)->path);
}

static Str size_bytes(const FileVersion *version)
{
    return (Str){(const char *)&version->size, sizeof version->size};
}

/* What the files that are not put back can be known by. One that was never read has no digest of
 * its content, so its size and name stand in. */
static Map signs_of_missing(const Undo *undo)
{
    Map signs = map_new(undo->kept->arena);
    for (size_t i = 0; i < undo->steps.count; i++) {
        const UndoStep *step = &undo->steps.items[i];
        if (step->state < STEP_LEFT || !S_ISREG(step->target.mode) || step->target.size == 0)
            continue;
        map_put(&signs, digest_bytes(&step->target.digest));
        if (step->target.custody > CUSTODY_GIT) {
            map_put(&signs, size_bytes(&step->target));
            map_put(&signs, path_name(step->path));
        }
    }
    return signs;
}

/* A file that was moved or packed stays if the original cannot come back. */
static void spare_last_holders(Undo *undo)
{
    Map signs = signs_of_missing(undo);
    for (size_t i = 0; i < undo->steps.count; i++) {
        UndoStep *step = &undo->steps.items[i];
        Str name = path_name(step->path), stem = str_take(name, str_find_last_char(name, '.'));
        if (step->state == STEP_READY && !step->target.mode && S_ISREG(step->found.mode) &&
            (map_find(&signs, digest_bytes(&step->found.digest)) ||
             map_find(&signs, size_bytes(&step->found)) || map_find(&signs, stem)))
            set(step, STEP_LEFT, "it may be all that is left of a file that is not put back");
    }
}

void undo_weigh(Undo *undo)
{
    if (undo->steps.count)
        qsort(undo->steps.items, undo->steps.count, sizeof(UndoStep), by_path);
    Map displaced = map_new(undo->kept->arena);
    for (size_t i = 0; i < undo->steps.count; i++) {
        UndoStep *step = &undo->steps.items[i];
        look_at_step(undo, step);
        weigh(undo, step, &displaced);
        if (step->state == STEP_READY && version_has_content(&step->found))
            map_put(&displaced, digest_bytes(&step->found.digest));
    }
    /* A file that was moved, and of which there is no copy, is moved back. */
    for (size_t i = 0; i < undo->steps.count; i++)
        if (undo->steps.items[i].state == STEP_FAILED)
            weigh(undo, &undo->steps.items[i], &displaced);
    if (!undo->force)
        spare_last_holders(undo);
}
