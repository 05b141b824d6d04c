/* The half of keep/undo.h that changes files. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "keep/tree.h"
#include "keep/undo.h"

enum { PERMISSIONS = 07777 };

static void give_up(Undo *undo, UndoStep *step, const char *why)
{
    step->state = STEP_FAILED;
    step->why = arena_copy(undo->kept->arena, str_from(why));
}

static bool fail_by_errno(Error *error)
{
    return fail(error, "%s",
                errno == ENOTDIR || errno == ELOOP ? "a file or a link stands where its folder was"
                                                   : strerror(errno));
}

static Str relative(const UndoStep *step)
{
    return str_skip(step->path, 1);
}

static bool changes_only_mode(const UndoStep *step)
{
    return S_ISREG(step->found.mode) && S_ISREG(step->target.mode) &&
           digest_eq(step->found.digest, step->target.digest);
}

/* The file in hand may be the last good holder of this content, so a copy of it is not trusted. */
static bool copy_soundly(Undo *undo, const FileVersion *version)
{
    Arena scratch = {0};
    Str content;
    if (!kept_read_copy(&scratch, undo->kept, version->digest, (size_t)version->size, &content,
                        NULL))
        unlink(kept_path_of(&scratch, undo->kept, "copies", version->digest).ptr);
    arena_free(&scratch);
    return copies_add(undo->kept, &undo->look, UNDO_WRITER) == CUSTODY_COPY &&
           copies_sync(undo->kept, version);
}

static void keep_found(Undo *undo, UndoStep *step)
{
    bool was_read = version_has_content(&step->found) && step->found.custody == CUSTODY_COPY;
    undo->look.max_file = was_read ? step->found.size : undo->kept->settings.max_file;
    look_at(&undo->look, &undo->beneath, relative(step), 0);
    if (!version_eq(&undo->look.version, &step->found)) {
        give_up(undo, step, "it changed while the plan was being shown");
        return;
    }
    if (!version_has_content(&step->found))
        return;
    if (!(was_read && copy_soundly(undo, &step->found))) {
        bool is_held =
            !was_read && copies_hold(undo->kept, &undo->beneath, relative(step), &step->found);
        step->found.custody = is_held    ? CUSTODY_LINK
                              : was_read ? UNKEPT_FAILED
                                         : step->found.custody;
    }
    if (!version_was_kept(&step->found) && !changes_only_mode(step) && !undo->force) {
        step->state = STEP_LEFT;
        step->why = STR("what is there now cannot be kept");
    }
}

static void add_change(Undo *undo, Changes *changes, const UndoStep *step, bool is_reversed)
{
    *LIST_PUSH(undo->kept->arena, changes) =
        (Change){.path = step->path,
                 .before = is_reversed ? step->target : step->found,
                 .after = is_reversed ? step->found : step->target,
                 .added = LINES_UNKNOWN,
                 .removed = LINES_UNKNOWN,
                 .repository = step->repository};
}

Changes undo_prepare(Undo *undo)
{
    Changes changes = {0};
    /* Making room could remove the very copies that are needed, so the limit waits until later. */
    undo->kept->trimmed = true;
    undo->kept->settings.max_size = INT64_MAX / 4;
    for (size_t i = 0; i < undo->steps.count; i++) {
        UndoStep *step = &undo->steps.items[i];
        if (step->state == STEP_READY)
            keep_found(undo, step);
        if (step->state != STEP_READY)
            continue;
        add_change(undo, &changes, step, false);
        copies_touch(undo->kept, &step->target);
        kept_expect(undo->kept, step->repository, &step->target);
    }
    copies_settle(undo->kept);
    return changes;
}

static bool is_as_found(const UndoStep *step, int parent, const char *name)
{
    struct stat status;
    return fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
           digest_eq(look_identity(&status), step->identity);
}

static bool set_mode(int parent, const char *name, mode_t mode)
{
    int fd = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    bool is_set = fd >= 0 ? fchmod(fd, mode & PERMISSIONS) == 0
                          : errno == EACCES && fchmodat(parent, name, mode & PERMISSIONS,
                                                        AT_SYMLINK_NOFOLLOW) == 0;
    fd_close(&fd);
    return is_set;
}

static bool write_temporary(int parent, const FileVersion *version, Str content)
{
    if (S_ISLNK(version->mode))
        return symlinkat(content.ptr, parent, UNDO_TEMPORARY) == 0;
    int fd =
        openat(parent, UNDO_TEMPORARY, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0600);
    bool written = fd >= 0 && fd_write(fd, content) && fchmod(fd, version->mode & PERMISSIONS) == 0;
    fd_close(&fd);
    return written;
}

