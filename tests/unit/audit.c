#include <fcntl.h>
#include <unistd.h>

#include "audit/bundle/bundle.h"
#include "base/system/path.h"
#include "ledger/ledger.h"
#include "tests/support/check.h"
#include "tests/support/parsers_agree.h"

static Str leaf(Arena *arena, size_t index)
{
    return arena_format(arena, "leaf-%zu", index);
}

/* RFC 6962's definition, word for word. */
static Digest defined_root(Arena *arena, size_t first, size_t count)
{
    if (count == 1)
        return sha256_parts((Str[]){STR("\0"), leaf(arena, first)}, 2);
    size_t split = 1;
    while (split * 2 < count)
        split *= 2;
    Digest left = defined_root(arena, first, split);
    Digest right = defined_root(arena, first + split, count - split);
    return sha256_parts((Str[]){STR("\1"), digest_bytes(&left), digest_bytes(&right)}, 3);
}

TEST(every_earlier_root_is_the_defined_one)
{
    MerkleTree tree = {0};
    for (size_t i = 0; i < 130; i++)
        merkle_add(&tree, arena, leaf(arena, i));
    CHECK(digest_eq(merkle_root(&tree, 0), sha256(STR(""))));
    for (size_t size = 1; size <= 130; size++)
        CHECK(digest_eq(merkle_root(&tree, (int64_t)size), defined_root(arena, 0, size)));
}

TEST(an_outline_knows_the_true_root_wherever_it_passes)
{
    MerkleTree tree = {0};
    for (size_t i = 0; i < 200; i++)
        merkle_add(&tree, arena, leaf(arena, i));
    for (int round = 0; round < 100; round++) {
        MerkleTree outline = {.is_outline = true};
        while (outline.size < tree.size) {
            int64_t done = outline.size, count = (int64_t)1 << check_random(6);
            if (done % count)
                CHECK(!merkle_add_subtree(&outline, arena, count, sha256(STR(""))));
            if (done % count || done + count > tree.size)
                merkle_add(&outline, arena, leaf(arena, (size_t)done));
            else
                CHECK(
                    merkle_add_subtree(&outline, arena, count, merkle_subtree(&tree, done, count)));
            CHECK(digest_eq(merkle_root(&outline, outline.size), merkle_root(&tree, outline.size)));
            CHECK(merkle_knows(&outline, done + 1) == (outline.size == done + 1));
        }
    }
}

/* As Go's sumdb/note signs it. */
#define KNOWN_NOTE                                                                                 \
    "example.com/ledger\n7\nCwB/uRXrmyoUb1SxyG7FO2ZPjkVbdmCwtu4T7cDZIcA=\n\n"                      \
    "\xE2\x80\x94 example.com/ledger k3J95ldZwMsElorze2ouaBnL9hbYDi2nS4MpvIQX/+w9DP/wKuN+qD+vT5vV" \
    "WuyeQAjBf0KVE4Xyd0yAHOeO/ajZKQk=\n"

TEST(signs_the_known_checkpoint_and_skips_other_signatures)
{
    SigningKey key;
    Checkpoint checkpoint;
    Str secret =
        STR("PRIVATE+KEY+example.com/ledger+93727de6+AQABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f");
    if (!CHECK(signing_key_parse(arena, secret, STR(""), &key, NULL)) ||
        !CHECK(checkpoint_make(arena, &key, 7, defined_root(arena, 0, 7), &checkpoint, NULL)))
        return;
    CHECK_STR(public_key_text(arena, &key.public),
              "example.com/ledger+93727de6+AQOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4");
    CHECK_STR(checkpoint.bytes, KNOWN_NOTE);
    KeyList keys = {&key.public, 1, 1}, none = {0};
    CHECK(checkpoint_parse(arena, STR(KNOWN_NOTE "\xE2\x80\x94 witness AAAAAAAA\n"), &checkpoint,
                           NULL));
    CHECK_INT(note_check(arena, &checkpoint.note, checkpoint.origin, &keys), NOTE_SIGNED);
    CHECK_INT(note_check(arena, &checkpoint.note, checkpoint.origin, &none), NOTE_UNKNOWN_SIGNER);
}

static Str add_session(Arena *arena, Home *home, Str id, Str policy)
{
    Ledger ledger;
    CHECK(ledger_open(&ledger, arena, home, id, 0, NULL));
    for (int i = 0; i < 2; i++) {
        Draft draft = draft_new(arena, i ? KIND_CALL : KIND_SESSION, "hook");
        json_put_some(&draft.head, "policy", i ? policy : STR(""));
        json_put_text(&draft.body, "text", "hello");
        chain_add(&ledger.chain, &draft);
    }
    CHECK(ledger_commit(&ledger, SEAL_NOW, NULL));
    ledger_close(&ledger);
    return ledger.chain.path;
}

