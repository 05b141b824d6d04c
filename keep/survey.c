/* The first step of a scan: walking the folders beside the index, to find what may differ. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "keep/made.h"
#include "keep/tree.h"
#include "keep/untouched.h"

enum { STEPS_BETWEEN_CLOCKS = 256, DEEPEST = 200 };
/* In place of a folder's descriptor: most folders hold nothing that must be looked at. */
enum { NOT_OPENED = -2 };

typedef struct {
    KeptTree *tree;
    Survey *survey;
    ScanOptions options;
    bool relists; /* the rules on what is left out have changed, so no folder's stamp counts */
    Str home;     /* hooktally's, relative to the root; empty if it lies elsewhere */
    IndexItems known;
    const bool *untouched; /* for each of those, from untouched_paths() */
    size_t at, steps;
    int depth;
    char path[PATH_MAX];
    size_t length;
} Walk;

static void visit(Walk *walk, int parent, Str name, bool is_news);

static Str here(const Walk *walk)
{
    return (Str){walk->path, walk->length};
}

static Suspect *suspect(Walk *walk, Str path, bool is_news)
{
    Suspect *added = LIST_PUSH(walk->tree->arena, &walk->survey->suspects);
    *added = (Suspect){.path = arena_copy(walk->tree->arena, path), .is_news = is_news};
    return added;
}

static const IndexItem *next_below(const Walk *walk)
{
    const IndexItem *item = &walk->known.items[walk->at];
    return walk->at < walk->known.count && index_is_below(item->path, here(walk)) ? item : NULL;
}

/* Entries below a folder that is left out stay as they are. */
static void pass_below(Walk *walk)
{
    while (next_below(walk))
        walk->at++;
}

static void lose_below(Walk *walk, bool is_news)
{
    for (const IndexItem *item; (item = next_below(walk)); walk->at++)
        suspect(walk, item->path, is_news && !keep_skips(&walk->tree->kept->settings, item->path))
            ->is_gone = true;
}

/* The name, in the present folder, that the next entry is at or below. */
static bool next_known_name(const Walk *walk, Str *name)
{
    const IndexItem *item = next_below(walk);
    if (!item)
        return false;
    Str rest = str_skip(item->path, walk->length + (walk->length > 0));
    *name = str_take(rest, str_find_char(rest, '/'));
    return true;
}

/* Goes through the names that are there and the names that were, in order. */
static void visit_inside(Walk *walk, int fd, const StrList *names, bool is_news)
{
    for (size_t i = 0; walk->survey->finished;) {
        Str name;
        bool was_there = next_known_name(walk, &name);
        if (!was_there && i == names->count)
            return;
        int order = !was_there ? 1 : i == names->count ? -1 : index_compare(name, names->items[i]);
        if (order >= 0)
            name = names->items[i++];
        size_t before = walk->at;
        visit(walk, fd, name, is_news);
        if (order <= 0 && walk->at == before) /* a damaged entry */
            walk->at++;
    }
}

