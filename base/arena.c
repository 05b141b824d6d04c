#include "base/arena.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/error.h"
#include "base/text/buf.h"

/* Sanitised builds give every allocation its own block, so that an overrun is seen. */
#ifdef HOOKTALLY_SANITIZE
#define OWN_BLOCK_SIZE 1
#else
#define OWN_BLOCK_SIZE (32 << 10)
#endif
#define SHARED_BLOCK_SIZE (96 << 10)

struct ArenaBlock {
    ArenaBlock *next, *previous;
    max_align_t data[];
};

static ArenaBlock *resize_block(ArenaBlock *block, size_t size)
{
    block = size < SIZE_MAX / 2 ? realloc(block, sizeof *block + size) : NULL;
    if (!block)
        fatal("out of memory");
    return block;
}

static void link_neighbours(Arena *arena, ArenaBlock *block)
{
    if (block->next)
        block->next->previous = block;
    *(block->previous ? &block->previous->next : &arena->blocks) = block;
}

static ArenaBlock *add_block(Arena *arena, size_t size)
{
    ArenaBlock *block = resize_block(NULL, size);
    block->next = arena->blocks;
    block->previous = NULL;
    link_neighbours(arena, block);
    return block;
}

static size_t aligned(size_t size)
{
    return (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
}

static void *take(Arena *arena, size_t size)
{
    if (size >= OWN_BLOCK_SIZE)
        return add_block(arena, size)->data;
    if (!arena->current || aligned(size) > SHARED_BLOCK_SIZE - arena->used) {
        arena->current = add_block(arena, SHARED_BLOCK_SIZE);
        arena->used = 0;
    }
    char *start = (char *)arena->current->data + arena->used;
    arena->used += aligned(size);
    return start;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(take(arena, size), 0, size);
}

static size_t array_size(size_t count, size_t item_size)
{
    if (item_size && count > SIZE_MAX / item_size)
        fatal("out of memory");
    return count * item_size;
}

void *arena_array(Arena *arena, size_t count, size_t item_size)
{
    return arena_alloc(arena, array_size(count, item_size));
}

static bool extend_in_place(Arena *arena, const char *old, size_t old_size, size_t new_size)
{
    if (!arena->current || !old || new_size >= OWN_BLOCK_SIZE)
        return false;
    size_t added = aligned(new_size) - aligned(old_size);
    bool is_last = old + aligned(old_size) == (char *)arena->current->data + arena->used;
    if (!is_last || added > SHARED_BLOCK_SIZE - arena->used)
        return false;
    arena->used += added;
    return true;
}

void *arena_grow(Arena *arena, void *old, size_t old_size, size_t new_size)
{
    if (old_size >= OWN_BLOCK_SIZE) {
        void *header = (char *)old - offsetof(ArenaBlock, data);
        ArenaBlock *block = resize_block(header, new_size);
        link_neighbours(arena, block);
        return block->data;
    }
    if (extend_in_place(arena, old, old_size, new_size))
        return old;
    void *moved = take(arena, new_size);
    return old && old_size ? memcpy(moved, old, old_size) : moved;
}

Str arena_copy(Arena *arena, Str text)
{
    char *copy = take(arena, text.len + 1);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return (Str){copy, text.len};
}

Str arena_lowercase(Arena *arena, Str text)
{
    char *copy = arena_alloc(arena, text.len + 1);
    for (size_t i = 0; i < text.len; i++)
        copy[i] = to_lower(text.ptr[i]);
    return (Str){copy, text.len};
}

const char *arena_cstr(Arena *arena, Str text)
{
    return arena_copy(arena, text).ptr;
}

Str arena_format(Arena *arena, const char *format, ...)
{
    Buf text = buf_new(arena);
    va_list arguments;
    va_start(arguments, format);
    buf_vformat(&text, format, arguments);
    va_end(arguments);
    return buf_str(&text);
}

void arena_reset(Arena *arena)
{
    ArenaBlock *kept = arena->current;
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        if (block != kept)
            free(block);
    }
    if (kept)
        kept->next = kept->previous = NULL;
    *arena = (Arena){.blocks = kept, .current = kept};
}

void arena_free(Arena *arena)
{
    arena->current = NULL;
    arena_reset(arena);
}

void arena_keep_heap(void)
{
#ifdef __GLIBC__
    mallopt(M_TOP_PAD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

void *arena_list_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count == *capacity) {
        *capacity = count ? count * 2 : 4;
        items = arena_grow(arena, items, count * item_size, array_size(*capacity, item_size));
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

void str_list_add(Arena *arena, StrList *list, Str item)
{
    *LIST_PUSH(arena, list) = item;
}

bool str_list_has(const StrList *list, Str item)
{
    for (size_t i = 0; i < list->count; i++)
        if (str_eq(list->items[i], item))
            return true;
    return false;
}

static int compare_items(const void *a, const void *b)
{
    return str_compare(*(const Str *)a, *(const Str *)b);
}

void str_list_sort(StrList *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof(Str), compare_items);
}
