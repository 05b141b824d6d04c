/* Ed25519 keys and signed notes, as C2SP's signed-note gives them. Never for a hook. */
#ifndef AUDIT_SIGN_NOTE_H
#define AUDIT_SIGN_NOTE_H

#include "base/error.h"
#include "base/hash.h"

typedef struct {
    Str name;
    unsigned char id[4], bytes[32];
} PublicKey;
typedef LIST(PublicKey) KeyList;

typedef struct {
    PublicKey public;
    unsigned char seed[32];
} SigningKey;

/* "name+id+base64". The name borrows from `text`. */
bool public_key_parse(Arena *arena, Str text, PublicKey *key, Error *error);
Str public_key_text(Arena *arena, const PublicKey *key);

bool signing_key_generate(Str name, SigningKey *key, Error *error);
/* "PRIVATE+KEY+name+id+base64", or an Ed25519 key in PEM, which then gets `name`. */
bool signing_key_parse(Arena *arena, Str text, Str name, SigningKey *key, Error *error);
Str signing_key_text(Arena *arena, const SigningKey *key);
void signing_key_wipe(SigningKey *key);

typedef struct {
    Str text;       /* with its final LF */
    Str signatures; /* well-formed lines, not yet checked */
} Note;

/* `text` ends in LF. */
bool note_sign(Arena *arena, Str text, const SigningKey *key, Str *note, Error *error);
bool note_parse(Arena *scratch, Str bytes, Note *note, Error *error);

typedef enum { NOTE_UNKNOWN_SIGNER, NOTE_SIGNED, NOTE_BAD_SIGNATURE } NoteState;
/* Looks for a signature by one of the keys that are called `name`. */
NoteState note_check(Arena *scratch, const Note *note, Str name, const KeyList *keys);

#endif
