#include "audit/bundle/erase.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "ledger/ledger.h"
#include "ledger/reserve.h"

/* So many pairs of ten-digit numbers still fit in a head. */
enum { RANGES_PER_RECORD = 128, ERASE_WAIT_MS = 60000 };

typedef struct {
    Arena arena;
    Home *home;
    ErasePlan plan;
    EraseAct act;
    Ledger ledger; /* for seals.jsonl, its chain and the home's lock */
    Str copy_path;
    ChainCopy copy;
} Eraser;

static bool take_chain(Eraser *eraser, Error *error)
{
    Ledger *ledger = &eraser->ledger;
    if (eraser->plan.session.len)
        return ledger_open(ledger, &eraser->arena, eraser->home, eraser->plan.session,
                           VERB_LOCK_WAIT_MS, error);
    ledger->lock = home_lock(eraser->home, error);
    return ledger->lock >= 0 && chain_open(&ledger->chain, &eraser->arena, eraser->home,
                                           eraser->plan.path, STR(""), error);
}

static bool commit(Eraser *eraser, Sealing sealing, Error *error)
{
    return eraser->plan.session.len ? ledger_commit(&eraser->ledger, sealing, error)
                                    : chain_commit(&eraser->ledger.chain, SYNC_FULL, error);
}

static bool remove_cache(Eraser *eraser, Error *error)
{
    return eraser->plan.session.len == 0 ||
           folder_remove(
               home_session_path(eraser->home, &eraser->arena, eraser->plan.session, CACHE_FOLDER)
                   .ptr,
               error);
}

/* Turns a torn tail into a repair record, which can be erased like any other, and then plans again
 * if the chain is no longer the one that was planned for. */
static bool settle(Eraser *eraser, Error *error)
{
    const Chain *chain = &eraser->ledger.chain;
    bool settled = take_chain(eraser, error) && remove_cache(eraser, error) &&
                   commit(eraser, SEAL_LATER, error);
    eraser->copy.end = chain->size;
    int64_t records = chain->committed.seq;
    ledger_close(&eraser->ledger);
    if (!settled || records == eraser->plan.records)
        return settled;
    Arena *arena = &eraser->arena;
    StoredSession session;
    bool is_session = source_find(arena, eraser->home->path, eraser->plan.session, &session);
    if (!erase_plan(arena, archive_of_home(arena, eraser->home->path), is_session ? &session : NULL,
                    eraser->plan.choice, &eraser->plan, error))
        return false;
    /* What came after the lock was let go is not part of this erasure. */
    RangeList *ranges = &eraser->plan.ranges;
    while (ranges->count && ranges->items[ranges->count - 1].first > records)
        ranges->count--;
    if (ranges->count && ranges->items[ranges->count - 1].last > records)
        ranges->items[ranges->count - 1].last = records;
    return true;
}

static bool copy_part(Eraser *eraser, Error *error)
{
    return (chain_copy(&eraser->copy) && fd_sync(eraser->copy.to, SYNC_FULL)) ||
           fail_errno(error, "cannot write %s", eraser->copy_path.ptr);
}

