/* Recognising secrets by their shape or by what stands before them, in one pass with no regex. */
#ifndef LEDGER_REDACT_SECRETS_H
#define LEDGER_REDACT_SECRETS_H

#include "base/arena.h"

typedef struct {
    Str text; /* a part of the text searched */
    const char *kind;
} Secret;

typedef struct {
    Arena *arena;
    Str text;
    LIST(Secret) found; /* in no order, and they may overlap */
} SecretSearch;

/* `field` names the JSON member whose value the text is; it may be empty. */
void secrets_find(SecretSearch *search, Str field);
typedef bool SecretTest(void *context, Str text);
/* Notes each word, or part of one, that is worth following and that `is_known` knows. */
void secrets_find_again(SecretSearch *search, Str field, SecretTest *is_known, void *context);
/* Notes each run of at least `shortest` token characters in `part`. */
void secrets_add_runs(SecretSearch *search, Str part, size_t shortest, const char *kind);

/* Whether it looks issued or generated, so that someone would have to rotate it. */
bool secret_looks_live(Secret secret);
/* Whether it is unusual enough to be removed wherever it stands again. POSTGRES_PASSWORD=postgres
 * must not blot out /var/lib/postgres. */
bool secret_is_worth_following(Str secret);

/* The recognisers. Each is given a position in the text, and notes what it finds there. */
void secrets_by_shape(SecretSearch *search, Str word);
void secrets_in_private_key(SecretSearch *search, Str *rest);
void secrets_in_webhook(SecretSearch *search, Str address);
void secrets_in_field(SecretSearch *search, Str field);
void secrets_after_separator(SecretSearch *search, size_t at);
void secrets_in_fallback(SecretSearch *search, Str sign);
void secrets_in_call(SecretSearch *search, size_t at);
void secrets_after_word(SecretSearch *search, Str word);
void secrets_after_echo(SecretSearch *search, Str rest);
void secrets_in_here_string(SecretSearch *search, size_t at);

void secrets_add(SecretSearch *search, Str secret, const char *kind);
/* Whether the secret found last covers this place, so that looking again would only cost time. */
bool secrets_cover(const SecretSearch *search, const char *place);
/* Whether `text` starts with \n, \r or \t spelt out, as in JSON that is quoted inside a string. */
bool secrets_is_escape(Str text);
/* The leading letters, digits and `others`. Accented, Greek and Cyrillic letters count. */
Str secrets_run(Str text, const char *others);
/* What a password may hold besides letters and digits: nothing that a shell would act on. */
#define TOKEN_PUNCTUATION "_-+/=.~@#%^*!:?"

#endif
