#include "ledger/repair.h"

#include <unistd.h>

#include "base/system/clock.h"
#include "base/text/text.h"
#include "ledger/seals.h"
#include "ledger/tail.h"

/* How far back a hole is looked for: over an import's largest write, and over a hook's. */
enum { LONGEST_WRITE = 16 << 20, LONGEST_HOOK_WRITE = 1 << 20 };

static void add_repair(Chain *chain, const char *event, Str bytes, Str cause)
{
    Draft draft = draft_new(chain->arena, KIND_REPAIR, "hook");
    draft.event = event;
    json_put_int(&draft.head, "bytes", (int64_t)bytes.len);
    if (bytes.len) {
        json_put_text(&draft.body, "sha256", sha256_hex(bytes).text);
        json_put_str(&draft.body, "text", utf8_take(bytes, RECORD_BODY_LIMIT));
    }
    json_put_some(&draft.body, "cause", cause);
    chain_add(chain, &draft);
}

bool repair_look_for_hole(Chain *chain, Error *error)
{
    bool interrupted = chain->size != chain->file_size || chain->modified_ms < clock_boot_ms();
    /* Clocks and files' times can be wrong, so a batch is checked even without a restart. */
    if (!chain->session.len || !(interrupted || chain->committed.ends_batch))
        return true;
    int64_t reach = interrupted ? LONGEST_WRITE : LONGEST_HOOK_WRITE, hole, end = 0;
    ChainTip before = {0};
    if (!tail_find_hole(chain->fd, chain->size > reach ? chain->size - reach : 0, chain->size,
                        &hole) ||
        (hole >= 0 && !tail_find(chain->fd, hole, &before, &end)))
        return fail_errno(error, "cannot read %s", chain->path.ptr);
    /* What was sealed was on the disk, so damage there is for `verify` to report. */
    if (hole >= 0 && before.seq >= seals_count_for(chain->home, chain->session)) {
        chain->tip = chain->committed = before;
        chain->size = end;
    }
    return true;
}

static bool is_next_record(const Chain *chain, Str line, Record *record)
{
    return !str_has_char(line, '\n') && record_parse(line, record, NULL) &&
           str_is(record->prev, chain->tip.hash.text) &&
           str_is(record->hash, sha256_hex(record->head).text) &&
           (record->body.len == 0 || str_is(record->body_sha256, sha256_hex(record->body).text));
}

/* A whole record that lacks only its line feed is kept. */
static bool end_line(Chain *chain, Record *record, Error *error)
{
    if (!fd_write_at(chain->fd, STR("\n"), chain->file_size))
        return fail_errno(error, "cannot write %s", chain->path.ptr);
    record->offset = chain->size;
    chain->tip = chain->committed = tip_of(record);
    chain->size = ++chain->file_size;
    add_repair(chain, "newline", STR(""), STR(""));
    return true;
}

/* The repair record may be shorter than the damage, and a crash must not leave old lines behind it.
 * So all but one byte, which stays as a trace, is cut off first. */
static bool move_aside(Chain *chain, Str damage, Error *error)
{
    Str path = arena_format(chain->arena, "%s" DAMAGE_FILE_SUFFIX "%.16s", chain->path.ptr,
                            sha256_hex(damage).text);
    if (!file_replace(path.ptr, damage, 0600, SYNC_DATA, error))
        return false;
    chain->file_size = chain->size + 1;
    return (ftruncate(chain->fd, chain->file_size) == 0 && fd_sync(chain->fd, SYNC_DATA)) ||
           fail_errno(error, "cannot write %s", chain->path.ptr);
}

bool repair_tail(Chain *chain, Error *error)
{
    size_t length = (size_t)(chain->file_size - chain->size);
    char *bytes = arena_alloc(chain->arena, length);
    if (!fd_read_at(chain->fd, bytes, length, chain->size))
        return fail_errno(error, "cannot read %s", chain->path.ptr);
    Str damage = {bytes, length};
    Record record;
    if (is_next_record(chain, damage, &record))
        return end_line(chain, &record, error);
    if (length > RECORD_STRING_LIMIT / 2 && !move_aside(chain, damage, error))
        return false;
    add_repair(chain, "torn", damage, STR(""));
    return true;
}

void repair_unsynced(Chain *chain, Str lines, Str cause)
{
    add_repair(chain, "unsynced", lines, cause);
}
