/* fill_fleet HOMES STORE MACHINES DAYS: simulates machines that each run a session a day, seal and
 * anchor it every hour, and send its bundle. Prints the roster. The first machine also signs a
 * second history, and the last sends nothing. */
#include <stdio.h>

#include "audit/bundle/bundle.h"
#include "base/system/path.h"
#include "ledger/ledger.h"

static Error error;

static void require(bool held)
{
    if (!held)
        fatal(error.message);
}

static void run_day(Arena *arena, Home *home, Str id, Str key_file, Str folder)
{
    Ledger ledger;
    require(ledger_open(&ledger, arena, home, id, 0, &error));
    for (int hour = 0; hour < 24; hour++) {
        Draft draft = draft_new(arena, hour % 23 ? KIND_PROMPT : KIND_SESSION, "hook");
        draft.event = hour == 0 ? "start" : hour == 23 ? "end" : NULL;
        json_put_text(&draft.body, "text", "Make the failing test pass.");
        chain_add(&ledger.chain, &draft);
        require(ledger_commit(&ledger, SEAL_NOW, &error));
    }
    ledger_close(&ledger);
    BundleRequest request = {.key_file = key_file};
    Audit audit;
    require(source_find(arena, home->path, id, LIST_PUSH(arena, &request.sessions)) &&
            bundle_write(arena, home, &request,
                         arena_format(arena, "%s/%s.tar", folder.ptr, id.ptr), &audit, &error));
}

static void add_anchor(Arena *arena, const SigningKey *key, int64_t size, Digest root, Str folder)
{
    Checkpoint checkpoint;
    require(checkpoint_make(arena, key, size, root, &checkpoint, &error));
    Str path = arena_format(arena, "%s/%012lld-%.16s.checkpoint", folder.ptr, (long long)size,
                            digest_hex(root).text);
    require(file_replace(path.ptr, checkpoint.bytes, 0644, SYNC_NONE, &error));
}

static void run_machine(Arena *arena, const SigningKey *key, char **argv, int64_t days, bool forks)
{
    Home *home = home_new(arena, path_join(arena, str_from(argv[1]), key->public.name));
    Str folder = path_join(arena, str_from(argv[2]), key->public.name);
    Str key_file = home_path(home, arena, "key");
    require(folder_make(home->path.ptr, 0700, &error) && folder_make(folder.ptr, 0755, &error) &&
            file_replace(key_file.ptr, signing_key_text(arena, key), 0600, SYNC_NONE, &error));
    for (long long day = 1; day <= days; day++)
        run_day(arena, home, arena_format(arena, "day%lld", day), key_file, folder);
    const MerkleTree *tree = &seal_table_load(arena, archive_of_home(arena, home->path))->tree;
    for (int64_t size = 1; size <= tree->size; size++)
        add_anchor(arena, key, size, merkle_root(tree, size), folder);
    if (forks)
        add_anchor(arena, key, tree->size, sha256(STR("another history")), folder);
    require(folder_remove(home->path.ptr, &error));
}

int main(int argc, char **argv)
{
    int64_t machines = 0, days = 0;
    if (argc != 5 || !str_to_int(str_from(argv[3]), &machines) ||
        !str_to_int(str_from(argv[4]), &days))
        fatal("usage: fill_fleet HOMES STORE MACHINES DAYS");
    for (long long number = 1; number <= machines; number++) {
        Arena arena = {0};
        SigningKey key;
        require(signing_key_generate(arena_format(&arena, "machine-%lld", number), &key, &error));
        puts(public_key_text(&arena, &key.public).ptr);
        if (number < machines)
            run_machine(&arena, &key, argv, days, number == 1);
        arena_free(&arena);
    }
    return 0;
}
