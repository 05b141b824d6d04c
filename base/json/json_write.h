/* Writing compact JSON into a Buf.
 *
 * Each call adds one member, or with a NULL key one array item or top-level value; commas follow
 * from what the Buf already ends with. Output is valid UTF-8 on one line whatever the input: a bad
 * byte becomes U+FFFD. */
#ifndef BASE_JSON_JSON_WRITE_H
#define BASE_JSON_JSON_WRITE_H

#include "base/json/json.h"
#include "base/text/buf.h"

void json_open_object(Buf *out, const char *key);
void json_close_object(Buf *out);
void json_open_array(Buf *out, const char *key);
void json_close_array(Buf *out);

/* A key that is not known until run time. Give its value next, with a NULL key. */
void json_put_key(Buf *out, Str key);
void json_put_str(Buf *out, const char *key, Str text);
void json_put_text(Buf *out, const char *key, const char *text);
/* Leaves the member out if `text` is empty. */
void json_put_some(Buf *out, const char *key, Str text);
void json_put_list(Buf *out, const char *key, const StrList *texts);
void json_put_int(Buf *out, const char *key, int64_t number);
void json_put_bool(Buf *out, const char *key, bool truth);
/* Copies a parsed value, compacted and repaired. A missing one is left out. */
void json_put_value(Buf *out, const char *key, Json value);
/* Copies a value byte for byte: for one that we wrote, or that is cleaned later, as a record's
 * body is. A missing one is left out. */
void json_put_raw(Buf *out, const char *key, Json value);

/* Adds a quoted string with no key and no comma. */
void json_quote(Buf *out, Str text);
/* Whether a string token needs no repair. */
bool json_string_is_clean(Json token);
/* A view of the one complete value that `out` holds. */
Json json_written(const Buf *out);

#endif
