#include "ledger/home.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/buf.h"
#include "ledger/record.h"

enum { LONGEST_FOLDER_NAME = 240 };

Home *home_new(Arena *arena, Str path)
{
    Home *home = ARENA_NEW(arena, Home);
    home->arena = arena;
    home->path = arena_copy(arena, path);
    return home;
}

Str home_path(const Home *home, Arena *arena, const char *relative)
{
    /* With no home there is no path, and certainly not one under the root folder. */
    return home->path.len ? path_join(arena, home->path, str_from(relative)) : STR("");
}

static bool make_folder(Home *home, const char *relative, Error *error)
{
    if (home->path.len == 0)
        return fail(error, "there is no folder for the ledger; set HOME or HOOKTALLY_HOME");
    return folder_make(home_path(home, home->arena, relative).ptr, 0700, error);
}

int home_lock(Home *home, Error *error)
{
    Str path = home_path(home, home->arena, "lock");
    if (!file_exists(path.ptr) && !make_folder(home, "", error))
        return -1;
    return file_lock(path.ptr, LOCK_WAIT_MS, error);
}

static bool read_key(Home *home, const char *path, Error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t count = fd >= 0 ? read(fd, home->key.bytes, DIGEST_SIZE) : -1;
    fd_close(&fd);
    home->has_key = count == DIGEST_SIZE;
    if (count < 0)
        return fail_errno(error, "cannot read the key %s", path);
    return home->has_key || fail(error, "the key %s is cut short", path);
}

/* It comes before the keys and any ledger, so that beside those its absence is never a crash. */
static bool start_seals(Home *home, Error *error)
{
    const char *path = home_path(home, home->arena, SEALS_FILE).ptr;
    return file_exists(path) ||
           (make_folder(home, "", error) &&
            (file_create(path, STR(""), 0600, SYNC_DATA, error) || file_exists(path)));
}

bool home_load_key(Home *home, bool create, Error *error)
{
    if (home->has_key)
        return true;
    const char *path = home_path(home, home->arena, "keys/digest").ptr;
    if (read_key(home, path, error))
        return true;
    if (!create || file_exists(path))
        return create && read_key(home, path, error);
    Digest fresh;
    random_bytes(fresh.bytes, DIGEST_SIZE);
    if (!start_seals(home, error) || !make_folder(home, "keys", error))
        return false;
    /* Of several hooks that race here one wins, and all read its key. */
    bool made = file_create(path, digest_bytes(&fresh), 0600, SYNC_DATA, error);
    return (made || file_exists(path)) && read_key(home, path, error);
}

static Str policy_path(const Home *home, Str digest)
{
    return path_join(home->arena, home_path(home, home->arena, "policies"), digest);
}

bool home_has_policy(const Home *home, Str digest)
{
    return file_exists(policy_path(home, digest).ptr);
}

bool home_store_policy(Home *home, Str digest, Str snapshot, Error *error)
{
    return make_folder(home, "policies", error) &&
           file_replace(policy_path(home, digest).ptr, snapshot, 0600, SYNC_DATA, error);
}

Str session_folder_name(Arena *arena, Str id)
{
    Buf name = buf_new(arena);
    for (size_t i = 0; i < id.len; i++) {
        char c = id.ptr[i];
        if (is_alnum(c) || c == '_' || (i > 0 && (c == '-' || c == '.')))
            buf_add_char(&name, c);
        else
            buf_format(&name, "%%%02X", (unsigned char)c);
    }
    return buf_str(&name);
}

Str session_id_of_folder(Arena *arena, Str name)
{
    Buf id = buf_new(arena);
    for (size_t i = 0; i < name.len; i++) {
        int high = name.ptr[i] == '%' && i + 2 < name.len ? hex_value(name.ptr[i + 1]) : -1;
        int low = high >= 0 ? hex_value(name.ptr[i + 2]) : -1;
        buf_add_char(&id, (char)(low >= 0 ? high << 4 | low : name.ptr[i]));
        i += low >= 0 ? 2 : 0;
    }
    return buf_str(&id);
}

Str session_id_clean(Arena *arena, Str id)
{
    if (id.len == 0)
        return STR("unknown");
    id = record_name(arena, id);
    if (id.len * 3 > LONGEST_FOLDER_NAME &&
        session_folder_name(arena, id).len > LONGEST_FOLDER_NAME)
        return arena_format(arena, "~%.32s", sha256_hex(id).text);
    return arena_copy(arena, id);
}

Str home_session_path(const Home *home, Arena *arena, Str id, const char *relative)
{
    Str folder = path_join(arena, STR("sessions"), session_folder_name(arena, id));
    return home_path(home, arena, path_join(arena, folder, str_from(relative)).ptr);
}
