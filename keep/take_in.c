/* The second step of a scan: reading what may differ, keeping it, and updating the index. */
#include "keep/tree.h"

#include "base/system/clock.h"

/* Below these, making copies is quicker than asking git whether it has them. */
enum { FEW_FILES = 16, FEW_BYTES = 1 << 20 };
/* How long after the deadline files that a call names are still copied. */
enum { NAMED_GRACE_MS = 3000 };

/* A file that is committed, but not with these bytes. */
typedef struct {
    Str path;
    int64_t modified_ns;
} Mismatch;

typedef struct {
    KeptTree *tree;
    const Survey *survey;
    bool asks_about_all;
    LIST(Mismatch) mismatches;
} Intake;

static Str git_path(KeptTree *tree, const Checkout *checkout, Str path)
{
    return checkout->prefix == tree->root.len + 1
               ? path
               : str_skip(tree_absolute(tree, path), checkout->prefix);
}

/* Asks each repository about those of `paths` that are in it. False if one took too long. */
static bool ask_git(KeptTree *tree, const StrList *paths, bool staged)
{
    Map groups = map_new(tree->arena);
    for (size_t i = 0; i < paths->count; i++) {
        const Checkout *checkout = tree_checkout(tree, paths->items[i]);
        if (!checkout->repo.git_dir.len)
            continue;
        MapEntry *group = map_put(&groups, checkout->repo.worktree);
        if (!group->value) {
            group->value = ARENA_NEW(tree->arena, StrList);
            group->number = (int64_t)i;
        }
        str_list_add(tree->arena, group->value, git_path(tree, checkout, paths->items[i]));
    }
    for (size_t i = 0; i < groups.entries.count; i++) {
        const MapEntry *group = &groups.entries.items[i];
        Checkout *checkout = tree_checkout(tree, paths->items[group->number]);
        if ((i > 0 && kept_is_late(tree->kept)) ||
            (staged ? git_list_staged : git_list_committed)(
                &checkout->repo, group->value, tree->kept, &checkout->files) == GIT_LATE)
            return false;
    }
    return true;
}

static GitFile git_file(KeptTree *tree, Str path)
{
    const Checkout *checkout = tree_checkout(tree, path);
    const MapEntry *found = map_find(&checkout->files, git_path(tree, checkout, path));
    return found ? *(const GitFile *)found->value : (GitFile){0};
}

static bool is_file(const Suspect *suspect)
{
    return !suspect->is_gone && !suspect->folder.version.mode;
}

/* A change that is seen while HEAD stands still is taken for an edit, without asking git. */
static uint32_t presumed_asked(KeptTree *tree, Str path, const IndexEntry *old)
{
    const Checkout *checkout = tree_checkout(tree, path);
    bool head_stood = tree->index.state.complete && checkout->head == tree->index.state.head;
    bool is_known = !checkout->repo.git_dir.len || old->asked == checkout->head ||
                    (head_stood && (!old->version.mode || old->marks & MARK_SAVED));
    return is_known ? checkout->head : 0;
}

static bool asks_about(const Intake *intake, const Suspect *suspect)
{
    if (!is_file(suspect) || suspect->asks_git || (intake->asks_about_all && suspect->is_touched))
        return is_file(suspect);
    if (!suspect->is_named || !intake->survey->before_call)
        return false;
    const IndexEntry *known = index_find(&intake->tree->index, suspect->path);
    IndexEntry old = known ? *known : (IndexEntry){0};
    if (suspect->is_touched)
        return !presumed_asked(intake->tree, suspect->path, &old);
    return !(old.marks & MARK_SAVED) &&
           old.asked != tree_checkout(intake->tree, suspect->path)->head;
}

static void replace(Intake *intake, const Suspect *suspect, const IndexEntry *old, IndexEntry entry)
{
    KeptTree *tree = intake->tree;
    if (!version_eq(&old->version, &entry.version)) {
        copies_touch(tree->kept, &old->version);
        if (suspect->is_news)
            *LIST_PUSH(tree->arena, &tree->sightings) =
                (Sighting){suspect->path, *old, entry.version, DOUBT_NONE};
    }
    entry.name = old->name;
    if (memcmp(old, &entry, sizeof entry) != 0)
        index_put(&tree->index, suspect->path, entry);
}

/* Whether it could not be read this time, though nothing shows that it has changed. */
static bool is_merely_unread(const Look *look, const IndexEntry *old)
{
    return look->version.custody != CUSTODY_COPY && old->stamp == look_stamp(&look->status);
}

/* The entry for what was just read, which carries over what still holds of the old one. */
static IndexEntry entry_from_look(Intake *intake, const Suspect *suspect, const IndexEntry *old,
                                  BlobId committed)
{
    KeptTree *tree = intake->tree;
    const Look *look = &tree->look;
    IndexEntry entry = {.stamp = look_stamp(&look->status), .version = look->version};
    entry.version.blob = committed;
    if (is_merely_unread(look, old))
        entry.version = old->version;
    if (version_has_content(&old->version) &&
        digest_eq(old->version.digest, entry.version.digest)) {
        entry.owner = old->owner;
        entry.asked = old->asked;
        entry.marks = intake->survey->distrusts_git ? 0 : old->marks & MARK_SAVED;
    } else {
        entry.asked = presumed_asked(tree, suspect->path, old);
    }
    entry.marks |= look_is_racy(&look->status) ? MARK_RACY : 0;
    if (look->version.custody != CUSTODY_COPY)
        return entry;
    bool is_committed = blob_id_eq(&look->version.blob, &committed);
    bool is_referred_to = is_committed && tree_checkout(tree, suspect->path)->referable;
    if (is_committed)
        entry.marks |= MARK_SAVED | (is_referred_to ? 0 : MARK_NESTED);
    entry.version.custody = is_referred_to ? CUSTODY_GIT : copies_add(tree->kept, look, tree->name);
    return entry;
}

