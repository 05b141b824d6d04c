/* Telling a secret from code, prose or a placeholder, given the name that it stands after. */
#ifndef LEDGER_REDACT_SECRET_VALUES_H
#define LEDGER_REDACT_SECRET_VALUES_H

#include "ledger/redact/secret_names.h"
#include "ledger/redact/secrets.h"

enum { LONGEST_SECRET_VALUE = 4096, COMMAND_REACH = 200 };

/* Notes the value, quoted or bare, that `rest` starts with. After a setting, even a plain word is
 * a secret; elsewhere it is taken for code. */
void secrets_in_value(SecretSearch *search, Str rest, NameKind kind, bool is_setting);
/* The same for the inside of a quoted value. */
void secrets_in_literal(SecretSearch *search, Str value, NameKind kind);
/* The same where a command could stand as well: only a value that looks generated is noted. */
void secrets_in_generated(SecretSearch *search, Str rest);

/* The length of the quote, plain or escaped, that `text` starts with; 0 if there is none. */
size_t secrets_quote_length(Str text);
Str secrets_skip_blanks(Str text);
/* Removes "Basic ", "Bearer " or their like. */
bool secrets_eat_scheme(Str *value);

#endif
