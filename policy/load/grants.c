#include "policy/load/grants.h"

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/repo.h"
#include "base/text/buf.h"

enum { NAME_BYTES = 16 };

bool grant_write(Arena *arena, Str path, Str content, Error *error)
{
    return folder_make(arena_cstr(arena, path_parent(path)), 0700, error) &&
           file_replace(path.ptr, content, 0600, SYNC_DATA, error);
}

Str grant_trust_marker(Arena *arena, Str home, Str file, Digest content)
{
    Str inside = path_real(arena, path_parent(file));
    Repo repo = repo_find(arena, inside);
    Str parts[] = {path_real(arena, repo.project.len ? repo.project : STR("/")), STR("\0"),
                   str_skip(inside, repo.worktree.len), STR("\0"), digest_bytes(&content)};
    Digest name = sha256_parts(parts, COUNT_OF(parts));
    Buf path = buf_new(arena);
    buf_add(&path, home);
    buf_add(&path, STR("/trusted/"));
    buf_add_hex(&path, name.bytes, NAME_BYTES);
    return buf_str(&path);
}