static void take_in_file(Intake *intake, const Suspect *suspect, const IndexEntry *old)
{
    KeptTree *tree = intake->tree;
    bool asked = asks_about(intake, suspect);
    BlobId committed = asked                           ? git_file(tree, suspect->path).committed
                       : intake->survey->distrusts_git ? (BlobId){0}
                                                       : old->version.blob;
    IndexEntry entry = *old;
    if (suspect->rereads || suspect->is_gone ||
        (asked && (committed.size || old->marks & MARK_SAVED))) {
        look_at(&tree->look, &tree->beneath, suspect->path, committed.size);
        const FileVersion *found = &tree->look.version;
        if (!found->mode && found->custody == UNKEPT_UNREADABLE)
            return;
        entry = version_has_content(found) ? entry_from_look(intake, suspect, old, committed)
                                           : (IndexEntry){.version = *found};
    }
    if (asked && version_has_content(&entry.version)) {
        entry.asked = tree_checkout(tree, suspect->path)->head;
        entry.version.blob = entry.version.custody == CUSTODY_GIT ? entry.version.blob : committed;
        if (committed.size && !(entry.marks & MARK_SAVED))
            *LIST_PUSH(tree->arena, &intake->mismatches) =
                (Mismatch){suspect->path, look_modified_ns(&tree->look.status)};
    }
    replace(intake, suspect, old, entry);
}

static void take_in(Intake *intake, const Suspect *suspect)
{
    const IndexEntry *known = index_find(&intake->tree->index, suspect->path);
    IndexEntry old = known ? *known : (IndexEntry){0}, folder = suspect->folder;
    folder.stamp = 0;
    if (folder.version.mode)
        replace(intake, suspect, &old, folder);
    else
        take_in_file(intake, suspect, &old);
}

/* Line endings, LFS and other filters make a file differ from its blob. It is saved all the same if
 * git's own record shows that it has not been touched since it was staged and committed. */
static void excuse_filtered(Intake *intake)
{
    KeptTree *tree = intake->tree;
    StrList paths = {0};
    for (size_t i = 0; i < intake->mismatches.count; i++)
        str_list_add(tree->arena, &paths, intake->mismatches.items[i].path);
    ask_git(tree, &paths, true);
    for (size_t i = 0; i < paths.count; i++) {
        GitFile file = git_file(tree, paths.items[i]);
        IndexEntry entry = *index_find(&tree->index, paths.items[i]);
        entry.marks |= MARK_SAVED;
        if (blob_id_eq(&file.staged, &file.committed) &&
            file.modified_ns == intake->mismatches.items[i].modified_ns &&
            file.size == (entry.version.size & UINT32_MAX))
            index_put(&tree->index, paths.items[i], entry);
    }
}

static bool has_much_to_copy(const Survey *survey)
{
    int64_t files = 0, bytes = 0;
    for (size_t i = 0; i < survey->suspects.count; i++) {
        const Suspect *suspect = &survey->suspects.items[i];
        files += suspect->is_touched;
        bytes += suspect->is_touched ? suspect->size : 0;
    }
    return files > FEW_FILES || bytes > FEW_BYTES;
}

static bool has_time_for(const KeptTree *tree, const Suspect *suspect)
{
    const Kept *kept = tree->kept;
    return !is_file(suspect) || !kept_is_late(kept) ||
           (suspect->is_named && clock_steady_ms() < kept->deadline_ms + NAMED_GRACE_MS);
}

bool tree_take_in(KeptTree *tree, const Survey *survey)
{
    Intake intake = {.tree = tree, .survey = survey};
    intake.asks_about_all =
        (survey->state.complete && !tree->index.state.complete) || has_much_to_copy(survey);
    const Suspect *suspects = survey->suspects.items;
    StrList asked = {0};
    for (size_t i = 0; i < survey->suspects.count; i++)
        if (asks_about(&intake, &suspects[i]))
            str_list_add(tree->arena, &asked, suspects[i].path);
    bool finished = ask_git(tree, &asked, false) && survey->finished;
    for (size_t i = 0; i < survey->suspects.count; i++) {
        if (has_time_for(tree, &suspects[i]))
            take_in(&intake, &suspects[i]);
        else
            finished = false;
    }
    excuse_filtered(&intake);
    /* A folder's stamp vouches for all its names, so it is entered last. */
    for (size_t i = 0; finished && i < survey->suspects.count; i++)
        if (suspects[i].folder.stamp)
            index_put(&tree->index, suspects[i].path, suspects[i].folder);
    return finished;
}
