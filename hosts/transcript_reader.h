/* What each host's transcript reader provides and may use. Private to hosts/. */
#ifndef HOSTS_TRANSCRIPT_READER_H
#define HOSTS_TRANSCRIPT_READER_H

#include "hosts/transcript.h"

/* One JSON object of a transcript, being turned into entries. */
typedef struct {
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

/* A reader that adds no entry has called the object bookkeeping. */
void claude_read(Reading *reading, Json object);
void codex_read(Reading *reading, Json object);
void gemini_read(Reading *reading, Json object);
void copilot_read(Reading *reading, Json object);

/* Each takes what it can from one of a file's first objects; false if that is not its host's. */
bool claude_describe(Arena *arena, Json object, Transcript *transcript);
bool codex_describe(Arena *arena, Json object, Transcript *transcript);
bool gemini_describe(Arena *arena, Json object, Transcript *transcript);
bool copilot_describe(Arena *arena, Json object, Transcript *transcript);

/* Claude Code leaves files that hold nothing else, such as the titles of other sessions. */
bool claude_is_bookkeeping(Str line);
/* Fills `session` and `agent` as far as the path tells them. */
void claude_describe_path(Arena *arena, Transcript *transcript);
/* Gemini CLI stores only a hash of its folder; `text` is searched for a path that has it. */
void gemini_find_folder(Arena *arena, Str text, Transcript *transcript);

#endif
