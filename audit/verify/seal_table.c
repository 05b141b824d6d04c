#include "audit/verify/seal_table.h"

#include <stdlib.h>

#include "audit/verify/walk.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "ledger/seals.h"

static bool add_seal(Arena *arena, SealTable *table, const Record *record,
                     const HeadMembers *members)
{
    Seal seal = {.seq = record->seq,
                 .count = json_int(head_member(record, members, "count"), 0),
                 .time_ms = record_time_ms(record),
                 .closed = json_is_true(head_member(record, members, "closed")),
                 .earlier_ms = table->latest_ms};
    if (seal.count < 1 ||
        !digest_from_hex(json_raw_string(head_member(record, members, "last")), &seal.last))
        return check_fault(arena, &table->check, record->seq, "malformed",
                           "it is a seal that names no record");
    MapEntry *entry =
        map_put(&table->sessions, json_raw_string(head_member(record, members, "session_sha256")));
    if (!entry->value)
        entry->value = ARENA_NEW(arena, SealList);
    SealList *seals = entry->value;
    *LIST_PUSH(arena, seals) = seal;
    return true;
}

static int compare_counts(const void *first, const void *second)
{
    const Seal *a = first, *b = second;
    return a->count != b->count ? (a->count > b->count) - (a->count < b->count)
                                : (a->seq > b->seq) - (a->seq < b->seq);
}

static SealTable *sorted(SealTable *table)
{
    for (size_t i = 0; i < table->sessions.entries.count; i++) {
        SealList *seals = table->sessions.entries.items[i].value;
        qsort(seals->items, seals->count, sizeof(Seal), compare_counts);
    }
    return table;
}

static SealTable *table_new(Arena *arena, const Archive *archive, Extent *extent)
{
    SealTable *table = ARENA_NEW(arena, SealTable);
    table->sessions = map_new(arena);
    table->present = archive_locate(archive, arena, STR(SEALS_FILE), extent);
    return table;
}

static Str read_proof(Arena *arena, const Archive *archive, SealTable *table)
{
    Str proof = {0};
    table->tree.is_outline = archive->has_proof;
    if (!archive->has_proof ||
        (archive_read(archive, arena, STR(PROOF_FILE), SNAPSHOT_LIMIT, &proof, NULL) &&
         json_is(json_get(archive->manifest, "proof_sha256"), sha256_hex(proof).text)))
        return proof;
    check_fault(arena, &table->check, 0, "proof-changed",
                PROOF_FILE " is not the one that the manifest names: it was edited or deleted");
    return STR("");
}

/* Takes from the proof whatever stands for the lines that come next. */
static bool pass_hidden_lines(Arena *arena, SealTable *table, Str *proof, Walk *walk)
{
    for (Str rest = *proof, line; str_next(&rest, '\n', &line); *proof = rest) {
        Str words[2] = {{0}};
        int64_t first = 0, last = 0;
        Digest root;
        bool sound = str_next(&line, ' ', &words[0]) && str_next(&line, ' ', &words[1]) &&
                     str_to_int(words[0], &first) && str_to_int(words[1], &last) &&
                     digest_from_hex(line, &root) && first > table->tree.size && last >= first;
        if (sound && first > table->tree.size + 1)
            break;
        if (!sound || !merkle_add_subtree(&table->tree, arena, last - first + 1, root))
            return check_fault(arena, &table->check, 0, "proof-changed",
                               PROOF_FILE " has a line that names no subtree in its place");
        walk_skip(walk, last - first + 1);
    }
    return true;
}

static SealTable *load_once(Arena *arena, const Archive *archive)
{
    Extent extent = {0};
    SealTable *table = table_new(arena, archive, &extent);
    if (!table->present)
        return table;
    /* A bundle holds only the heads of the home's own acts. */
    WalkRules rules = {.digests_only = archive_is_bundle(archive), .erasures_sealed = INT64_MAX};
    Walk walk = walk_start(arena, &table->check, extent, rules);
    Str proof = read_proof(arena, archive, table);
    Digest hash;
    for (Record record; pass_hidden_lines(arena, table, &proof, &walk) &&
                        walk_next(&walk, &record) && digest_from_hex(record.hash, &hash);) {
        merkle_add(&table->tree, arena, digest_bytes(&hash));
        *LIST_PUSH(arena, &table->lines) = (SealLine){record.seq, hash};
        if (record_is(&record, KIND_SEAL))
            add_seal(arena, table, &record, &walk.members);
        int64_t time_ms = record_time_ms(&record);
        table->latest_ms = time_ms > table->latest_ms ? time_ms : table->latest_ms;
    }
    walk_finish(&walk);
    return sorted(table);
}

