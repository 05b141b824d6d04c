/* Random changes to a folder, seen through a scan and then undone. Nothing here sleeps, so files
 * are rewritten within the tick in which they were last read. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "keep/calls.h"
#include "keep/undo.h"
#include "tests/support/check.h"

enum { ROUNDS = 25, MOST_CALLS = 5, MOST_ACTS = 6 };

typedef struct {
    Arena *arena;
    Str root;
    Kept *kept;
    Changes changes;
} Scene;

static Scene scene_new(Arena *arena)
{
    Str folder = path_real(arena, check_folder(arena));
    Scene scene = {arena, path_join(arena, folder, STR("project")),
                   .kept = kept_open(arena, path_join(arena, folder, STR("home")))};
    folder_make(scene.root.ptr, 0755, NULL);
    return scene;
}

/* Few names, which sort on either side of a slash, so that paths collide in every way. */
static Str random_path(const Scene *scene)
{
    static const char *const names[] = {"a", "a.b", "a0", "b c", "\n"};
    Str path = scene->root;
    for (size_t depth = 1 + check_random(3); depth; depth--)
        path = path_join(scene->arena, path, str_from(names[check_random(COUNT_OF(names))]));
    return path;
}

static void write_file(const Scene *scene, Str path)
{
    Str content =
        check_random(8) ? arena_format(scene->arena, "line %zu\n", check_random(9)) : STR("");
    int fd = open(path.ptr, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0644);
    if (fd >= 0)
        fd_write(fd, content);
    fd_close(&fd);
}

/* An act that the folder does not allow simply fails. Links lead nowhere. */
static void act(const Scene *scene)
{
    Str path = random_path(scene);
    struct stat status;
    switch (check_random(8)) {
    case 0: folder_remove(path.ptr, NULL); break;
    case 1: folder_make(path.ptr, 0755, NULL); break;
    case 2: (void)!rename(path.ptr, random_path(scene).ptr); break;
    case 3: (void)!symlink(check_random(2) ? "nowhere/x" : "nowhere/y", path.ptr); break;
    case 4:
        if (lstat(path.ptr, &status) == 0 && !S_ISLNK(status.st_mode))
            chmod(path.ptr, 0700 | (mode_t)check_random(0100));
        break;
    default:
        folder_make(arena_cstr(scene->arena, path_parent(path)), 0755, NULL);
        write_file(scene, path);
    }
}

static void describe(Arena *arena, Str path, Buf *out)
{
    struct stat status;
    char target[64] = {0};
    Str content = STR("");
    StrList names = {0};
    if (lstat(path.ptr, &status) != 0)
        return;
    if (S_ISREG(status.st_mode))
        file_read(arena, path.ptr, 1 << 20, &content, NULL);
    else if (S_ISDIR(status.st_mode))
        folder_list(arena, path.ptr, &names, NULL);
    else
        CHECK(readlink(path.ptr, target, sizeof target - 1) > 0);
    buf_format(out, "%s %o %s %s\n", path.ptr, (unsigned)status.st_mode, target, content.ptr);
    for (size_t i = 0; i < names.count; i++)
        describe(arena, path_join(arena, path, names.items[i]), out);
}

static Str snapshot(const Scene *scene)
{
    Buf out = buf_new(scene->arena);
    describe(scene->arena, scene->root, &out);
    return buf_str(&out);
}