static bool start_copy(Eraser *eraser, Error *error)
{
    ChainCopy *copy = &eraser->copy;
    unlink(eraser->copy_path.ptr);
    copy->to = open(eraser->copy_path.ptr, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (copy->to < 0)
        return fail_errno(error, "cannot write %s", eraser->copy_path.ptr);
    struct stat status;
    copy->from = file_open_regular(eraser->plan.path.ptr, &status, error);
    if (copy->from >= 0 && geteuid() == 0 && fchown(copy->to, status.st_uid, status.st_gid) != 0)
        return fail_errno(error, "cannot give %s to the ledger's owner", eraser->copy_path.ptr);
    copy->drop = eraser->plan.ranges.items;
    copy->drop_count = eraser->plan.ranges.count;
    return copy->from >= 0 && copy_part(eraser, error);
}

static void add_erase_records(Eraser *eraser)
{
    const RangeList *ranges = &eraser->plan.ranges;
    for (size_t next = 0; next < ranges->count;) {
        Draft draft = draft_new(&eraser->arena, KIND_ERASE, "cli");
        draft.event = eraser->act.event;
        draft.agent = STR("main");
        json_open_array(&draft.head, "ranges");
        for (size_t count = 0; count < RANGES_PER_RECORD && next < ranges->count; count++, next++) {
            json_open_array(&draft.head, NULL);
            json_put_int(&draft.head, NULL, ranges->items[next].first);
            json_put_int(&draft.head, NULL, ranges->items[next].last);
            json_close_array(&draft.head);
        }
        json_close_array(&draft.head);
        buf_add(&draft.body, eraser->act.actor);
        json_put_some(&draft.body, "reason", eraser->act.reason);
        chain_add(&eraser->ledger.chain, &draft);
    }
}

static bool finish_under_lock(Eraser *eraser, Error *error)
{
    ChainCopy *copy = &eraser->copy;
    int64_t modified_ms = eraser->ledger.chain.modified_ms;
    bool still_closed = eraser->plan.closed && eraser->ledger.chain.size == copy->end;
    add_erase_records(eraser);
    if (!commit(eraser, still_closed ? SEAL_CLOSED : SEAL_NOW, error))
        return false;
    *copy = (ChainCopy){
        .from = copy->from, .to = copy->to, .start = copy->end, .end = eraser->ledger.chain.size};
    /* The cache holds offsets into the old file, so it must be gone before the new one is there. */
    if (!copy_part(eraser, error) || !remove_cache(eraser, error))
        return false;
    /* Erasing is no activity of the session's, and must not make it the latest. */
    struct timespec modified = {modified_ms / SECOND_MS, modified_ms % SECOND_MS * 1000000};
    futimens(copy->to, (struct timespec[]){modified, modified});
    if (rename(eraser->copy_path.ptr, eraser->plan.path.ptr) != 0)
        return fail_errno(error, "cannot replace %s", eraser->plan.path.ptr);
    return folder_sync_parent(eraser->plan.path.ptr, error);
}

static bool apply(Home *home, const ErasePlan *plan, EraseAct act, Error *error)
{
    Eraser eraser = {.home = home,
                     .plan = *plan,
                     .act = act,
                     .ledger = {.lock = -1, .chain.fd = -1},
                     .copy = {.from = -1, .to = -1}};
    eraser.copy_path = arena_format(&eraser.arena, "%s.new", plan->path.ptr);
    bool done =
        settle(&eraser, error) && (eraser.plan.ranges.count == 0 ||
                                   (start_copy(&eraser, error) && take_chain(&eraser, error) &&
                                    finish_under_lock(&eraser, error)));
    ledger_close(&eraser.ledger);
    fd_close(&eraser.copy.from);
    fd_close(&eraser.copy.to);
    unlink(eraser.copy_path.ptr);
    for (size_t i = 0; done && i < eraser.plan.side_files.count; i++)
        done = folder_remove(eraser.plan.side_files.items[i].ptr, error);
    arena_free(&eraser.arena);
    return done;
}

/* A hook may refill the folder while it is being emptied. */
static bool remove_home_cache(Home *home, Error *error)
{
    const char *cache = home_path(home, home->arena, CACHE_FOLDER).ptr;
    return folder_remove(cache, error) || error->code == ENOTEMPTY;
}

int erase_lock(const Home *home, Arena *arena, Error *error)
{
    return file_lock(home_path(home, arena, "erase.lock").ptr, ERASE_WAIT_MS, error);
}

/* On a full disk, each chain that is done makes room for one that did not fit before. */
static bool apply_all(Home *home, const ErasePlanList *plans, EraseAct act, Error *error)
{
    bool *done = arena_array(home->arena, plans->count, sizeof *done);
    for (size_t left = plans->count, before; left;) {
        before = left;
        for (size_t i = 0; i < plans->count; i++) {
            if (done[i])
                continue;
            done[i] = apply(home, &plans->items[i], act, error);
            if (!done[i] && error->code != ENOSPC && error->code != EDQUOT)
                return false;
            left -= done[i];
        }
        if (left == before)
            return fail_within(error, "there is no room for a copy of what stays in the ledger; "
                                      "prune a smaller session first, or free some space");
    }
    return true;
}

bool erase_apply(Home *home, const ErasePlanList *plans, EraseAct act, Error *error)
{
    if (plans->count == 0)
        return true;
    int64_t reserved = reserve_release(home);
    int lock = erase_lock(home, home->arena, error);
    /* Before as well, since after a crash no body may be left to prompt another erasure. */
    bool done = lock >= 0 && remove_home_cache(home, error) && apply_all(home, plans, act, error);
    reserve_restore(home, reserved);
    fd_close(&lock);
    return done && remove_home_cache(home, error);
}
