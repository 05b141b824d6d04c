#include "cli/keep/history.h"

#include <stdio.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/terminal/words.h"
#include "cli/views/ranges.h"
#include "cli/views/view.h"
#include "keep/pending.h"
#include "ledger/excerpt.h"

enum { LONGEST_SUMMARY = 200, BRIEF_WAIT_MS = 1000, LONG_WAIT_MS = 60000 };

typedef struct {
    Arena *arena;
    Kept *kept;
    ChangeHistory *history;
    RangeList ranges;
    Map by_seq, by_id;
    int64_t last_seq;
} HistoryReader;

void history_wait(Kept *kept)
{
    if (pending_wait(kept, BRIEF_WAIT_MS))
        return;
    trouble_saying("waiting for a scan that is still running");
    if (!pending_wait(kept, LONG_WAIT_MS))
        trouble_saying("it has not finished, so the latest changes may be missing");
}

static Deed *deed_at(HistoryReader *reader, int64_t seq, const Record *record)
{
    Arena *arena = reader->arena;
    MapEntry *entry = map_put(&reader->by_seq, (Str){(const char *)&seq, sizeof seq});
    if (entry->value)
        return entry->value;
    Deed *deed = entry->value = ARENA_NEW(arena, Deed);
    *deed = (Deed){.seq = seq,
                   .time_ms = record_time_ms(record),
                   .id = arena_copy(arena, record->call),
                   .agent = arena_copy(arena, record->agent),
                   .tool = arena_copy(arena, record->tool),
                   .is_undo = str_is(record->event, "undo"),
                   .is_chosen = !reader->ranges.count || ranges_hold(&reader->ranges, seq)};
    deed->has_result = deed->is_undo;
    *LIST_PUSH(arena, &reader->history->deeds) = deed;
    map_put(&reader->by_id, deed->id)->value = deed;
    return deed;
}

static Str kept_string(Arena *arena, Json object, const char *key)
{
    return arena_copy(arena, json_get_string(arena, object, key));
}

static void read_call(HistoryReader *reader, const Record *record, Arena *scratch)
{
    reader->history->calls++;
    if (!json_exists(record_head(record, "keep")))
        return;
    Arena *arena = reader->arena;
    Deed *deed = deed_at(reader, record->seq, record);
    Json keep = json_get(record_body(record), "keep");
    deed->summary = text_line(arena, excerpt_summary(scratch, record), LONGEST_SUMMARY);
    deed->head = kept_string(arena, keep, "head");
    deed->branch = kept_string(arena, keep, "branch");
    deed->shortfall = kept_string(arena, keep, "why");
}

static void read_change(HistoryReader *reader, const Record *record)
{
    Arena *arena = reader->arena;
    Json body = record_body(record);
    Deed *deed = deed_at(reader, json_int(record_head(record, "of"), record->seq), record);
    reader->history->erased += deed->is_chosen && !json_exists(body);
    if (str_is(record->event, "gap"))
        deed->shortfall = kept_string(arena, body, "why");
    ChangeRecord *added = LIST_PUSH(arena, &reader->history->records);
    *added = (ChangeRecord){.deed = deed,
                            .changes = changes_read_with_folders(arena, reader->kept, body)};
    for (JsonCursor at = json_each(json_get(body, "overlaps")); json_next(&at);)
        *LIST_PUSH(arena, &added->rivals) =
            (CallName){kept_string(arena, at.value, "session"),
                       kept_string(arena, at.value, "agent"), kept_string(arena, at.value, "call")};
}

static void mark_answered(const HistoryReader *reader, const Record *record)
{
    const MapEntry *entry = map_find(&reader->by_id, record->call);
    if (entry)
        ((Deed *)entry->value)->has_result = true;
}

/* The end of a turn settles the calls that got no result. */
static void mark_turn_ended(const HistoryReader *reader, const Record *record)
{
    for (size_t i = reader->history->deeds.count; i-- > 0;) {
        Deed *deed = reader->history->deeds.items[i];
        deed->has_result |= str_eq(deed->agent, record->agent) || str_is(record->event, "end");
    }
}

