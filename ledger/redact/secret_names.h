/* What a name, such as a variable's or a JSON member's, says about the value that follows it. */
#ifndef LEDGER_REDACT_SECRET_NAMES_H
#define LEDGER_REDACT_SECRET_NAMES_H

#include "base/text/str.h"

enum { LONGEST_SECRET_NAME = 64 };

typedef enum {
    NAME_HARMLESS,
    NAME_OF_ANYTHING, /* such as `key`: only a value that looks generated is a secret */
    NAME_OF_KEY,      /* such as STORAGE_KEY: in code, only a value with digits is */
    NAME_OF_TOKEN,
    NAME_OF_PASSWORD
} NameKind;

typedef enum {
    NAME_ENDS_SO, /* whatever its letter case and punctuation */
    NAME_IS_SO,   /* the same, for the whole name */
    NAME_ENDS_EXACTLY,
    NAME_IS_EXACTLY
} NameMatch;

typedef struct {
    char text[18];
    unsigned char length, match, kind;
} SecretName;

/* The first row that matches a name decides. A test walks them. */
extern const SecretName secret_names[];
extern const size_t secret_name_count;

NameKind secret_name_kind(Str name);
/* As environment variables are written. */
bool secret_name_is_capitals(Str name);

#endif
