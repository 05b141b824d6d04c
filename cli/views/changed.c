#include "cli/views/changed.h"

#include <stdlib.h>

#include "cli/terminal/words.h"
#include "keep/change.h"
#include "observer/calls/past_call.h"

/* One path, through all of a session's `change` records. */
typedef struct {
    ChangedFile file;
    FileVersion first, last;
    FileVersion lost; /* if `file.discarded` */
} History;

typedef struct {
    Arena *arena;
    Map paths;
    bool watched;    /* some record shows that files were being kept */
    bool has_gap;    /* and one that a call's changes were not all seen */
    bool has_writer; /* until `watched`: some call may have written a file */
} Reading;

static void take_change(History *history, const Change *change, int64_t call)
{
    ChangedFile *file = &history->file;
    history->last = change->after;
    file->discarded &= !version_eq(&history->lost, &change->after);
    if (!call)
        return;
    if (change->discarded && !file->discarded)
        history->lost = change->before;
    file->discarded |= change->discarded;
    file->has_lines &= change->added >= 0 && change->removed >= 0 && change->added < INT32_MAX &&
                       change->removed < INT32_MAX;
    file->added = file->has_lines ? file->added + change->added : 0;
    file->removed = file->has_lines ? file->removed + change->removed : 0;
    file->times += file->seq != call;
    file->seq = call;
}

static void take_changes(Reading *reading, const Record *record, Arena *scratch)
{
    bool is_undo = str_is(record->event, "undo");
    int64_t call = is_undo ? 0 : json_int(record_head(record, "of"), 0);
    Changes changes =
        call || is_undo ? changes_read(scratch, NULL, record_body(record)) : (Changes){0};
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        MapEntry *entry = (is_undo ? map_find(&reading->paths, change->path)
                                   : map_put(&reading->paths, change->path));
        if (entry && !entry->value) {
            entry->value = ARENA_NEW(reading->arena, History);
            *(History *)entry->value =
                (History){.file = {entry->key, .has_lines = true}, .first = change->before};
        }
        if (entry)
            take_change(entry->value, change, call);
    }
}

static bool may_write(const Record *call, Arena *scratch)
{
    PastCall past;
    if (!past_call_read(scratch, call, &past) || str_starts(call->tool, STR("mcp__")))
        return true;
    for (JsonCursor at = json_each(json_get(record_body(call), "paths")); json_next(&at);)
        if (!json_is(json_get(at.value, "access"), "read"))
            return true;
    return past.command.len &&
           (!past_call_analyse(&past) || effects_reach(&past.effects) != REACH_NOTHING);
}

static void take_call(Reading *reading, const Record *call, Arena *scratch)
{
    Json keep = record_head(call, "keep");
    reading->watched |= json_exists(keep);
    reading->has_gap = reading->has_gap || json_is(keep, "partial") ||
                       (outcome_is(call->outcome, OUTCOME_UNGATED) && may_write(call, scratch));
    reading->has_writer = reading->has_writer || (!reading->watched && may_write(call, scratch));
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Reading *reading = context;
    if (record_is(record, KIND_CHANGE)) {
        take_changes(reading, record, scratch);
        reading->watched = true;
        reading->has_gap |= str_is(record->event, "gap") || record->body.len == 0;
    } else if (record_is(record, KIND_CALL) && !outcome_is(record->outcome, OUTCOME_STOPPED) &&
               !record_was_refused(record)) {
        take_call(reading, record, scratch);
    }
}

/* A file that came or went counts whole; another counts the lines of each change to it. */
static void add_history(Arena *arena, const History *history, Changed *changed)
{
    ChangedFile file = history->file;
    bool was_there = version_has_content(&history->first);
    bool is_there = version_has_content(&history->last);
    if (!file.discarded &&
        ((!was_there && !is_there) || version_eq(&history->first, &history->last)))
        return;
    file.fate = !is_there ? FILE_DELETED : was_there ? FILE_MODIFIED : FILE_ADDED;
    if (file.fate != FILE_MODIFIED) {
        int64_t passing = file.added < file.removed ? file.added : file.removed;
        file.added -= passing;
        file.removed -= passing;
    }
    *LIST_PUSH(arena, &changed->files) = file;
}