static bool list_names(Arena *arena, int fd, StrList *names)
{
    int own = openat(fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = own < 0 ? NULL : fdopendir(own);
    if (!folder) {
        fd_close(&own);
        return false;
    }
    for (const struct dirent *each; errno = 0, (each = readdir(folder));)
        if (!str_in(str_from(each->d_name), ". .."))
            str_list_add(arena, names, arena_copy(arena, str_from(each->d_name)));
    bool whole = errno == 0;
    closedir(folder);
    str_list_sort(names);
    return whole;
}

/* Another worktree has an index of its own, and agents of its own. */
static bool is_linked_worktree(Walk *walk)
{
    Repo repo = repo_find(walk->tree->arena, tree_absolute(walk->tree, here(walk)));
    return !str_eq(repo.git_dir, repo.common_dir);
}

static bool has_marker(Walk *walk, const StrList *names)
{
    return made_folder_by_content(path_name(here(walk)), names) ||
           (str_list_has(names, STR(".git")) && is_linked_worktree(walk));
}

static uint32_t ignoring_mark(Walk *walk, const IndexEntry *known)
{
    uint32_t mark = known && !walk->relists ? known->marks & (MARK_TRACKED | MARK_IGNORED) : 0;
    if (mark || !made_folder_if_ignored(path_name(here(walk))))
        return mark;
    KeptTree *tree = walk->tree;
    const Checkout *checkout = tree_checkout(tree, here(walk));
    Str path = str_skip(tree_absolute(tree, here(walk)), checkout->prefix);
    walk->steps = 0;
    return git_ignores(tree->arena, &checkout->repo, path, tree->kept) ? MARK_IGNORED
                                                                       : MARK_TRACKED;
}

static IndexEntry folder_entry(const struct stat *status)
{
    return (IndexEntry){.stamp = look_stamp(status),
                        .version = {.mode = (uint16_t)status->st_mode},
                        .marks = look_is_racy(status) ? MARK_RACY : 0};
}

/* Lists a folder, unless tools fill it, and notes what it is. */
static bool relist(Walk *walk, int fd, const struct stat *status, const IndexEntry *known,
                   bool is_news, StrList *names)
{
    IndexEntry found = folder_entry(status);
    found.marks |= ignoring_mark(walk, known);
    bool is_made = found.marks & MARK_IGNORED || made_folder_by_name(path_name(here(walk)));
    if (!is_made && (fd < 0 || !list_names(walk->tree->arena, fd, names)))
        found.version.custody = UNKEPT_UNREADABLE;
    else if (is_made || has_marker(walk, names))
        found.version.custody = UNKEPT_REFILLED;
    suspect(walk, here(walk), is_news)->folder = found;
    return version_was_kept(&found.version);
}

/* A folder's stamp changes with its names, so one that has kept its stamp need not be listed. */
static void visit_folder(Walk *walk, int parent, const struct stat *status, const IndexEntry *known,
                         bool is_news)
{
    bool is_same = known && known->stamp == look_stamp(status) && !(known->marks & MARK_RACY) &&
                   !walk->relists;
    bool was_left_out =
        known && version_is_folder(&known->version) && !version_was_kept(&known->version);
    int fd = (is_same && was_left_out) || walk->depth >= DEEPEST
                 ? -1
                 : beneath_enter(parent, path_name(here(walk)).ptr);
    StrList names = {0};
    walk->depth++;
    if (is_same ? fd >= 0 : relist(walk, fd, status, known, is_news, &names))
        visit_inside(walk, fd, &names, is_news && !was_left_out);
    walk->depth--;
    pass_below(walk);
    fd_close(&fd);
}

static bool wants_git(Walk *walk, const IndexEntry *known)
{
    if (known->marks & MARK_SAVED)
        return walk->survey->distrusts_git;
    return walk->options & SCAN_ASKS_GIT &&
           known->asked != tree_checkout(walk->tree, here(walk))->head;
}

static bool lacks_copy(const Walk *walk, const FileVersion *version)
{
    Kept *kept = walk->tree->kept;
    if (walk->relists && version->custody != CUSTODY_GIT &&
        (version->size > kept->settings.max_file) !=
            (version->custody == UNKEPT_LARGE || version->custody == CUSTODY_LINK))
        return true;
    if (!(walk->options & SCAN_CHECKS))
        return false;
    if (version->custody == UNKEPT_NO_ROOM)
        return copies_have_room(kept, version->size);
    return version->custody == UNKEPT_FAILED ||
           (version->custody == CUSTODY_COPY && !kept_holds(kept, STR(""), version));
}

static void visit_file(Walk *walk, const IndexEntry *known, bool is_touched, int64_t size,
                       bool is_news)
{
    bool asks_git = is_touched ? walk->options & SCAN_ASKS_GIT : wants_git(walk, known);
    bool rereads = !is_touched && (known->marks & MARK_RACY || lacks_copy(walk, &known->version));
    if (!is_touched && !asks_git && !rereads)
        return;
    Suspect *added = suspect(walk, here(walk), is_news);
    added->size = size;
    added->is_touched = is_touched;
    added->rereads = is_touched || rereads;
    added->asks_git = asks_git;
}

static void visit_untouched(Walk *walk, const IndexEntry *known, bool is_news)
{
    if (!version_is_folder(&known->version)) {
        visit_file(walk, known, false, known->version.size, is_news);
        return;
    }
    if (++walk->depth <= DEEPEST && version_was_kept(&known->version))
        visit_inside(walk, NOT_OPENED, &(StrList){0}, is_news);
    walk->depth--;
    pass_below(walk);
}

static bool look_in(Walk *walk, int *parent, Str name, struct stat *status)
{
    if (*parent == NOT_OPENED)
        *parent = beneath_parent(&walk->tree->beneath, here(walk), false);
    return *parent >= 0 && fstatat(*parent, name.ptr, status, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool is_left_out(const Walk *walk, Str name)
{
    return str_is(name, ".git") || str_is(name, UNDO_TEMPORARY) || str_is(name, "..") ||
           str_eq(here(walk), walk->home) || keep_skips(&walk->tree->kept->settings, here(walk));
}

static void visit_here(Walk *walk, int parent, Str name, bool is_news)
{
    const IndexEntry *known = NULL;
    if (walk->at < walk->known.count && str_eq(walk->known.items[walk->at].path, here(walk)))
        known = walk->known.items[walk->at++].entry;
    struct stat status;
    if (is_left_out(walk, name)) {
        pass_below(walk);
    } else if (known && walk->untouched[walk->at - 1] && !walk->relists) {
        visit_untouched(walk, known, is_news);
    } else if (!look_in(walk, &parent, name, &status)) {
        if (!look_means_absent(errno))
            pass_below(walk);
        else if (known)
            suspect(walk, here(walk), is_news)->is_gone = true;
    } else if (S_ISDIR(status.st_mode)) {
        visit_folder(walk, parent, &status, known, is_news);
    } else if (known || S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) {
        visit_file(walk, known, !known || known->stamp != look_stamp(&status), status.st_size,
                   is_news);
    }
    lose_below(walk, is_news);
}

static void visit(Walk *walk, int parent, Str name, bool is_news)
{
    size_t outer = walk->length, start = outer + (outer > 0);
    if (walk->steps++ % STEPS_BETWEEN_CLOCKS == 0 && kept_is_late(walk->tree->kept))
        walk->survey->finished = false;
    if (name.len == 0 || start + name.len + walk->tree->root.len + 2 > sizeof walk->path)
        return;
    walk->path[outer] = '/';
    memcpy(walk->path + start, name.ptr, name.len);
    walk->length = start + name.len;
    walk->path[walk->length] = '\0';
    visit_here(walk, parent, str_skip(here(walk), start), is_news);
    walk->length = outer;
    walk->path[outer] = '\0';
}

static Walk *walk_new(KeptTree *tree, Str below, ScanOptions options, Survey *survey)
{
    Walk *walk = ARENA_NEW(tree->arena, Walk);
    walk->tree = tree;
    walk->survey = survey;
    walk->options = options;
    walk->known = index_list(&tree->index, below);
    walk->untouched = untouched_paths(tree, &walk->known);
    Str home = path_real(tree->arena, tree->kept->home);
    if (path_within(home, tree->root))
        walk->home = tree_relative(tree, home);
    return walk;
}

static uint32_t stamp_of(KeptTree *tree, Str folder, Str name)
{
    struct stat status;
    return folder.len && stat(path_join(tree->arena, folder, name).ptr, &status) == 0
               ? (uint32_t)look_stamp(&status)
               : 0;
}

/* `description` is written when a repository is made, and then left alone. */
static IndexState present_state(KeptTree *tree)
{
    const Checkout *checkout = tree_checkout(tree, STR(""));
    Str git_dir = checkout->repo.common_dir;
    return (IndexState){
        .complete = true,
        .head = checkout->head,
        .repository = stamp_of(tree, git_dir, STR("description")) + (git_dir.len > 0),
        .rules = tree->kept->settings.fingerprint + stamp_of(tree, tree->root, STR(".gitignore"))};
}

Survey tree_survey(KeptTree *tree, ScanOptions options)
{
    const IndexState *old = &tree->index.state;
    int64_t began_ms = clock_steady_ms();
    Survey survey = {.finished = true, .state = present_state(tree)};
    survey.distrusts_git = old->complete && old->repository != survey.state.repository;
    Walk *walk = walk_new(tree, STR(""), options, &survey);
    walk->relists = old->rules != survey.state.rules || survey.distrusts_git;
    StrList names = {0};
    int fd = beneath_parent(&tree->beneath, STR(""), false);
    if (fd < 0 && look_means_absent(errno))
        lose_below(walk, old->complete);
    else if (fd >= 0 && list_names(tree->arena, fd, &names))
        visit_inside(walk, fd, &names, old->complete);
    else
        survey.finished = false;
    /* Only a big difference is worth a write to the index. */
    int64_t took_ms = clock_steady_ms() - began_ms,
            budget_ms = tree_budget_ms(&tree->kept->settings);
    bool is_alike = took_ms < budget_ms / 2 && old->survey_ms < budget_ms / 2;
    survey.state.survey_ms = is_alike || (options & SCAN_CHECKS && tree->kept->deadline_ms)
                                 ? old->survey_ms
                                 : took_ms + took_ms / 4;
    return survey;
}

/* A folder above a named path matters only if it comes or goes. It is not listed. */
static void survey_lone(KeptTree *tree, Str path, Survey *survey, bool *is_folder)
{
    Walk walk = {.tree = tree, .survey = survey};
    const IndexEntry *known = index_find(&tree->index, path);
    int parent = beneath_parent(&tree->beneath, path, false);
    struct stat status;
    bool exists =
        parent >= 0 && fstatat(parent, path_name(path).ptr, &status, AT_SYMLINK_NOFOLLOW) == 0;
    bool was_folder = known && version_is_folder(&known->version);
    *is_folder = was_folder || (exists && S_ISDIR(status.st_mode));
    if (!exists && known && look_means_absent(errno))
        suspect(&walk, path, true)->is_gone = true;
    if (!exists || (was_folder && known->version.mode == (uint16_t)status.st_mode))
        return;
    Suspect *added = suspect(&walk, path, true);
    if (S_ISDIR(status.st_mode)) {
        added->folder.version = folder_entry(&status).version;
        added->folder.version.custody = was_folder ? known->version.custody : CUSTODY_COPY;
        return;
    }
    added->size = status.st_size;
    added->is_named = true;
    added->is_touched = !known || known->stamp != look_stamp(&status);
    added->rereads = added->is_touched || known->marks & MARK_RACY ||
                     known->version.custody == UNKEPT_NO_ROOM ||
                     known->version.custody == UNKEPT_FAILED;
}

void tree_survey_path(KeptTree *tree, Str path, bool deep, ScanOptions options, Survey *survey)
{
    bool is_folder = false;
    for (size_t end = 0; end < path.len; end++) {
        if (path.ptr[end] != '/')
            continue;
        /* One that is known is there, or else so is none of what it held. */
        Str above = arena_copy(tree->arena, str_take(path, end));
        const IndexEntry *known = index_find(&tree->index, above);
        if (!known || !version_is_folder(&known->version) ||
            beneath_parent(&tree->beneath, path, false) < 0)
            survey_lone(tree, above, survey, &is_folder);
    }
    size_t before = survey->suspects.count;
    if (path.len)
        survey_lone(tree, path, survey, &is_folder);
    if (!deep || (path.len && !is_folder))
        return;
    survey->suspects.count = before;
    Walk *walk = walk_new(tree, path, options, survey);
    int parent = beneath_parent(&tree->beneath, path, false);
    StrList names = {0};
    if (!path.len && parent >= 0 && list_names(tree->arena, parent, &names)) {
        visit_inside(walk, parent, &names, true);
    } else if (path.len && path.len < sizeof walk->path) {
        memcpy(walk->path, path.ptr, path.len + 1);
        walk->length = path.len;
        visit_here(walk, parent, path_name(here(walk)), true);
    }
}
