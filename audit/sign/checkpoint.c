#include "audit/sign/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <openssl/crypto.h>
#include <string.h>

#include "audit/verify/seal_table.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/text/base64.h"
#include "ledger/seals.h"

#define ORIGIN_PREFIX "hooktally/"
#define MANIFEST_LINE "manifest "

enum { KEY_FILE_LIMIT = 64 << 10, SIGNING_WAIT_MS = 60000 };

bool checkpoint_parse(Arena *scratch, Str bytes, Checkpoint *checkpoint, Error *error)
{
    *checkpoint = (Checkpoint){.bytes = bytes};
    if (!note_parse(scratch, bytes, &checkpoint->note, error))
        return false;
    Str rest = checkpoint->note.text, size, encoded, root;
    if (!str_next(&rest, '\n', &checkpoint->origin) || !str_next(&rest, '\n', &size) ||
        !str_next(&rest, '\n', &encoded) || checkpoint->origin.len == 0)
        return fail(error, "it lacks an origin, a size or a root");
    if (!str_to_int(size, &checkpoint->size) || !is_digit(size.ptr[0]) ||
        (size.ptr[0] == '0' && size.len > 1))
        return fail(error, "its size is not a plain number");
    if (!base64_decode(scratch, encoded, &root) || root.len != DIGEST_SIZE)
        return fail(error, "its root is not 32 bytes in base64");
    memcpy(checkpoint->root.bytes, root.ptr, DIGEST_SIZE);
    for (Str line; str_next(&rest, '\n', &line);)
        if (str_eat(&line, STR(MANIFEST_LINE)))
            checkpoint->manifest = line;
    return true;
}

static bool sign_text(Arena *arena, const SigningKey *key, Str text, Checkpoint *checkpoint,
                      Error *error)
{
    Str note;
    return note_sign(arena, text, key, &note, error) &&
           checkpoint_parse(arena, note, checkpoint, error);
}

bool checkpoint_make(Arena *arena, const SigningKey *key, int64_t size, Digest root,
                     Checkpoint *checkpoint, Error *error)
{
    Str text = arena_format(arena, "%.*s\n%" PRId64 "\n%s\n", STR_ARG(key->public.name), size,
                            base64_encode(arena, digest_bytes(&root)).ptr);
    return sign_text(arena, key, text, checkpoint, error);
}

bool checkpoint_fits(const Checkpoint *checkpoint, const MerkleTree *tree)
{
    return merkle_knows(tree, checkpoint->size) &&
           digest_eq(merkle_root(tree, checkpoint->size), checkpoint->root);
}

bool archive_is_signed(const Archive *archive, Arena *arena, const KeyList *keys,
                       Checkpoint *checkpoint)
{
    Str text;
    return archive_read(archive, arena, STR(CHECKPOINT_FILE), CHECKPOINT_LIMIT, &text, NULL) &&
           checkpoint_parse(arena, text, checkpoint, NULL) &&
           note_check(arena, &checkpoint->note, checkpoint->origin, keys) == NOTE_SIGNED;
}

static void add_plain(Buf *out, Str name)
{
    name = name.len ? str_take(name, 48) : STR("unknown");
    for (size_t i = 0; i < name.len; i++)
        buf_add_char(out, is_alnum(name.ptr[i]) || name.ptr[i] == '.' ? name.ptr[i] : '-');
    buf_add_char(out, '/');
}

Str origin_place_of_home(Arena *arena, Str home)
{
    Buf place = buf_new(arena);
    buf_add(&place, STR(ORIGIN_PREFIX));
    add_plain(&place, machine_name(arena));
    add_plain(&place, user_name(arena));
    Digest folder = sha256(path_real(arena, path_resolve(arena, path_current(arena), home)));
    buf_add_hex(&place, folder.bytes, 4);
    buf_add_char(&place, '/');
    return buf_str(&place);
}

Str origin_place(Str origin)
{
    return str_starts(origin, STR(ORIGIN_PREFIX))
               ? str_take(origin, str_find_last_char(origin, '/') + 1)
               : STR("");
}

/* Whole, it names one log for good: a home that is wiped starts another. */
static bool load_origin(Arena *arena, Home *home, Str *origin, Error *error)
{
    Str path = home_path(home, arena, "keys/origin");
    if (!file_exists(path.ptr)) {
        unsigned char unique[4];
        random_bytes(unique, sizeof unique);
        Buf fresh = buf_new(arena);
        buf_add(&fresh, origin_place_of_home(arena, home->path));
        buf_add_hex(&fresh, unique, sizeof unique);
        buf_add_char(&fresh, '\n');
        if (!file_replace(path.ptr, buf_str(&fresh), 0600, SYNC_FULL, error))
            return false;
    }
    if (!file_read(arena, path.ptr, KEY_FILE_LIMIT, origin, error))
        return false;
    *origin = str_trim(*origin);
    return true;
}

static bool create_key(Str path, Str origin, Error *error)
{
    Arena secret = {0};
    SigningKey key;
    bool created = signing_key_generate(origin, &key, error);
    if (created) {
        Str text = arena_format(&secret, "%s\n", signing_key_text(&secret, &key).ptr);
        created = file_create(path.ptr, text, 0600, SYNC_FULL, error);
    }
    signing_key_wipe(&key);
    arena_free(&secret);
    return created;
}

/* Earlier keys stay listed, since the anchors that they signed still count. */
static bool publish_key(Arena *arena, Home *home, const PublicKey *key, Error *error)
{
    Str path = home_path(home, arena, PUBLIC_KEYS_FILE), listed;
    Str line = arena_format(arena, "%s\n", public_key_text(arena, key).ptr);
    if (!file_read(arena, path.ptr, KEY_FILE_LIMIT, &listed, error) && error->code != ENOENT)
        return false;
    return str_contains(listed, line) ||
           file_replace(path.ptr, arena_format(arena, "%s%s", listed.ptr, line.ptr), 0600,
                        SYNC_FULL, error);
}