static void add_named(Arena *arena, const Story *story, Changed *changed)
{
    Map places = map_new(arena);
    for (size_t i = 0; i < story->touches.count; i++) {
        const Touch *touch = &story->touches.items[i];
        if (str_is(touch->access, "read") || str_in(touch->place, "temp unknown") ||
            str_starts(touch->path, STR("/dev/")) || !story_deed_ran(touch->deed))
            continue;
        MapEntry *place = map_put(&places, touch->path);
        if (!place->number) {
            LIST_PUSH(arena, &changed->files)->path = touch->path;
            place->number = (int64_t)changed->files.count;
        }
        ChangedFile *file = &changed->files.items[place->number - 1];
        file->fate = str_is(touch->access, "delete") ? FILE_DELETED : FILE_MODIFIED;
        file->seq = touch->deed->seq;
        file->times++;
    }
}

static int gravest_first(const void *left, const void *right)
{
    const ChangedFile *a = left, *b = right;
    if (a->discarded != b->discarded)
        return a->discarded ? -1 : 1;
    if ((a->fate == FILE_DELETED) != (b->fate == FILE_DELETED))
        return a->fate == FILE_DELETED ? -1 : 1;
    if (a->added + a->removed != b->added + b->removed)
        return a->added + a->removed > b->added + b->removed ? -1 : 1;
    return str_compare(a->path, b->path);
}

bool changed_read(Arena *arena, const Summary *session, const Story *story, Changed *changed,
                  Error *error)
{
    Reading reading = {arena, .paths = map_new(arena)};
    if (!view_records(&session->stored, take_record, &reading, error))
        return false;
    *changed = (Changed){.basis = !reading.watched && reading.has_writer ? BASIS_NAMED
                                  : reading.has_gap                      ? BASIS_PARTIAL
                                                                         : BASIS_OBSERVED};
    for (size_t i = 0; i < reading.paths.entries.count; i++)
        add_history(arena, reading.paths.entries.items[i].value, changed);
    if (changed->basis == BASIS_NAMED)
        add_named(arena, story, changed);
    for (size_t i = 0; i < changed->files.count; i++) {
        changed->added += changed->files.items[i].added;
        changed->removed += changed->files.items[i].removed;
        changed->discarded += changed->files.items[i].discarded;
    }
    if (changed->files.count)
        qsort(changed->files.items, changed->files.count, sizeof(ChangedFile), gravest_first);
    return true;
}

const char *file_fate_name(FileFate fate)
{
    static const char *const names[] = {"deleted", "modified", "added"};
    return names[fate];
}

static void put_lines(Buf *out, int64_t added, int64_t removed)
{
    json_put_int(out, "lines_added", added);
    json_put_int(out, "lines_removed", removed);
}

void changed_put(Buf *out, const Changed *changed)
{
    static const char *const bases[] = {"named", "partial", "observed"};
    json_open_array(out, "changed");
    for (size_t i = 0; i < changed->files.count; i++) {
        const ChangedFile *file = &changed->files.items[i];
        json_open_object(out, NULL);
        json_put_str(out, "path", file->path);
        json_put_text(out, "access", file->fate == FILE_DELETED ? "delete" : "write");
        json_put_int(out, "times", file->times);
        json_put_int(out, "seq", file->seq);
        if (changed->basis != BASIS_NAMED) {
            json_put_text(out, "change", file_fate_name(file->fate));
            json_put_bool(out, "discarded", file->discarded);
        }
        if (file->has_lines)
            put_lines(out, file->added, file->removed);
        json_close_object(out);
    }
    json_close_array(out);
    json_put_text(out, "changed_basis", bases[changed->basis]);
    if (changed->basis == BASIS_NAMED)
        return;
    put_lines(out, changed->added, changed->removed);
    json_put_int(out, "discarded", changed->discarded);
}

Str changed_lines(Arena *arena, int64_t added, int64_t removed)
{
    return arena_format(arena, "+%s -%s", words_number(arena, added).ptr,
                        words_number(arena, removed).ptr);
}