static void visit(void *context, const Record *record, Arena *scratch)
{
    HistoryReader *reader = context;
    if (reader->last_seq == 0) {
        Json body = record_body(record);
        Str folder = kept_string(reader->arena, body, "worktree");
        folder = folder.len ? folder : kept_string(reader->arena, body, "cwd");
        reader->history->folder =
            path_is_absolute(folder) ? path_real(reader->arena, folder) : folder;
    }
    reader->last_seq = record->seq;
    if (record_is(record, KIND_CALL))
        read_call(reader, record, scratch);
    else if (record_is(record, KIND_CHANGE))
        read_change(reader, record);
    else if (record_is(record, KIND_RESULT | KIND_DETAIL) && str_is(record->source, "hook") &&
             record->status.len)
        mark_answered(reader, record);
    else if (record_is(record, KIND_PROMPT) ||
             (record_is(record, KIND_SESSION | KIND_AGENT) &&
              str_in(record->event, "stop stop-failure interrupt end")))
        mark_turn_ended(reader, record);
}

/* A link is meant itself, and not what it leads to, unless that is a folder. */
static void read_paths(const Invocation *invocation, ChangeHistory *history)
{
    Arena *arena = invocation->arena;
    StrList given = option_values(invocation, "path");
    for (size_t i = 0; i < given.count; i++) {
        Str path = path_resolve(arena, path_current(arena), given.items[i]);
        str_list_add(arena, &history->paths,
                     path_resolve(arena, path_real(arena, path_parent(path)), path_name(path)));
        str_list_add(arena, &history->paths, path);
        if (folder_exists(path.ptr))
            str_list_add(arena, &history->paths, path_real(arena, path));
    }
}

bool history_read(const Invocation *invocation, Kept *kept, const StoredSession *session,
                  ChangeHistory *history, Error *error)
{
    Arena *arena = invocation->arena;
    *history = (ChangeHistory){.session = *session};
    HistoryReader reader = {.arena = arena,
                            .kept = kept,
                            .history = history,
                            .by_seq = map_new(arena),
                            .by_id = map_new(arena)};
    read_paths(invocation, history);
    if (!ranges_from_option(invocation, &reader.ranges, error) ||
        !view_records_warning(session, visit, &reader, error))
        return false;
    for (size_t i = 0; i < reader.ranges.count; i++)
        if (reader.ranges.items[i].first > reader.last_seq)
            return fail(error, "there is no record %lld; the session has %lld",
                        (long long)reader.ranges.items[i].first, (long long)reader.last_seq);
    return true;
}

bool history_has_path(const ChangeHistory *history, Str path)
{
    for (size_t i = 0; i < history->paths.count; i++)
        if (path_within(path, history->paths.items[i]))
            return true;
    return history->paths.count == 0;
}

static void print_gap(Str text)
{
    print_wrapped(0, STYLE_FLAG, text);
}

void history_print_gaps(Arena *arena, const ChangeHistory *history)
{
    int64_t partial = 0, unanswered = 0;
    Str why = {0};
    for (size_t i = 0; i < history->deeds.count; i++) {
        const Deed *deed = history->deeds.items[i];
        partial += deed->is_chosen && deed->shortfall.len;
        unanswered += deed->is_chosen && !deed->has_result;
        why = deed->is_chosen && deed->shortfall.len ? deed->shortfall : why;
    }
    if (history->deeds.count == 0 && history->calls)
        print_gap(
            STR("No call of this session was compared with the files: it only read, or it was "
                "imported, or keeping was off."));
    if (partial)
        print_gap(arena_format(arena, "For %s, only named paths are known for sure: %s.",
                               words_count(arena, partial, "call").ptr, why.ptr));
    if (unanswered)
        print_gap(arena_format(arena,
                               "There is no result yet for %s, whose changes may be missing.",
                               words_count(arena, unanswered, "call").ptr));
    if (history->erased)
        print_gap(arena_format(arena, "What %s listed has been erased.",
                               words_count(arena, history->erased, "record").ptr));
}

Str history_show_path(Arena *arena, const ChangeHistory *history, Str path)
{
    Str shown = words_path(arena, path, history->folder);
    Buf line = buf_new(arena);
    for (size_t i = 0; i < shown.len; i++)
        if (shown.ptr[i] == '\n' || shown.ptr[i] == '\t')
            buf_add(&line, shown.ptr[i] == '\n' ? STR("\\n") : STR("\\t"));
        else
            buf_add_char(&line, shown.ptr[i]);
    return text_visible(arena, buf_str(&line));
}
