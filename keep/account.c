/* What a call's changes come to: lines, lost work, and which files are now the session's own. */
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/diff.h"
#include "keep/calls.h"
#include "keep/made.h"
#include "keep/remains.h"

enum {
    LARGEST_COMPARED = 2 << 20,
    MOST_SEARCHED = 4 << 20, /* of other files, for lines that have moved there */
    GRACE_MS = 1000,
    /* Bytes of words. Less than this is an ordinary edit, unless the whole file went. */
    LEAST_REWRITTEN = 24,
    LEAST_EDITED_AWAY = 400,
    SHORTEST_TELLING_LINE = 8
};

typedef struct {
    Sighting seen;
    Change *change;
    bool was_theirs; /* `before` is work that the session did not write and git does not hold */
} Item;

typedef struct {
    KeptTree *tree;
    const OpenCall *call;
    uint32_t owner;
    Item *items, *end;
    Arena scratch;
    Map added;                  /* the paths of the call's new files */
    Map moved_lines, own_lines; /* each with the path of a file that has it */
    bool searched, searched_own;
    Map heirs; /* the paths of files that somebody's work has moved to */
} Account;

uint32_t owner_of_session(Str session)
{
    return (uint32_t)str_hash(session) | 1;
}

bool entry_is_unsaved(Str path, const IndexEntry *entry)
{
    return S_ISREG(entry->version.mode) && entry->version.size > 0 &&
           !(entry->marks & MARK_SAVED) && !made_file_by_path(path);
}

static bool is_overdue(const Account *account)
{
    const Kept *kept = account->tree->kept;
    return kept->deadline_ms && clock_steady_ms() > kept->deadline_ms + GRACE_MS;
}

/* The first version and the last, of each path that ended up different. */
static Sightings net_sightings(Arena *arena, const Sightings *all)
{
    Map positions = map_new(arena);
    Sightings net = {arena_array(arena, all->count + 1, sizeof(Sighting)), 0, all->count + 1};
    for (size_t i = 0; i < all->count; i++) {
        const Sighting *each = &all->items[i];
        MapEntry *position = map_put(&positions, each->path);
        if (!position->number) {
            net.items[net.count++] = *each;
            position->number = (int64_t)net.count;
        }
        Sighting *merged = &net.items[position->number - 1];
        merged->after = each->after;
        merged->doubt = each->doubt > merged->doubt ? each->doubt : merged->doubt;
    }
    size_t kept = 0;
    for (size_t i = 0; i < net.count; i++)
        if (!version_eq(&net.items[i].before.version, &net.items[i].after))
            net.items[kept++] = net.items[i];
    net.count = kept;
    return net;
}

static bool keeps_content(const Change *change)
{
    return version_has_content(&change->before) && version_has_content(&change->after) &&
           digest_eq(change->before.digest, change->after.digest);
}

static bool read_version(Account *account, const Change *change, const FileVersion *version,
                         Str *text)
{
    *text = STR("");
    return !version_has_content(version) ||
           (version->size <= LARGEST_COMPARED && !is_overdue(account) &&
            kept_read(&account->scratch, account->tree->kept, change->repository, version, text,
                      NULL));
}

static int32_t lines_of(const FileVersion *version)
{
    return version_has_content(version) ? version->lines : 0;
}

static bool needs_comparing(const Change *change)
{
    return lines_of(&change->before) > 0 && lines_of(&change->after) > 0 &&
           !keeps_content(change) && change->before.size <= LARGEST_COMPARED &&
           change->after.size <= LARGEST_COMPARED;
}

static void count_lines(Account *account, Change *change)
{
    int32_t old = lines_of(&change->before), new = lines_of(&change->after);
    DiffCounts counts = {LINES_UNKNOWN, LINES_UNKNOWN};
    Str before, after;
    if (keeps_content(change))
        counts = (DiffCounts){0, 0};
    else if (change_is_of_file(change) && old >= 0 && new >= 0 && (old == 0 || new == 0))
        counts = (DiffCounts){new, old};
    else if (needs_comparing(change) && read_version(account, change, &change->before, &before) &&
             read_version(account, change, &change->after, &after))
        counts = diff_count(&account->scratch, before, after);
    change->added = counts.added;
    change->removed = counts.removed;
    arena_reset(&account->scratch);
}

/* The lines of the files that the call made or only added to. */
static const Map *moved_lines(Account *account)
{
    int64_t bytes = 0;
    for (const Item *item = account->items; !account->searched && item < account->end; item++) {
        const Change *change = item->change;
        Str text;
        if (change->added > 0 && change->removed == 0 && !made_file_by_path(item->seen.path) &&
            (bytes += change->after.size) <= MOST_SEARCHED && !is_overdue(account) &&
            kept_read(account->tree->arena, account->tree->kept, change->repository, &change->after,
                      &text, NULL))
            remains_add_lines(&account->moved_lines, text, &item->seen.path);
    }
    account->searched = true;
    return &account->moved_lines;
}

