#include "ledger/chain.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "ledger/reader.h"
#include "ledger/repair.h"
#include "ledger/tail.h"

static bool open_file(Chain *chain, int flags, Error *error)
{
    chain->pending = buf_new(chain->arena);
    chain->fd = file_open_own(chain->path.ptr, flags);
    struct stat status;
    if (chain->fd < 0 || fstat(chain->fd, &status) != 0)
        return fail_errno(error, "cannot open %s", chain->path.ptr);
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s is not a regular file", chain->path.ptr);
    chain->file_size = status.st_size;
    chain->modified_ms = file_modified_ms(&status);
    if (!tail_find(chain->fd, chain->file_size, &chain->committed, &chain->size))
        return fail_errno(error, "cannot read %s", chain->path.ptr);
    chain->tip = chain->committed;
    return true;
}

bool chain_open(Chain *chain, Arena *arena, Home *home, Str path, Str session, Error *error)
{
    *chain = (Chain){.home = home, .arena = arena, .path = path, .session = session, .fd = -1};
    bool ready = home_load_key(home, true, error) && open_file(chain, O_RDWR | O_CREAT, error) &&
                 (chain->size > 0 || folder_sync_parent(path.ptr, error)) &&
                 repair_look_for_hole(chain, error) &&
                 (chain->size == chain->file_size || repair_tail(chain, error));
    if (!ready)
        chain_close(chain);
    return ready;
}

bool chain_open_to_read(Chain *chain, Arena *arena, Str path, Error *error)
{
    *chain = (Chain){.arena = arena, .path = path};
    bool ready = open_file(chain, O_RDONLY, error);
    if (!ready)
        chain_close(chain);
    return ready;
}

static void write_head(const Chain *chain, const Draft *draft, Buf *line)
{
    Arena *arena = draft->arena;
    json_open_object(line, NULL);
    json_put_int(line, "v", RECORD_VERSION);
    json_put_int(line, "seq", chain->tip.seq + 1);
    json_put_text(line, "ts",
                  timestamp_format(draft->time_ms ? draft->time_ms : clock_now_ms()).text);
    if (chain->session.len) {
        json_put_str(line, "session", chain->session);
        json_put_str(line, "agent",
                     draft->agent.len ? record_name(arena, draft->agent) : STR("unknown"));
    }
    json_put_str(line, "kind", kind_name(draft->kind));
    json_put_some(line, "source", str_from(draft->source));
    json_put_some(line, "host", draft->host);
    json_put_some(line, "event", str_from(draft->event));
    json_put_some(line, "tool", record_name(arena, draft->tool));
    json_put_some(line, "call", record_name(arena, draft->call));
    if (draft->head.len) {
        buf_add_char(line, ',');
        buf_add(line, buf_str(&draft->head));
    }
    if (draft->stored_body.len)
        json_put_text(line, "body_sha256", draft->body_sha256.text);
    json_put_text(line, "prev", chain->tip.hash.text);
}

Record chain_add(Chain *chain, Draft *draft)
{
    draft_finish(draft, chain->home);
    Buf line = buf_new(draft->arena);
    buf_reserve(&line, 512 + draft->head.len + draft->stored_body.len);
    write_head(chain, draft, &line);
    json_put_text(&line, "hash", sha256_hex(buf_str(&line)).text);
    json_put_raw(&line, "body", (Json){draft->stored_body.ptr, draft->stored_body.len});
    json_close_object(&line);
    Record record;
    Error error;
    if (!record_parse(buf_str(&line), &record, &error)) {
        error_prefix(&error, "refusing to write a bad %s record", kind_name(draft->kind).ptr);
        fatal(error.message);
    }
    record.body_checked = true;
    record.offset = chain->size + (int64_t)chain->pending.len;
    record.next = record.offset + (int64_t)line.len + 1;
    buf_reserve(&chain->pending, line.len + 1);
    buf_add(&chain->pending, record.line);
    buf_add_char(&chain->pending, '\n');
    chain->tip = tip_of(&record);
    return record;
}

/* Damage is overwritten before it is cut off, so a crash never removes it without a trace. */
static bool write_pending(Chain *chain)
{
    int64_t end = chain->size + (int64_t)chain->pending.len;
    return fd_write_at(chain->fd, buf_str(&chain->pending), chain->size) &&
           (end >= chain->file_size || ftruncate(chain->fd, end) == 0);
}

static void accept_pending(Chain *chain)
{
    chain->file_size = chain->size += (int64_t)chain->pending.len;
    chain->committed = chain->tip;
    chain->pending.len = 0;
}

/* If even this fails, the next writer finds a torn tail, or records that nobody acknowledged. */
static void withdraw_pending(Chain *chain)
{
    chain->tip = chain->committed;
    chain->pending.len = 0;
    if (ftruncate(chain->fd, chain->file_size) != 0)
        chain->file_size = lseek(chain->fd, 0, SEEK_END);
}

/* After a failed sync the kernel may have dropped the pages, so a retry would prove nothing. The
 * records are written anew inside a `repair` record, and are never acknowledged. */
static void replace_unsynced(Chain *chain, Durability durability, Str cause)
{
    Str lost = arena_copy(chain->arena, buf_str(&chain->pending));
    withdraw_pending(chain);
    repair_unsynced(chain, lost, cause);
    if (write_pending(chain) && fd_sync(chain->fd, durability))
        accept_pending(chain);
    else
        withdraw_pending(chain);
}

bool chain_commit(Chain *chain, Durability durability, Error *error)
{
    if (!write_pending(chain)) {
        error_set_errno(error, "cannot write %s", chain->path.ptr);
        withdraw_pending(chain);
        return false;
    }
    if (!fd_sync(chain->fd, durability)) {
        Error cause;
        error_set_errno(&cause, "cannot sync %s", chain->path.ptr);
        replace_unsynced(chain, durability, str_from(strerror(cause.code)));
        if (error)
            *error = cause;
        return false;
    }
    accept_pending(chain);
    return true;
}

bool chain_record_at(const Chain *chain, Arena *arena, int64_t offset, Record *record)
{
    if (offset < chain->size)
        return offset >= 0 && record_read_at(arena, chain->fd, offset, record);
    Str line = str_skip(buf_str(&chain->pending), (size_t)(offset - chain->size));
    line = arena_copy(arena, str_take(line, str_find_char(line, '\n')));
    if (!record_parse(line, record, NULL))
        return false;
    record->body_checked = true;
    record->offset = offset;
    record->next = offset + (int64_t)line.len + 1;
    return true;
}

void chain_close(Chain *chain)
{
    fd_close(&chain->fd);
}