static bool stage(Undo *undo, const UndoStep *step, int parent, Error *error)
{
    const FileVersion *target = &step->target;
    Arena scratch = {0};
    Str content;
    bool staged;
    if (target->custody == CUSTODY_LINK || target->custody == UNKEPT_LARGE)
        staged = linkat(AT_FDCWD, kept_path_of(&scratch, undo->kept, "held", target->digest).ptr,
                        parent, UNDO_TEMPORARY, 0) == 0 ||
                 fail_by_errno(error);
    else
        staged = kept_read(&scratch, undo->kept, step->repository, target, &content, error) &&
                 (write_temporary(parent, target, content) || fail_by_errno(error));
    arena_free(&scratch);
    return staged;
}

static bool put_file(Undo *undo, const UndoStep *step, Error *error)
{
    const char *name = path_name(step->path).ptr;
    int parent = beneath_parent(&undo->beneath, relative(step), true);
    if (parent < 0)
        return fail_by_errno(error);
    if (changes_only_mode(step))
        return set_mode(parent, name, step->target.mode) || fail_by_errno(error);
    unlinkat(parent, UNDO_TEMPORARY, 0);
    bool is_put =
        stage(undo, step, parent, error) &&
        (is_as_found(step, parent, name) || fail(error, "it changed at this very moment")) &&
        (renameat(parent, UNDO_TEMPORARY, parent, name) == 0 || fail_by_errno(error));
    if (!is_put)
        unlinkat(parent, UNDO_TEMPORARY, 0);
    return is_put;
}

/* A file that gives way to a file is replaced in one step instead. */
static void clear(Undo *undo, UndoStep *step)
{
    bool is_folder = version_is_folder(&step->found);
    if (!step->exists ||
        (is_folder ? version_is_folder(&step->target) : version_has_content(&step->target)))
        return;
    const char *name = path_name(step->path).ptr;
    int parent = beneath_parent(&undo->beneath, relative(step), false);
    Error error;
    if (parent >= 0 && !is_folder && !is_as_found(step, parent, name)) {
        give_up(undo, step, "it changed at this very moment");
    } else if (parent >= 0 && unlinkat(parent, name, is_folder ? AT_REMOVEDIR : 0) == 0) {
        step->state = step->target.mode ? STEP_READY : STEP_DONE;
    } else if (errno == ENOTEMPTY || errno == EEXIST) {
        give_up(undo, step, "the folder holds other files");
        step->state = step->target.mode ? STEP_FAILED : STEP_NOTED;
    } else if (!fail_by_errno(&error)) {
        give_up(undo, step, error.message);
    }
}

static bool put_folder(Undo *undo, const UndoStep *step, mode_t mode)
{
    const char *name = path_name(step->path).ptr;
    int parent = beneath_parent(&undo->beneath, relative(step), true);
    return parent >= 0 && (mkdirat(parent, name, 0700) == 0 || errno == EEXIST) &&
           set_mode(parent, name, mode);
}

static void put(Undo *undo, UndoStep *step)
{
    Error error;
    bool is_folder = version_is_folder(&step->target);
    if (is_folder ? put_folder(undo, step, step->target.mode | S_IRWXU) || fail_by_errno(&error)
                  : put_file(undo, step, &error))
        step->state = is_folder ? STEP_READY : STEP_DONE;
    else
        give_up(undo, step, error.message);
}

/* Folders stay open to us until all that is in them is in place. */
Changes undo_apply(Undo *undo)
{
    UndoStep *steps = undo->steps.items;
    size_t count = undo->steps.count;
    bool *was_ready = arena_array(undo->kept->arena, count + 1, sizeof *was_ready);
    for (size_t i = 0; i < count; i++)
        if ((was_ready[i] = steps[i].state == STEP_READY) && version_is_folder(&steps[i].found))
            put_folder(undo, &steps[i], steps[i].found.mode | S_IRWXU);
    for (size_t i = count; i-- > 0;)
        if (steps[i].state == STEP_READY)
            clear(undo, &steps[i]);
    beneath_close(&undo->beneath);
    for (size_t i = 0; i < count; i++)
        if (steps[i].state == STEP_READY && steps[i].target.mode)
            put(undo, &steps[i]);
    Changes failed = {0};
    for (size_t i = count; i-- > 0;) {
        UndoStep *step = &steps[i];
        if (step->state == STEP_READY &&
            (!step->target.mode || put_folder(undo, step, step->target.mode)))
            step->state = STEP_DONE;
        else if (step->state == STEP_READY)
            give_up(undo, step, strerror(errno));
        if (was_ready[i] && step->state != STEP_DONE)
            add_change(undo, &failed, step, true);
    }
    return failed;
}