/* The lines of the files that the session's earlier calls wrote. */
static const Map *own_lines(Account *account)
{
    KeptTree *tree = account->tree;
    IndexItems all = account->searched_own ? (IndexItems){0} : index_list(&tree->index, STR(""));
    int64_t bytes = 0;
    for (size_t i = 0; i < all.count; i++) {
        const IndexItem *file = &all.items[i];
        const FileVersion *version = &file->entry->version;
        Str text;
        if (file->entry->owner == account->owner && version->lines > 0 &&
            !made_file_by_path(file->path) && (bytes += version->size) <= MOST_SEARCHED &&
            !is_overdue(account) && file_exists(tree_absolute(tree, file->path).ptr) &&
            kept_read(tree->arena, tree->kept, STR(""), version, &text, NULL))
            remains_add_lines(&account->own_lines, text, &file->path);
    }
    account->searched_own = true;
    return &account->own_lines;
}

static void note_heirs(Account *account, Str text, const Map *lines)
{
    for (Str line; str_next(&text, '\n', &line);) {
        const MapEntry *found = map_find(lines, str_trim(line));
        if (found && found->key.len >= SHORTEST_TELLING_LINE)
            map_put(&account->heirs, *(const Str *)found->value);
    }
}

/* Whether the call left `x.gz` in place of `x`, or the other way round. */
static bool was_repacked(Account *account, Str path)
{
    for (Str endings = STR(".gz .bz2 .xz .zst"), ending; str_next(&endings, ' ', &ending);) {
        Str other = str_ends(path, ending) ? str_take(path, path.len - ending.len)
                                           : arena_format(account->tree->arena, "%.*s%.*s",
                                                          STR_ARG(path), STR_ARG(ending));
        const MapEntry *added = map_find(&account->added, other);
        if (added) {
            map_put(&account->heirs, added->key);
            return true;
        }
    }
    return false;
}

static Str committed_text(Account *account, const Item *item)
{
    KeptTree *tree = account->tree;
    Str text = STR("");
    if (item->change->before.blob.size && item->change->before.custody != CUSTODY_GIT)
        kept_read_blob(&account->scratch, tree->kept,
                       tree_checkout(tree, item->seen.path)->repo.common_dir,
                       &item->change->before.blob, &text);
    return text;
}

static bool is_mostly_lost(Remains remains, int64_t least)
{
    return remains.lost >= least && remains.lost * 2 > remains.work;
}

/* A file is often renamed or split in two steps: the new one is written, and then the old one goes.
 * The new one may be a copy of what is committed, so nearly all of the work must be in it. */
static bool was_carried_over(Account *account, const Item *item, Str before, Str after)
{
    const Map *lines = own_lines(account);
    if (lines->entries.count == 0)
        return false;
    Remains remains =
        remains_measure(&account->scratch, committed_text(account, item), before, after, lines);
    if (remains.work == 0 || remains.lost * 5 > remains.work)
        return false;
    note_heirs(account, before, lines);
    return true;
}

/* An archive or an image that is built again has nothing in common with the last one. */
static bool is_rebuilt(Account *account, const Item *item)
{
    KeptTree *tree = account->tree;
    const Change *change = item->change;
    const Checkout *checkout = tree_checkout(tree, item->seen.path);
    return change->before.lines == LINES_UNKNOWN && change->after.lines == LINES_UNKNOWN &&
           account->call->flags & CALL_UNBOUNDED &&
           !str_list_has(&account->call->named, item->seen.path) &&
           change->after.size > change->before.size / 2 &&
           (is_overdue(account) ||
            git_ignores(&account->scratch, &checkout->repo,
                        str_skip(change->path, checkout->prefix), tree->kept));
}

static bool loses_content(Account *account, const Item *item)
{
    const Change *change = item->change;
    bool is_gone = !S_ISREG(change->after.mode) || change->after.size == 0;
    bool is_edit = account->call->flags & CALL_EDITS;
    Str before, after;
    if (!is_gone &&
        (change->removed == 0 || (is_edit && change->after.size > change->before.size / 2)))
        return false;
    if (!change->after.mode &&
        (account->call->flags & CALL_MOVES || was_repacked(account, item->seen.path)))
        return false;
    if (!read_version(account, change, &change->before, &before) ||
        !read_version(account, change, &change->after, &after))
        return is_gone || change->after.size < change->before.size / 2;
    if (made_file_by_content(before) || (!is_gone && is_rebuilt(account, item)))
        return false;
    Str committed = is_gone ? STR("") : committed_text(account, item);
    Map nowhere = map_new(&account->scratch);
    Remains remains = remains_measure(&account->scratch, committed, before, after, &nowhere);
    bool is_whole = is_gone || !committed.len || str_eq(committed, after) ||
                    change->removed == change->before.lines || change->removed == LINES_UNKNOWN;
    int64_t least = is_edit && !is_gone ? LEAST_EDITED_AWAY : is_whole ? 1 : LEAST_REWRITTEN;
    if (!is_mostly_lost(remains, least))
        return is_gone && remains.work == 0;
    const Map *moved = moved_lines(account);
    if (is_mostly_lost(remains_measure(&account->scratch, committed, before, after, moved), least))
        return !was_carried_over(account, item, before, after);
    note_heirs(account, before, moved);
    return false;
}