SealTable *seal_table_load(Arena *arena, const Archive *archive)
{
    SealTable *table = load_once(arena, archive);
    /* A hook may have been replacing a torn tail just as it was read. */
    bool again = table->check.state == CHAIN_TAMPERED && archive->kind == ARCHIVE_HOME;
    return again ? load_once(arena, archive) : table;
}

/* A glance at a line, which is far cheaper than parsing it. */
static Str text_after(Str line, Str opening)
{
    size_t at = str_find(line, opening);
    Str rest = at == STR_NOT_FOUND ? STR("") : str_skip(line, at + opening.len);
    return str_take(rest, str_find_char(rest, '"'));
}

static Str session_named(Str line)
{
    return text_after(line, STR("\"session_sha256\":\""));
}

Map seals_name_since(Arena *arena, const Archive *home, int64_t since_ms)
{
    Map digests = map_new(arena);
    Extent extent = {0};
    int fd = archive_locate(home, arena, STR(SEALS_FILE), &extent)
                 ? file_open_regular(extent.path.ptr, NULL, NULL)
                 : -1;
    if (fd < 0)
        return digests;
    Str since = arena_copy(arena, str_from(timestamp_format(since_ms).text));
    LineReader lines = lines_open(fd, extent.start, extent.end, RECORD_LINE_LIMIT);
    for (Line line; lines_next(&lines, &line) && line.complete;)
        if (str_compare(text_after(line.text, STR("\"ts\":\"")), since) >= 0 &&
            str_contains(line.text, STR("\"kind\":\"seal\"")))
            map_put(&digests, session_named(line.text));
    lines_close(&lines);
    fd_close(&fd);
    return digests;
}

SealTable *seal_table_load_some(Arena *arena, const Archive *archive, const Str *sessions,
                                size_t count)
{
    Extent extent = {0};
    SealTable *table = table_new(arena, archive, &extent);
    int fd = table->present ? file_open_regular(extent.path.ptr, NULL, NULL) : -1;
    if (fd < 0)
        return seal_table_load(arena, archive);
    Map digests = map_new(arena);
    for (size_t i = 0; i < count; i++)
        map_put(&digests, str_from(sha256_hex(sessions[i]).text));
    LineReader lines = lines_open(fd, extent.start, extent.end, RECORD_LINE_LIMIT);
    bool sound = true;
    for (Line line; sound && lines_next(&lines, &line) && line.complete;) {
        Record record;
        Digest stated;
        if (map_find(&digests, session_named(line.text)))
            sound = record_parse(line.text, &record, NULL) &&
                    digest_from_hex(record.hash, &stated) &&
                    digest_eq(stated, sha256(record.head)) &&
                    (!record_is(&record, KIND_SEAL) ||
                     add_seal(arena, table, &record, &(HeadMembers){0}));
    }
    sound = sound && !lines.failure;
    lines_close(&lines);
    fd_close(&fd);
    return sound ? sorted(table) : seal_table_load(arena, archive);
}

SealTable *seal_table_load_one(Arena *arena, const Archive *archive, Str session)
{
    return seal_table_load_some(arena, archive, &session, 1);
}

SealList seal_table_find(const SealTable *table, Str session)
{
    DigestHex name = sha256_hex(session);
    const MapEntry *entry = map_find(&table->sessions, digest_hex_str(&name));
    return entry ? *(const SealList *)entry->value : (SealList){0};
}

bool seal_is_of(const Seal *seal, const Record *record)
{
    Digest hash;
    return digest_from_hex(record->hash, &hash) && digest_eq(hash, seal->last);
}

int64_t seals_reach(SealList seals)
{
    return seals.count ? seals.items[seals.count - 1].count : 0;
}
