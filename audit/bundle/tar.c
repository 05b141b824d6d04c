#include "audit/bundle/tar.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"

enum { LONG_HEADER_LIMIT = 64 << 10 };
#define LARGEST_NUMBER UINT64_C(077777777777)

typedef struct {
    char name[100], mode[8], user[8], group[8], size[12], modified[12], checksum[8], type;
    char link[100], magic[6], version[2], user_name[32], group_name[32], major[8], minor[8];
    char prefix[155], unused[12];
} Header;
_Static_assert(sizeof(Header) == TAR_BLOCK, "a header is one block");

/* What an extended header says about the member after it. */
typedef struct {
    Str name;
    int64_t size; /* -1 if it does not say */
} Extension;

#define FIELD(array) ((Str){array, strnlen(array, sizeof(array))})

static bool read_octal(Str text, int64_t *value)
{
    text = str_trim(text);
    *value = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] < '0' || text.ptr[i] > '7')
            return false;
        *value = *value * 8 + (text.ptr[i] - '0');
    }
    return text.len > 0;
}

static int64_t checksum_of(Header header)
{
    memset(header.checksum, ' ', sizeof header.checksum);
    int64_t sum = 0;
    for (size_t i = 0; i < sizeof header; i++)
        sum += ((const unsigned char *)&header)[i];
    return sum;
}

static const char zeros[2 * TAR_BLOCK];

static bool is_header(const Header *header)
{
    int64_t stated = 0;
    return str_starts(FIELD(header->magic), STR("ustar")) &&
           read_octal(FIELD(header->checksum), &stated) && stated == checksum_of(*header);
}

bool tar_is_archive(int fd)
{
    Header header;
    return fd_read_at(fd, &header, sizeof header, 0) && is_header(&header);
}

static int64_t padded(int64_t size)
{
    return (size + TAR_BLOCK - 1) / TAR_BLOCK * TAR_BLOCK;
}

/* Records of the form "LENGTH key=value\n". */
static bool read_pax(Str rest, Extension *extension)
{
    while (rest.len) {
        size_t space = str_find_char(rest, ' ');
        int64_t length = 0;
        if (space == STR_NOT_FOUND || !str_to_int(str_take(rest, space), &length) ||
            length < (int64_t)space + 2 || (uint64_t)length > rest.len)
            return false;
        Str pair = str_skip(str_take(rest, (size_t)length - 1), space + 1);
        if (str_eat(&pair, STR("path=")))
            extension->name = pair;
        else if (str_starts(pair, STR("GNU.sparse")) ||
                 (str_eat(&pair, STR("size=")) &&
                  (!str_to_int(pair, &extension->size) || extension->size < 0)))
            return false;
        rest = str_skip(rest, (size_t)length);
    }
    return true;
}

static bool read_extension(Arena *arena, int fd, char type, TarMember member, Extension *extension)
{
    size_t size = (size_t)(member.end - member.start);
    if (size > LONG_HEADER_LIMIT)
        return false;
    char *text = arena_alloc(arena, size + 1);
    if (!fd_read_at(fd, text, size, member.start))
        return false;
    if (type == 'L')
        extension->name = str_from(text);
    return type == 'L' || read_pax((Str){text, size}, extension);
}

static Str name_of(Arena *arena, const Header *header, Str extended)
{
    /* GNU's own headers use the prefix's bytes for other things. */
    Str prefix = str_is(FIELD(header->magic), "ustar") ? FIELD(header->prefix) : STR("");
    Str name = extended.len ? arena_copy(arena, extended)
                            : arena_format(arena, "%.*s%s%.*s", STR_ARG(prefix),
                                           prefix.len ? "/" : "", STR_ARG(FIELD(header->name)));
    str_eat(&name, STR("./"));
    return name;
}

static bool is_plain_name(Str name)
{
    for (Str rest = name, part; str_next(&rest, '/', &part);)
        if (part.len == 0 || str_in(part, ". .."))
            return false;
    return name.len > 0 && !str_has_char(name, '\0') && !str_ends(name, STR("/"));
}

/* Unpackers differ on whether they read past the end marker, so nothing may follow it. */
static bool only_zeros_follow(int fd, int64_t offset, int64_t size)
{
    char block[TAR_BLOCK];
    for (; offset < size; offset += TAR_BLOCK)
        if (!fd_read_at(fd, block, sizeof block, offset) || memcmp(block, zeros, sizeof block) != 0)
            return false;
    return true;
}