static Map discarded_by_digest(const Account *account)
{
    Map digests = map_new(account->tree->arena);
    for (const Item *item = account->items; item < account->end; item++)
        if (item->change->discarded)
            map_put(&digests, digest_bytes(&item->change->before.digest));
    return digests;
}

/* Content that is still in the project was moved. Wherever it now is, it is not the session's. */
static void excuse_moved(Account *account)
{
    KeptTree *tree = account->tree;
    Map digests = discarded_by_digest(account);
    IndexItems all = digests.entries.count ? index_list(&tree->index, STR("")) : (IndexItems){0};
    for (size_t i = 0; i < all.count; i++) {
        IndexEntry twin = *all.items[i].entry;
        MapEntry *lost = map_find(&digests, digest_bytes(&twin.version.digest));
        if (!lost || !S_ISREG(twin.version.mode) || lost->number ||
            !file_exists(tree_absolute(tree, all.items[i].path).ptr))
            continue;
        lost->number = 1;
        twin.owner = 0;
        index_put(&tree->index, all.items[i].path, twin);
    }
    for (const Item *item = account->items; item < account->end; item++)
        if (item->change->discarded &&
            map_find(&digests, digest_bytes(&item->change->before.digest))->number)
            item->change->discarded = false;
}

/* The ids that git may know the content by: as it is, without carriage returns, and in LFS. */
static StrList possible_ids(Account *account, const Item *item)
{
    Arena *arena = account->tree->arena, *scratch = &account->scratch;
    const FileVersion *version = &item->change->before;
    uint8_t size = tree_checkout(account->tree, item->seen.path)->blob_size;
    Str forms[3] = {arena_format(
        scratch, "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %lld\n",
        digest_hex(version->digest).text, (long long)version->size)};
    if (!is_overdue(account))
        kept_read(scratch, account->tree->kept, item->change->repository, version, &forms[1], NULL);
    Buf plain = buf_new(scratch);
    bool has_returns = version->lines > 0 && str_has_char(forms[1], '\r');
    for (Str rest = forms[1], piece; has_returns && str_next(&rest, '\r', &piece);)
        buf_add(&plain, piece);
    forms[2] = buf_str(&plain);
    StrList ids = {0};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        BlobId id = look_blob_id(forms[i], size);
        if (forms[i].len)
            str_list_add(arena, &ids, blob_id_hex(arena, &id));
    }
    arena_reset(scratch);
    return ids;
}

/* It may have been stashed or committed since git was last asked. */
static void excuse_held_by(Account *account, Checkout *checkout)
{
    KeptTree *tree = account->tree;
    Map owners = map_new(tree->arena), held = map_new(tree->arena);
    StrList ids = {0};
    for (Item *item = account->items; item < account->end; item++) {
        if (!item->change->discarded || tree_checkout(tree, item->seen.path) != checkout)
            continue;
        StrList own = possible_ids(account, item);
        for (size_t i = 0; i < own.count; i++) {
            map_put(&owners, own.items[i])->value = item;
            str_list_add(tree->arena, &ids, own.items[i]);
        }
    }
    git_list_held(&checkout->repo, &ids, tree->kept, &held);
    Map digests = map_new(tree->arena);
    for (size_t i = 0; i < held.entries.count; i++) {
        const Item *item = map_find(&owners, held.entries.items[i].key)->value;
        map_put(&digests, digest_bytes(&item->change->before.digest));
    }
    for (Item *item = account->items; item < account->end; item++)
        item->change->discarded &= !map_find(&digests, digest_bytes(&item->change->before.digest));
}

static void excuse_held(Account *account)
{
    Map asked = map_new(account->tree->arena);
    for (const Item *item = account->items; item < account->end; item++) {
        Checkout *checkout =
            item->change->discarded ? tree_checkout(account->tree, item->seen.path) : NULL;
        if (checkout && checkout->repo.git_dir.len &&
            !map_put(&asked, checkout->repo.git_dir)->number++)
            excuse_held_by(account, checkout);
    }
}

/* A file that still has some of another's work in it is not the session's; nor is work that comes
 * back, as from a stash. */
