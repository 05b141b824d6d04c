/* Memory that is freed all at once.
 *
 * Nearly everything is allocated from an Arena, so early returns leak nothing. A hook uses one for
 * its whole life; a bulk loop uses a second one and resets it after each item. The zero value is
 * an empty arena. Allocation never returns NULL: running out of memory is fatal. Not thread-safe.
 */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/text/str.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    ArenaBlock *blocks;
    ArenaBlock *current; /* where small allocations go */
    size_t used;         /* of `current` */
} Arena;

/* Zeroed, and aligned for any type. */
void *arena_alloc(Arena *arena, size_t size);
void *arena_array(Arena *arena, size_t count, size_t item_size);
#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
/* Enlarges an allocation of exactly `old_size` bytes (or NULL and 0). It may move, after which the
 * old address is invalid. The added bytes are not zeroed. */
void *arena_grow(Arena *arena, void *old, size_t old_size, size_t new_size);

/* These results are all NUL-terminated. */
Str arena_copy(Arena *arena, Str text);
Str arena_lowercase(Arena *arena, Str text); /* of ASCII letters */
const char *arena_cstr(Arena *arena, Str text);
Str arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Frees every allocation but keeps one block for reuse. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
/* For a short-lived process: grow the heap in one step and never hand any of it back. */
void arena_keep_heap(void);

/* A growable array: `typedef LIST(Rule) RuleList;`. The zero value is empty. LIST_PUSH adds a
 * zeroed item and gives its address; it invalidates earlier item addresses and evaluates `list`
 * more than once. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count, capacity;                                                                    \
    }
#define LIST_PUSH(arena, list)                                                                     \
    ((list)->items = arena_list_room(arena, (list)->items, (list)->count, &(list)->capacity,       \
                                     sizeof *(list)->items), /* NOLINT(bugprone-sizeof-*) */       \
     &(list)->items[(list)->count++])
/* The place after the last item. An empty list may have no address, and C forbids NULL + 0. */
#define LIST_END(list) ((list).count ? (list).items + (list).count : (list).items)
void *arena_list_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

typedef LIST(Str) StrList;
void str_list_add(Arena *arena, StrList *list, Str item);
bool str_list_has(const StrList *list, Str item);
void str_list_sort(StrList *list);

#endif
