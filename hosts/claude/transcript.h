/* What transcript.c, which reads lines, gives layout.c, which knows the files. */
#ifndef HOSTS_CLAUDE_TRANSCRIPT_H
#define HOSTS_CLAUDE_TRANSCRIPT_H

#include "hosts/transcript_reader.h"

void claude_read(Reading *reading, Json object);
bool claude_describe(Arena *arena, Json object, Transcript *transcript);
/* Claude Code leaves files that hold nothing else, such as the titles of other sessions. */
bool claude_is_bookkeeping(Str line);

#endif
