#include "audit/sign/anchors.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

#include "audit/store/store_kinds.h"
#include "base/system/path.h"
#include "base/text/buf.h"

enum { LONGEST_FOLDER = 160 };

Str origin_folder(Arena *arena, Str origin)
{
    Buf name = buf_new(arena);
    bool exact = origin.len <= LONGEST_FOLDER;
    for (size_t i = 0; i < origin.len && i < LONGEST_FOLDER; i++) {
        char c = origin.ptr[i];
        /* git refuses ".." and a leading dot in a branch's name. */
        bool plain = is_alnum(c) || (i > 0 && (c == '-' || (c == '.' && origin.ptr[i - 1] != '.')));
        exact = exact && (plain || c == '/');
        buf_add_char(&name, plain ? c : '_');
    }
    if (!exact || str_ends(origin, STR(".")) || str_ends(origin, STR(".lock")))
        buf_format(&name, "-%.8s", sha256_hex(origin).text);
    return buf_str(&name);
}

Str anchor_name(Arena *arena, const Checkpoint *checkpoint)
{
    /* Named by its content, so a second history lands beside the first and gives itself away. */
    return arena_format(arena, "%s/%012" PRId64 "-%.16s" ANCHOR_SUFFIX,
                        origin_folder(arena, checkpoint->origin).ptr, checkpoint->size,
                        sha256_hex(checkpoint->bytes).text);
}

Str offer_name(Arena *arena, const PublicKey *key)
{
    return arena_format(arena, "%s/key-%.16s" OFFER_SUFFIX, origin_folder(arena, key->name).ptr,
                        sha256_hex(public_key_text(arena, key)).text);
}

static bool starts_with_any(Str folder, const StrList *prefixes)
{
    for (size_t i = 0; i < prefixes->count; i++)
        if (str_starts(folder, prefixes->items[i]))
            return true;
    return false;
}

/* A fleet's store holds far more of others' anchors than of one home's. */
static int64_t drop_other_logs(Arena *arena, StoreObjectList *objects, const LogNames *wanted)
{
    StrList folders = {0};
    for (size_t i = 0; i < wanted->origins.count; i++)
        str_list_add(arena, &folders, origin_folder(arena, wanted->origins.items[i]));
    for (size_t i = 0; i < wanted->places.count; i++)
        str_list_add(arena, &folders, origin_folder(arena, wanted->places.items[i]));
    size_t kept = 0, count = objects->count;
    for (size_t i = 0; i < count; i++) {
        Str folder = path_name(path_parent(objects->items[i].name));
        if (!str_starts(folder, STR("hooktally_")) || starts_with_any(folder, &folders))
            objects->items[kept++] = objects->items[i];
    }
    objects->count = kept;
    return (int64_t)(count - kept);
}

typedef struct {
    Store store;
    StoreObjectList objects;
    Anchor *anchors;
    atomic_bool failed;
    Error *error;
} Fetch;

static void fetch_one(void *context, size_t index, Worker worker)
{
    Fetch *fetch = context;
    const StoreObject *object = &fetch->objects.items[index];
    Anchor *anchor = &fetch->anchors[index];
    *anchor = (Anchor){.name = object->name,
                       .time_ms = object->time_ms,
                       .witness = fetch->store.kind == STORE_S3 ? WITNESS_S3 : WITNESS_WRITER,
                       .remote = fetch->store.kind != STORE_FOLDER};
    if (fetch->failed)
        return;
    Arena scratch = {0};
    Str bytes;
    Error error;
    bool got = store_get(&fetch->store, (Worker){worker.number, &scratch}, object, CHECKPOINT_LIMIT,
                         &bytes, &error);
    bool was_read = got || error.code == EFBIG;
    bool parsed = got && checkpoint_parse(&scratch, arena_copy(worker.arena, bytes),
                                          &anchor->checkpoint, &error);
    anchor->digest = sha256(got ? bytes : object->name);
    arena_free(&scratch);
    anchor->in_bundle = anchor->checkpoint.manifest.len > 0;
    /* One file of another name, given by hand, is more likely the wrong file than a forgery. */
    if (!parsed && was_read && str_ends(object->name, STR(CHECKPOINT_FILE))) {
        anchor->malformed = arena_copy(worker.arena, str_from(error.message));
    } else if (!parsed && !atomic_exchange(&fetch->failed, true)) {
        *fetch->error = error;
        if (was_read)
            error_prefix(fetch->error, "%s is not a checkpoint", fetch->store.shown.ptr);
    }
}

bool anchors_fetch(Arena *arena, Str where, const LogNames *wanted, AnchorSet *set, Error *error)
{
    Fetch fetch = {.error = error};
    Store *store = &fetch.store;
    bool listed = store_open(arena, where, store, error) &&
                  store_list(store, STR(CHECKPOINT_FILE), &fetch.objects, error);
    if (listed) {
        set->skipped += wanted ? drop_other_logs(arena, &fetch.objects, wanted) : 0;
        size_t first = set->anchors.count;
        for (size_t i = 0; i < fetch.objects.count; i++)
            LIST_PUSH(arena, &set->anchors)->name = STR("");
        fetch.anchors = fetch.objects.count ? set->anchors.items + first : NULL;
        parallel_for(arena, fetch.objects.count,
                     store->kind == STORE_S3 ? S3_CONNECTIONS : EVERY_CORE, fetch_one, &fetch);
        set->unversioned |= store->unversioned;
        set->deleted += store->deleted;
        set->writable |= store->kind != STORE_S3 && access(store->address.ptr, W_OK) == 0;
        str_list_add(arena, &set->stores, store->shown);
    }
    store_close(store);
    return listed && !fetch.failed;
}

typedef struct {
    Anchor *anchors;
    const KeyList *keys;
} Signatures;

static void check_signature(void *context, size_t index, Worker worker)
{
    (void)worker;
    const Signatures *signatures = context;
    Anchor *anchor = &signatures->anchors[index];
    Arena scratch = {0};
    if (!anchor->malformed.len)
        anchor->signature = note_check(&scratch, &anchor->checkpoint.note,
                                       anchor->checkpoint.origin, signatures->keys);
    arena_free(&scratch);
}

void anchors_check_signatures(Arena *arena, AnchorList *anchors, const KeyList *keys)
{
    Signatures signatures = {anchors->items, keys};
    parallel_for(arena, anchors->count, EVERY_CORE, check_signature, &signatures);
}
