/* A session and those that it was forked from, nearest first. */
#ifndef OBSERVER_LINEAGE_H
#define OBSERVER_LINEAGE_H

#include "observer/session.h"

enum { MOST_ANCESTORS = 16 };

typedef struct {
    Session *session;
    int64_t last_seq; /* its later records were not inherited */
} Ancestor;

typedef struct {
    Ancestor members[MOST_ANCESTORS];
    size_t count;
    bool complete; /* if not, what no member knows is unknown */
} Lineage;

/* `session` may be NULL. The others are opened to read, until lineage_close(). */
Lineage lineage_open(Session *session, Arena *arena);
void lineage_close(Lineage *lineage);
/* The record at `offset`, unless it came after the fork. */
bool ancestor_record(const Ancestor *ancestor, Arena *arena, int64_t offset, Record *record);
/* The same without reading its body. */
bool ancestor_head(const Ancestor *ancestor, Arena *arena, int64_t offset, Record *record);

#endif
