/* Finding where a value came from: in the index, else by reading the latest records.
 *
 * A value is also observed if it is the folder of an observed file, the host of an observed URL
 * or a shortened commit. A result gives at most 100,000 values, and a call has at most 512 tags;
 * further arguments count as unknown. Plain words and short numbers in free text are looked for
 * only in the last 64 results, or 1,024 for a destination. */
#ifndef OBSERVER_PROVENANCE_SOURCES_H
#define OBSERVER_PROVENANCE_SOURCES_H

#include "observer/lineage.h"
#include "observer/provenance/sightings.h"

/* One call's searches, which share what they read. */
typedef struct {
    Arena *arena;
    Lineage lineage;
    Map records;
    int64_t work; /* bytes of records gone through so far, which has a limit */
} Search;

typedef struct {
    const Record *record; /* the result or prompt, perhaps without its body; NULL if none */
    size_t member;        /* of the lineage; above 0 it is inherited */
    Fact fact;
    Sighting sighting;
} ValueSource;

Search search_open(Session *session, Arena *arena);
void search_close(Search *search);

/* `purpose` is SEEN or TYPED, and `key` a spelling from observer/provenance/forms.h. */
ValueSource search_index(Search *search, const char *purpose, Str key);
/* A commit whose id starts with `key`. */
ValueSource search_prefix(Search *search, const char *purpose, Str key);

typedef struct {
    Str value;
    bool far;      /* looks through 1,024 records or 4 MiB, and not 64 or 128 KiB */
    bool any_case; /* as for a package; the name of a field counts too */
    bool in_prose; /* only where people write sentences */
} TextQuery;

/* Plain words and phrases are too many to index. `trail` is RESULT_TRAIL or PROMPT_TRAIL. */
ValueSource search_text(Search *search, const char *trail, TextQuery query);

/* "files.0"; "input" for what a call itself made or found. */
Str search_field_path(Search *search, ValueSource source);
/* Whether the body of an untrusted result is gone, so that what it held cannot be ruled out. */
bool search_lost_untrusted(Search *search);

#endif
