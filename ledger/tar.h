/* Uncompressed POSIX tar files, whose members can be read in place as byte ranges. */
#ifndef LEDGER_TAR_H
#define LEDGER_TAR_H

#include "base/buf.h"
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

#endif