static bool load_key(Arena *arena, Home *home, Str key_file, SigningKey *key, Error *error)
{
    Str origin, text;
    Str path = key_file.len ? arena_copy(arena, key_file) : home_path(home, arena, "keys/signing");
    if (!load_origin(arena, home, &origin, error) ||
        (!key_file.len && !file_exists(path.ptr) && !create_key(path, origin, error)) ||
        !file_read(arena, path.ptr, KEY_FILE_LIMIT, &text, error))
        return false;
    bool parsed = signing_key_parse(arena, text, origin, key, error);
    OPENSSL_cleanse((char *)text.ptr, text.len);
    return parsed ? publish_key(arena, home, &key->public, error)
                  : fail_within(error, "%s", path.ptr);
}

/* Signers take turns under a lock of their own, so that hooks do not wait for them. */
static int lock_signing(Arena *arena, Home *home, Error *error)
{
    int made = home_lock(home, error);
    if (made < 0)
        return -1;
    fd_close(&made);
    if (!folder_make(home_path(home, arena, "keys").ptr, 0700, error))
        return -1;
    return file_lock(home_path(home, arena, "keys/lock").ptr, SIGNING_WAIT_MS, error);
}

/* How much of seals.jsonl is there to stay: under the home's lock no write is half done or about to
 * be taken back, and the sync covers a writer that was killed before its own. */
static bool settled_lines(Arena *arena, Home *home, int64_t *count, Error *error)
{
    int lock = home_lock(home, error);
    if (lock < 0)
        return false;
    Str path = home_path(home, arena, SEALS_FILE);
    Chain chain;
    bool settled = chain_open(&chain, arena, home, path, STR(""), error);
    if (settled) {
        *count = chain.committed.seq;
        settled = fd_sync(chain.fd, SYNC_FULL) || fail_errno(error, "cannot sync %s", path.ptr);
        chain_close(&chain);
    }
    fd_close(&lock);
    return settled;
}

static bool refuse(Error *error)
{
    error_prefix(error, "will not sign a checkpoint (`hooktally verify` says more)");
    error->code = EBADMSG;
    return false;
}

static bool extends_last_checkpoint(Arena *arena, Str path, const SealTable *seals, Str *last_bytes,
                                    Error *error)
{
    if (seals->check.state != CHAIN_INTACT)
        return fail(error, SEALS_FILE " is %s", verify_summary(arena, &seals->check).ptr) ||
               refuse(error);
    if (!file_read(arena, path.ptr, CHECKPOINT_LIMIT, last_bytes, error))
        return error->code == ENOENT;
    Checkpoint last;
    if (!checkpoint_parse(arena, *last_bytes, &last, error))
        return fail_within(error, "%s", path.ptr) || refuse(error);
    return checkpoint_fits(&last, &seals->tree) ||
           fail(error, "the seals do not extend the %" PRId64 " that were signed before",
                last.size) ||
           refuse(error);
}

static bool sign_locked(Arena *arena, Home *home, Str key_file, Checkpoint *checkpoint,
                        Error *error)
{
    int64_t size = 0;
    if (!settled_lines(arena, home, &size, error))
        return false;
    Arena scratch = {0};
    const SealTable *seals = seal_table_load(&scratch, archive_of_home(&scratch, home->path));
    Str path = home_path(home, arena, CHECKPOINT_FILE), last;
    size = size < seals->tree.size ? size : seals->tree.size;
    SigningKey key;
    bool done =
        extends_last_checkpoint(arena, path, seals, &last, error) &&
        (size > 0 || fail(error, "nothing has been sealed in %s yet", home->path.ptr)) &&
        load_key(arena, home, key_file, &key, error) &&
        checkpoint_make(arena, &key, size, merkle_root(&seals->tree, size), checkpoint, error) &&
        (str_eq(last, checkpoint->bytes) ||
         file_replace(path.ptr, checkpoint->bytes, 0600, SYNC_FULL, error));
    signing_key_wipe(&key);
    arena_free(&scratch);
    return done;
}

bool checkpoint_sign(Arena *arena, Home *home, Str key_file, Checkpoint *checkpoint, Error *error)
{
    int lock = lock_signing(arena, home, error);
    bool done = lock >= 0 && sign_locked(arena, home, key_file, checkpoint, error);
    fd_close(&lock);
    return done;
}

static bool fetch_key(Arena *arena, Home *home, Str key_file, SigningKey *key, Error *error)
{
    *key = (SigningKey){0};
    int lock = lock_signing(arena, home, error);
    bool loaded = lock >= 0 && load_key(arena, home, key_file, key, error);
    fd_close(&lock);
    return loaded;
}

bool checkpoint_sign_manifest(Arena *arena, Home *home, Str key_file, const Checkpoint *plain,
                              Str manifest, Checkpoint *checkpoint, Error *error)
{
    Str text = arena_format(arena, "%.*s" MANIFEST_LINE "%s\n", STR_ARG(plain->note.text),
                            sha256_hex(manifest).text);
    SigningKey key;
    bool done = fetch_key(arena, home, key_file, &key, error) &&
                sign_text(arena, &key, text, checkpoint, error);
    signing_key_wipe(&key);
    return done;
}

bool checkpoint_key(Arena *arena, Home *home, Str key_file, PublicKey *key, Error *error)
{
    SigningKey pair;
    bool loaded = fetch_key(arena, home, key_file, &pair, error);
    *key = pair.public;
    signing_key_wipe(&pair);
    return loaded;
}
