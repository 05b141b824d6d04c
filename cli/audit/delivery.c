#include "cli/audit/delivery.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "audit/sign/timestamps.h"
#include "base/json/json_write.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "ledger/anchored.h"
#include "policy/load/layers.h"

static bool handing_over;

void delivery_hand_over(void)
{
    handing_over = true;
}

static bool hand_over(Arena *arena, const Parcel *parcel, Error *error)
{
    Buf label = buf_new(arena);
    json_open_object(&label, NULL);
    json_put_str(&label, "where", parcel->where);
    json_put_str(&label, "name", parcel->name);
    json_put_bool(&label, "private", parcel->kind == PUT_PRIVATE);
    json_put_int(&label, "bytes", (int64_t)parcel->content.len);
    json_close_object(&label);
    buf_add_char(&label, '\n');
    char answer[sizeof error->message + 1];
    if (!fd_write(STDOUT_FILENO, buf_str(&label)) || !fd_write(STDOUT_FILENO, parcel->content) ||
        !fgets(answer, sizeof answer, stdin))
        return fail(error, "the machine's job did not answer");
    Str failure = str_trim(str_from(answer));
    return failure.len == 0 || fail(error, "%.*s", STR_ARG(failure));
}

bool deliver(Arena *arena, Parcel *parcel, Error *error)
{
    if (handing_over)
        return hand_over(arena, parcel, error);
    Store store;
    bool put = store_open_to_write(arena, parcel->where, &store, error) &&
               store_put(&store, parcel->name, parcel->content, parcel->kind, error);
    parcel->overwrites = store.overwrites;
    store_close(&store);
    return put;
}

bool deliver_file(Arena *arena, Parcel *parcel, Str path, Error *error)
{
    struct stat status;
    int fd = file_open_regular(path.ptr, &status, error);
    if (fd < 0)
        return false;
    size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    fd_close(&fd);
    if (bytes == MAP_FAILED)
        return fail_errno(error, "cannot read %s", path.ptr);
    parcel->content = (Str){bytes, size};
    bool delivered = deliver(arena, parcel, error);
    munmap(bytes, size);
    return delivered;
}

static void add_shared(Arena *arena, StrList *stores, Json value)
{
    Str where = json_string(arena, value);
    if (where.len && !is_authority(where) && (!anchor_is_path(where) || path_is_absolute(where)))
        str_list_add(arena, stores, anchor_place(arena, where));
}

StrList delivery_machine_stores(Arena *arena, const Policy *policy)
{
    StrList stores = {0};
    for (JsonCursor at = json_each(json_at(policy->managed, "audit.anchor")); json_next(&at);)
        add_shared(arena, &stores, at.value);
    add_shared(arena, &stores, json_at(policy->managed, "audit.bundles"));
    return stores;
}

bool delivery_is_ours(Arena *arena, const Policy *policy, Str where)
{
    StrList stores = delivery_machine_stores(arena, policy);
    /* An authority needs no credentials, so either may ask it. */
    if (!str_list_has(&stores, where))
        return !handing_over || is_authority(where);
    return handing_over || !json_is(policy_setting(policy, "audit.sender"), "machine");
}
