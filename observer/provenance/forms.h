/* The forms that a value takes, the one spelling of each, and finding them in free text. */
#ifndef OBSERVER_PROVENANCE_FORMS_H
#define OBSERVER_PROVENANCE_FORMS_H

#include "base/arena.h"

typedef enum {
    FORM_WORD,
    FORM_NUMBER,
    FORM_PROSE, /* holds white space */
    /* These are distinct enough to be indexed wherever they stand. */
    FORM_ID,
    FORM_HEX,
    FORM_PATH,
    FORM_URL,    /* or a host's name */
    FORM_ADDRESS /* of mail, a bank account or a telephone */
} Form;

enum { COMMIT_PREFIX = 7 };

static inline bool form_is_distinct(Form form)
{
    return form >= FORM_ID;
}

Form form_of(Str value);
/* The spelling under which a value is indexed. A relative path stays relative. */
Str form_key(Arena *arena, Str value, Form form);
/* A path made absolute; `home` stands for "~" unless it is empty. */
Str form_path_key(Arena *arena, Str folder, Str home, Str path);
/* Of a URL's key: the same without its query, and its host alone. */
Str url_key_page(Str key);
Str url_key_host(Str key);
/* Whether the name ends as files commonly do, which `self.name` does not. */
bool has_file_extension(Str name);

/* Takes the next token of free text from *rest. Unless `words`, those made only of letters, "_" and
 * "-" are passed over. */
bool token_next(Str *rest, bool words, Str *token);
/* Whether `text` holds `value`, and not as a part of some longer name. */
bool text_mentions(Str text, Str value, bool any_case);

#endif