static bool passes(Str home, Str store)
{
    Arena arena = {0};
    Roster none = roster_new(&arena);
    AnchorSet anchors = {0};
    Audit audit = audit_begin(&arena, archive_of_home(&arena, home), &none);
    bool fetched = anchors_fetch(&arena, store, &audit.logs, &anchors, NULL);
    anchors_check_signatures(&arena, &anchors.anchors, &audit.keys);
    audit_run(&audit, &anchors, STR(""));
    bool passed = !fetched || audit.problems.count == 0;
    arena_free(&arena);
    return passed;
}

static void flip_each_byte(Arena *arena, Str path, Str home, Str store)
{
    Str bytes;
    CHECK(file_read(arena, path.ptr, 1 << 20, &bytes, NULL) && bytes.len > 0);
    int fd = open(path.ptr, O_WRONLY);
    for (size_t i = 0; i < bytes.len; i++) {
        char flipped = (char)(bytes.ptr[i] ^ 1 << check_random(8));
        check_context(arena_format(arena, "byte %zu of %s as %#x", i, path.ptr, flipped & 255));
        fd_write_at(fd, (Str){&flipped, 1}, (int64_t)i);
        /* A key file's last line feed may become other white space and mean the same. */
        CHECK(!passes(home, store) ||
              (str_ends(path, STR(".pub")) && i + 1 == bytes.len && is_space(flipped)));
        fd_write_at(fd, (Str){bytes.ptr + i, 1}, (int64_t)i);
    }
    close(fd);
    CHECK(passes(home, store));
}

TEST(a_flip_in_any_byte_of_an_anchored_home_is_caught)
{
    Home *home = home_new(arena, check_folder(arena));
    Str where = check_folder(arena), snapshot = STR("version: 1\n");
    DigestHex policy = sha256_hex(snapshot);
    CHECK(home_store_policy(home, digest_hex_str(&policy), snapshot, NULL));
    Str first = add_session(arena, home, STR("a"), digest_hex_str(&policy));
    Str second = add_session(arena, home, STR("b"), digest_hex_str(&policy));
    Checkpoint checkpoint;
    Store store;
    StoreObjectList anchors = {0};
    Error error;
    if (!CHECK(checkpoint_sign(arena, home, STR(""), &checkpoint, &error) &&
               store_open(arena, where, &store, &error) &&
               store_put(&store, anchor_name(arena, &checkpoint), checkpoint.bytes, PUT_PUBLIC,
                         &error) &&
               store_list(&store, STR(""), &anchors, &error) && anchors.count == 1) ||
        !anchors.items)
        return;
    Str files[] = {first,
                   second,
                   home_path(home, arena, "seals.jsonl"),
                   home_path(home, arena, CHECKPOINT_FILE),
                   home_path(home, arena, PUBLIC_KEYS_FILE),
                   arena_format(arena, "%s/policies/%s", home->path.ptr, policy.text),
                   path_join(arena, where, anchors.items[0].name)};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        flip_each_byte(arena, files[i], home->path, where);
}

TEST(zeros_from_a_power_cut_are_a_crash_only_past_the_last_seal)
{
    Home *home = home_new(arena, check_folder(arena));
    Str path = add_session(arena, home, STR("a"), STR(""));
    StoredSession session = {0};
    CHECK(source_find(arena, home->path, STR("a"), &session));
    static const char zeros[2048];
    int fd = open(path.ptr, O_WRONLY);
    fd_write_at(fd, STR("rest of a line\"}}\n"), sizeof zeros);
    ChainCheck check = verify_session(arena, &session);
    CHECK_STR(verify_summary(arena, &check), "intact: 2 records, 2 sealed");
    CHECK(check.torn_bytes > 0);
    fd_write_at(fd, (Str){zeros, 512}, 512);
    close(fd);
    CHECK_STR(str_from(verify_session(arena, &session).fault), "truncated");
}

TEST(the_quick_parser_accepts_only_what_the_general_one_does)
{
    static const char *const pieces[] = {
        "\"",          ",",           ":",       "{",    "}",       "[",           "]",
        "\\",          " ",           "\t",      "0",    "-",       ".5",          "e",
        "\x80",        "!",           "",        "null", "\\u0061", "\"hash\":\"", ",\"hash\":\"",
        "\"body\":1,", "\"kind\":2,", "\"v\":1,"};
    Str start = STR(
        "{\"v\":1,\"seq\":20,\"kind\":\"call\",\"ran\":false,\"rules\":[\"a\"],\"of\":[],"
        "\"p\":{\"n\":1,\"m\":\"x\"},\"x\":true,\"hash\":\"" RECORD_FIRST_PREV "\",\"body\":{}}");
    int accepted = 0;
    for (int round = 0; round < 100000; round++) {
        Str line = start;
        for (size_t edits = check_random(3); edits > 0; edits--) {
            size_t at = check_random(line.len);
            line = arena_format(arena, "%.*s%s%.*s", STR_ARG(str_take(line, at)),
                                pieces[check_random(COUNT_OF(pieces))],
                                STR_ARG(str_skip(line, at + check_random(3))));
        }
        accepted += head_read_plain(line, &(Record){0}, &(HeadMembers){0}) && line.ptr != start.ptr;
        check_context(line);
        CHECK(parsers_agree(line));
        arena_reset(arena);
    }
    CHECK(accepted > 1000);
}
