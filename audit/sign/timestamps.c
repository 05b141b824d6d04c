#include "audit/sign/timestamps.h"

#include <inttypes.h>

#include "base/system/file.h"

#define AUTHORITY_PREFIX "tsa+"

bool is_authority(Str where)
{
    return str_starts(where, STR(AUTHORITY_PREFIX));
}

bool timestamp_add(Arena *arena, Home *home, Str where, const Checkpoint *checkpoint, Error *error)
{
    Str url = str_skip(where, STR(AUTHORITY_PREFIX).len), reply;
    if (!str_starts(url, STR("http://")) && !str_starts(url, STR("https://")))
        return fail(error, "write a timestamp authority as " AUTHORITY_PREFIX "https://HOST/PATH");
    Str folder = home_path(home, arena, TIMESTAMPS_FOLDER);
    Digest both = sha256_parts((Str[]){checkpoint->bytes, store_shown(arena, url)}, 2);
    Str stem = arena_format(arena, "%s/%012" PRId64 "-%.16s", folder.ptr, checkpoint->size,
                            digest_hex(both).text);
    Str token = arena_format(arena, "%s" TOKEN_SUFFIX, stem.ptr);
    /* The token goes last, since it is what readers look for. */
    return file_exists(token.ptr) ||
           (token_request(arena, url, checkpoint->bytes, &reply, error) &&
            folder_make(folder.ptr, 0700, error) &&
            file_replace(arena_format(arena, "%s" ANCHOR_SUFFIX, stem.ptr).ptr, checkpoint->bytes,
                         0600, SYNC_FULL, error) &&
            file_replace(token.ptr, reply, 0600, SYNC_FULL, error));
}

typedef struct {
    const Archive *archive;
    Authorities *authorities;
    Anchor *anchors;
} Reading;

static void read_one(void *context, size_t index, Worker worker)
{
    const Reading *reading = context;
    Anchor *anchor = &reading->anchors[index];
    Arena scratch = {0};
    Str stem = str_take(anchor->name, anchor->name.len - STR(TOKEN_SUFFIX).len), bytes, reply;
    Token token;
    Error error;
    if (archive_read(reading->archive, worker.arena,
                     arena_format(&scratch, "%.*s" ANCHOR_SUFFIX, STR_ARG(stem)), CHECKPOINT_LIMIT,
                     &bytes, &error) &&
        checkpoint_parse(&scratch, bytes, &anchor->checkpoint, &error) &&
        archive_read(reading->archive, &scratch, anchor->name, TOKEN_LIMIT, &reply, &error) &&
        token_read(worker.arena, reply, bytes, reading->authorities, &token, &error)) {
        anchor->time_ms = token.time_ms;
        anchor->authority = token.authority;
        anchor->doubt = token.doubt;
    } else {
        anchor->malformed = arena_copy(worker.arena, str_from(error.message));
    }
    arena_free(&scratch);
}

void timestamps_read(Arena *arena, const Archive *archive, Authorities *authorities,
                     AnchorList *anchors)
{
    StrList names = archive_list(archive, arena, TIMESTAMPS_FOLDER);
    size_t first = anchors->count;
    for (size_t i = 0; i < names.count; i++)
        if (str_ends(names.items[i], STR(TOKEN_SUFFIX)) && names.items[i].ptr[0] != '.')
            *LIST_PUSH(arena, anchors) = (Anchor){
                .name = arena_format(arena, TIMESTAMPS_FOLDER "/%.*s", STR_ARG(names.items[i])),
                .witness = WITNESS_AUTHORITY,
                .remote = true};
    if (anchors->count > first)
        parallel_for(arena, anchors->count - first, EVERY_CORE, read_one,
                     &(Reading){archive, authorities, anchors->items + first});
}
