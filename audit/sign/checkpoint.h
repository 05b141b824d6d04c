/* Checkpoints: a signed statement that seals.jsonl had so many lines, with this Merkle root.
 *
 * The format is C2SP's tlog-checkpoint. The origin, which names the home's log, is also the name of
 * the key that signs it. A bundle's has one extension line, which gives its manifest's digest. */
#ifndef AUDIT_SIGN_CHECKPOINT_H
#define AUDIT_SIGN_CHECKPOINT_H

#include "audit/sign/merkle.h"
#include "audit/sign/note.h"
#include "audit/verify/source.h"
#include "ledger/home.h"

#define CHECKPOINT_FILE "checkpoint"
#define PUBLIC_KEYS_FILE "keys/signing.pub"

enum { CHECKPOINT_LIMIT = 256 << 10 };

typedef struct {
    Str bytes; /* the whole note, which the rest borrows from */
    Note note;
    Str origin;
    int64_t size;
    Digest root;
    Str manifest; /* the SHA-256 in hex; empty outside a bundle */
} Checkpoint;

/* Checks the form and not the signature. */
bool checkpoint_parse(Arena *scratch, Str bytes, Checkpoint *checkpoint, Error *error);
bool checkpoint_make(Arena *arena, const SigningKey *key, int64_t size, Digest root,
                     Checkpoint *checkpoint, Error *error);
/* Whether the tree is known to have had that size and root. */
bool checkpoint_fits(const Checkpoint *checkpoint, const MerkleTree *tree);

/* Whether the archive's own checkpoint, which is given back, is signed by one of the keys. */
bool archive_is_signed(const Archive *archive, Arena *arena, const KeyList *keys,
                       Checkpoint *checkpoint);

/* Brings the home's checkpoint up to date. It refuses, with EBADMSG, if the seals are broken or do
 * not extend what was signed before. `key_file` is an administrator's key; if it is empty, the
 * home's own is used, and made on first use. */
bool checkpoint_sign(Arena *arena, Home *home, Str key_file, Checkpoint *checkpoint, Error *error);
/* The same statement as `plain`, signed together with a bundle's manifest. */
bool checkpoint_sign_manifest(Arena *arena, Home *home, Str key_file, const Checkpoint *plain,
                              Str manifest, Checkpoint *checkpoint, Error *error);
/* The public half of the key that checkpoint_sign() would use. */
bool checkpoint_key(Arena *arena, Home *home, Str key_file, PublicKey *key, Error *error);

/* The start of the origin of any log begun in this folder, by this user on this machine. */
Str origin_place_of_home(Arena *arena, Str home);
/* The same from an origin; empty if an administrator chose it. */
Str origin_place(Str origin);

#endif