bool tar_list(Arena *arena, int fd, int64_t size, TarMemberList *members, Error *error)
{
    *members = (TarMemberList){0};
    Extension extension = {.size = -1};
    for (int64_t offset = 0;;) {
        Header header;
        int64_t length = 0, modified = 0;
        if (size - offset < TAR_BLOCK || !fd_read_at(fd, &header, sizeof header, offset))
            return fail(error, "the tar file is cut short at byte %" PRId64, size);
        if (!header.name[0] && only_zeros_follow(fd, offset, size))
            return true;
        if (!is_header(&header) || !read_octal(FIELD(header.size), &length))
            return fail(error, "the tar header at byte %" PRId64 " is damaged", offset);
        bool extends = header.type == 'x' || header.type == 'L';
        length = extension.size >= 0 && !extends ? extension.size : length;
        if (length > size - offset - TAR_BLOCK)
            return fail(error, "the tar file is cut short at byte %" PRId64, size);
        read_octal(FIELD(header.modified), &modified);
        TarMember member = {name_of(arena, &header, extension.name), offset + TAR_BLOCK,
                            offset + TAR_BLOCK + length, modified * SECOND_MS};
        bool is_file = header.type == '0' || header.type == '\0';
        if (extends ? !read_extension(arena, fd, header.type, member, &extension)
                    : !(is_file ? is_plain_name(member.name) : header.type == '5' && length == 0))
            return fail(error, "the tar entry at byte %" PRId64 " is not a plain file", offset);
        if (is_file)
            *LIST_PUSH(arena, members) = member;
        if (!extends)
            extension = (Extension){.size = -1};
        offset = member.start + padded(length);
    }
}

static Header make_header(Str name, char type, int mode, int64_t size, int64_t modified_ms)
{
    Header header = {.user = "0000000",
                     .group = "0000000",
                     .type = type,
                     .magic = "ustar",
                     .version = {'0', '0'}};
    memcpy(header.name, name.ptr, str_take(name, sizeof header.name).len);
    snprintf(header.mode, sizeof header.mode, "%07o", (unsigned)mode & 0777);
    snprintf(header.size, sizeof header.size, "%011" PRIo64, (uint64_t)size & LARGEST_NUMBER);
    snprintf(header.modified, sizeof header.modified, "%011" PRIo64,
             (uint64_t)(modified_ms / SECOND_MS) & LARGEST_NUMBER);
    snprintf(header.checksum, sizeof header.checksum, "%07o",
             (unsigned)checksum_of(header) & 0777777);
    return header;
}

static bool write_padding(int fd, int64_t size)
{
    return fd_write(fd, (Str){zeros, (size_t)(padded(size) - size)});
}

static bool write_long_name(Arena *arena, int fd, Str name)
{
    /* The length counts its own digits: three, for any name that a file system allows. */
    Str text = arena_format(arena, "%zu path=%.*s\n", name.len + sizeof "123 path=", STR_ARG(name));
    Header header = make_header(STR("PaxHeader"), 'x', 0644, (int64_t)text.len, 0);
    return fd_write(fd, (Str){(const char *)&header, sizeof header}) && fd_write(fd, text) &&
           write_padding(fd, (int64_t)text.len);
}

bool tar_begin_member(Arena *arena, int fd, Str name, int64_t modified_ms, TarMember *member)
{
    if ((name.len > sizeof((Header){0}.name) && !write_long_name(arena, fd, name)) ||
        !fd_write(fd, (Str){zeros, TAR_BLOCK}))
        return false;
    *member =
        (TarMember){.name = name, .start = lseek(fd, 0, SEEK_CUR), .modified_ms = modified_ms};
    return member->start >= 0;
}

bool tar_end_member(int fd, TarMember *member, int mode)
{
    member->end = lseek(fd, 0, SEEK_CUR);
    int64_t size = member->end - member->start;
    Header header = make_header(member->name, '0', mode, size, member->modified_ms);
    errno = EFBIG;
    return (uint64_t)size <= LARGEST_NUMBER && write_padding(fd, size) &&
           fd_write_at(fd, (Str){(const char *)&header, sizeof header}, member->start - TAR_BLOCK);
}

bool tar_finish(int fd)
{
    return fd_write(fd, (Str){zeros, sizeof zeros});
}
