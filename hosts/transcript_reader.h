/* What each host's transcript reader provides and may use. Private to hosts/. */
#ifndef HOSTS_TRANSCRIPT_READER_H
#define HOSTS_TRANSCRIPT_READER_H

#include "hosts/transcript.h"

/* One JSON object of a transcript, being turned into entries. */
typedef struct Reading {
    Arena *arena;
    Transcript *transcript;
    Entries *entries;
    Entry common; /* what its entries share; a reader fills it in first */
} Reading;

/* Adds an entry with the next part number. The address holds until the next one is added. */
Entry *reading_add(Reading *reading, TranscriptEntryKind kind);
/* The same with a text; blank text makes it bookkeeping. */
Entry *reading_add_text(Reading *reading, TranscriptEntryKind kind, Str text);
/* What a user-role message says: a prompt, or context if the host wrote it. */
Entry *reading_add_prompt(Reading *reading, Str text, PromptOrigin origin);
Entry *reading_add_call(Reading *reading, Str id, Str host_tool, Json input);
Entry *reading_add_result(Reading *reading, Str id, Json response);
/* Puts a reply's tokens on the entries that are added next. `input_is_whole` says that the host's
 * count of input includes what was read from the cache or written to it. */
void reading_set_usage(Reading *reading, Str id, Usage usage, bool input_is_whole);
static inline Str reading_get(Reading *reading, Json object, const char *key)
{
    return json_get_string(reading->arena, object, key);
}
/* A string, or the `text` members of a list of blocks, joined by line feeds. */
Str reading_text(Reading *reading, Json content);
/* 0 if it is no timestamp. */
int64_t reading_time(Json timestamp);
/* Sets *field to a copy of a JSON string, unless it has a value already. */
void describe_field(Arena *arena, Str *field, Json value);

/* Finds the next short value after `key` in a stretch of a file, which need not be whole JSON. */
bool describe_next_member(Str *text, Str key, Json *value);
bool is_uuid(Str text);

#endif
