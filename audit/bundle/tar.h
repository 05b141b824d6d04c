/* Uncompressed POSIX tar files, whose members can be read in place as byte ranges. */
#ifndef AUDIT_BUNDLE_TAR_H
#define AUDIT_BUNDLE_TAR_H

#include "base/arena.h"
#include "base/error.h"

enum { TAR_BLOCK = 512 };

typedef struct {
    Str name; /* without a leading "./" */
    int64_t start, end, modified_ms;
} TarMember;
typedef LIST(TarMember) TarMemberList;

bool tar_is_archive(int fd);
/* The regular files, in order. Links and the like are refused, and so is a name that is not plain:
 * unpacking must give the very files that were read here. */
bool tar_list(Arena *arena, int fd, int64_t size, TarMemberList *members, Error *error);

/* Writing to a regular file, where it stands. A member's size need not be known beforehand: begin
 * it, write its bytes to the descriptor, and end it. The cause of a failure is in errno. */
bool tar_begin_member(Arena *arena, int fd, Str name, int64_t modified_ms, TarMember *member);
bool tar_end_member(int fd, TarMember *member, int mode);
bool tar_finish(int fd);

#endif