static void claim(Account *account, const Item *item)
{
    KeptTree *tree = account->tree;
    const Change *change = item->change;
    const IndexEntry *now =
        version_has_content(&change->after) ? index_find(&tree->index, item->seen.path) : NULL;
    if (!now || !version_eq(&now->version, &change->after) || keeps_content(change) ||
        change->doubt == DOUBT_PERSON || (item->was_theirs && !change->discarded) ||
        copies_are_work(tree->kept, &change->after))
        return;
    IndexEntry entry = *now;
    entry.owner = account->owner;
    index_put(&tree->index, item->seen.path, entry);
}

static void disown_heirs(Account *account)
{
    Index *index = &account->tree->index;
    for (size_t i = 0; i < account->heirs.entries.count; i++) {
        Str path = account->heirs.entries.items[i].key;
        const IndexEntry *known = index_find(index, path);
        if (!known)
            continue;
        IndexEntry entry = *known;
        entry.owner = 0;
        index_put(index, path, entry);
    }
}

/* A file there is kept only when a call names it, and then among the loose ones. */
static bool is_build_output(KeptTree *tree, Str path)
{
    const Checkout *checkout = tree_is_loose(tree) ? tree_checkout(tree, path) : NULL;
    if (!checkout || !checkout->repo.git_dir.len)
        return false;
    Str folders = path_parent(str_skip(tree_absolute(tree, path), checkout->prefix));
    for (Str name; str_next(&folders, '/', &name);)
        if (made_folder_if_ignored(name))
            return true;
    return false;
}

/* Whether the repository that held the file's content has gone too. */
static bool has_lost_repository(KeptTree *tree, const Item *item)
{
    if (!(item->seen.before.marks & MARK_NESTED))
        return item->change->before.custody == CUSTODY_GIT && !item->change->repository.len;
    const Checkout *checkout = tree_checkout(tree, item->seen.path);
    return checkout->referable || !checkout->repo.git_dir.len;
}

static bool is_theirs(const Account *account, const Item *item)
{
    IndexEntry before = item->seen.before;
    if (has_lost_repository(account->tree, item))
        before.marks = 0;
    return before.owner != account->owner && !is_build_output(account->tree, item->seen.path) &&
           entry_is_unsaved(item->seen.path, &before);
}

static void find_lost_work(Account *account)
{
    Kept *kept = account->tree->kept;
    for (Item *item = account->items; item < account->end; item++) {
        const Change *change = item->change;
        item->was_theirs = is_theirs(account, item);
        if (!change->before.mode && change->after.size > 0)
            map_put(&account->added, item->seen.path);
        if (item->was_theirs && version_has_content(&change->after) && change->removed != 0)
            kept_expect_blob(kept, change->repository, &change->before.blob, change->before.size);
    }
    for (Item *item = account->items; item < account->end; item++) {
        Change *change = item->change;
        change->discarded = item->was_theirs && change->doubt != DOUBT_PERSON &&
                            !keeps_content(change) && loses_content(account, item);
        if (change->discarded || (item->was_theirs && !change->after.mode))
            copies_mark_work(kept, &change->before);
        arena_reset(&account->scratch);
    }
    for (const Item *item = account->items; item < account->end; item++)
        claim(account, item);
    disown_heirs(account);
    excuse_moved(account);
    excuse_held(account);
}

Changes open_call_account(KeptTree *tree, OpenCall *call)
{
    Arena *arena = tree->arena;
    Sightings net = net_sightings(arena, &call->sightings);
    call->sightings.count = 0;
    call->changed = true;
    if (net.count == 0)
        return (Changes){0};
    Changes changes = {arena_array(arena, net.count, sizeof(Change)), net.count, net.count};
    Account account = {.tree = tree,
                       .call = call,
                       .owner = owner_of_session(call->name.session),
                       .items = arena_array(arena, net.count, sizeof(Item)),
                       .added = map_new(arena),
                       .moved_lines = map_new(arena),
                       .own_lines = map_new(arena),
                       .heirs = map_new(arena)};
    account.end = account.items + net.count;
    Str repository = tree_is_loose(tree) ? STR("") : tree_checkout(tree, STR(""))->repo.common_dir;
    for (size_t i = 0; i < net.count; i++) {
        const Sighting *seen = &net.items[i];
        Change *change = &changes.items[i];
        *change = (Change){.path = tree_absolute(tree, seen->path),
                           .before = seen->before.version,
                           .after = seen->after,
                           .doubt = seen->doubt,
                           .repository = repository};
        account.items[i] = (Item){.seen = *seen, .change = change};
        if (needs_comparing(change))
            changes_expect_texts(tree->kept, &(Changes){change, 1, 1});
    }
    for (size_t i = 0; i < changes.count; i++)
        count_lines(&account, &changes.items[i]);
    find_lost_work(&account);
    arena_free(&account.scratch);
    return changes;
}