/* What the hooks do before a call and after it. */
static void scan(Scene *scene, Occasion occasion)
{
    Error error;
    KeptTree *tree =
        tree_open(scene->kept, index_name(scene->arena, scene->root), scene->root, &error);
    Moment moment = {occasion, {STR("session"), STR("main"), STR("call")}, clock_now_ms()};
    Survey survey = tree_survey(tree, SCAN_PLAIN);
    CHECK(tree_update(tree, &survey));
    open_calls_take_sightings(tree, &moment, false);
    OpenCall *call =
        occasion == AT_CALL ? open_call_add(tree, moment.name) : open_call_find(tree, moment.name);
    Changes changes = open_call_account(tree, call);
    call->flags = occasion == AT_CALL ? CALL_UNBOUNDED : CALL_CLOSED;
    for (size_t i = 0; i < changes.count; i++) {
        changes.items[i].path = arena_copy(scene->arena, changes.items[i].path);
        *LIST_PUSH(scene->arena, &scene->changes) = changes.items[i];
    }
    CHECK(index_save(&tree->index, check_random(6) == 0, &error));
    tree_close(tree);
}

static Changes undo_all(const Scene *scene, const Changes *changes)
{
    Undo undo = undo_new(scene->kept, false);
    for (size_t i = 0; i < changes->count; i++)
        undo_add(&undo, &changes->items[i], STR(""));
    undo_weigh(&undo);
    Changes made = undo_prepare(&undo);
    CHECK_INT(undo_apply(&undo).count, 0);
    undo_close(&undo);
    return made;
}

TEST(undo_restores_the_tree_and_undoing_that_restores_the_changes)
{
    Scene scene = scene_new(arena);
    size_t changed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        check_context(arena_format(arena, "round %d", round));
        for (int i = 0; i < MOST_ACTS; i++)
            act(&scene);
        Str before = snapshot(&scene);
        scene.changes = (Changes){0};
        for (size_t calls = 1 + check_random(MOST_CALLS); calls; calls--) {
            scan(&scene, AT_CALL);
            for (size_t acts = 1 + check_random(MOST_ACTS); acts; acts--)
                act(&scene);
            scan(&scene, AT_RESULT);
        }
        changed += scene.changes.count;
        Str after = snapshot(&scene);
        Changes undone = undo_all(&scene, &scene.changes);
        if (!CHECK_SAME(snapshot(&scene), before))
            return;
        undo_all(&scene, &undone);
        if (!CHECK_SAME(snapshot(&scene), after))
            return;
    }
    CHECK(changed > (size_t)4 * ROUNDS);
}

/* Few kernels stamp files coarsely enough to show this by chance, so the stamp is made to agree. */
TEST(a_file_rewritten_within_the_tick_in_which_it_was_read_is_seen)
{
    Scene scene = scene_new(arena);
    const char *path = path_join(arena, scene.root, STR("file")).ptr;
    Error error;
    for (int attempt = 0; attempt < 100 && scene.changes.count == 0; attempt++) {
        file_replace(path, STR("one"), 0644, SYNC_NONE, NULL);
        scan(&scene, AT_CALL);
        file_replace(path, STR("two"), 0644, SYNC_NONE, NULL);
        KeptTree *tree = tree_open(scene.kept, index_name(arena, scene.root), scene.root, &error);
        IndexEntry entry = *index_find(&tree->index, STR("file"));
        struct stat status;
        CHECK(lstat(path, &status) == 0);
        entry.stamp = look_stamp(&status);
        index_put(&tree->index, STR("file"), entry);
        tree_save(tree, &error);
        tree_close(tree);
        scan(&scene, AT_RESULT);
    }
    CHECK_INT(scene.changes.count, 1);
}

TEST(skip_patterns_read_as_in_gitignore)
{
    KeepSettings settings = keep_settings(
        arena,
        JSON_LITERAL("{\"skip\":[\"*.bin\",\"/top\",\"a/*/c\",\"data/**\",\"**/deep/er\"]}"));
    static const char *const skipped[] = {"x.bin", "a/x.bin", "top",        "a/b/c",
                                          "data",  "deep/er", "x/y/deep/er"};
    static const char *const kept[] = {"x.binary", "a/top", "a/b/b/c", "database", "deep"};
    for (size_t i = 0; i < COUNT_OF(skipped); i++)
        CHECK(keep_skips(&settings, str_from(skipped[i])));
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        CHECK(!keep_skips(&settings, str_from(kept[i])));
}
