#include "observer/calls/changes.h"

#include "base/text/text.h"
#include "keep/copies.h"
#include "ledger/redact/redact.h"
#include "observer/folds.h"
#include "observer/trail.h"

/* Well under the size at which a body is cut. */
enum { SHARE_BYTES = 200 << 10, NAME_DIGITS = 16 };

typedef struct {
    int64_t files, deleted, discarded, added, removed;
} Totals;

static bool is_utf8(Str text)
{
    uint32_t code;
    for (size_t length; text.len; text = str_skip(text, length))
        if (!(length = utf8_decode(text, &code)))
            return false;
    return true;
}

/* A path that the record would alter is kept like a file, so that `undo` can find the real one. */
static void add_change(Session *session, Kept *kept, Buf *list, const Change *change, Str writer)
{
    Str path = change->path;
    bool is_plain = is_utf8(path) &&
                    redact(session->home, list->arena, STR("path"), path, NULL).ptr == path.ptr;
    Digest name = is_plain ? (Digest){0} : sha256(path);
    if (!is_plain && copies_add_text(kept, path, writer))
        copies_mark_work(kept, &(FileVersion){.mode = S_IFREG, .size = 1, .digest = name});
    change_write(list, change, is_plain ? NULL : &name);
}

static void count(Totals *totals, const Change *change)
{
    totals->files++;
    totals->deleted += !version_has_content(&change->after);
    totals->discarded += change->discarded;
    totals->added += change->added > 0 ? change->added : 0;
    totals->removed += change->removed > 0 ? change->removed : 0;
}

static void put_totals(Buf *head, Totals totals)
{
    json_put_int(head, "files", totals.files);
    json_put_int(head, "deleted", totals.deleted);
    json_put_int(head, "discarded", totals.discarded);
    json_put_int(head, "lines_added", totals.added);
    json_put_int(head, "lines_removed", totals.removed);
}

static void put_rivals(Buf *body, const OpenCall *call)
{
    json_open_array(body, "overlaps");
    for (const CallName *rival = call->rivals.items; rival < LIST_END(call->rivals); rival++) {
        json_open_object(body, NULL);
        json_put_str(body, "session", rival->session);
        json_put_str(body, "agent", rival->agent);
        json_put_str(body, "call", rival->id);
        json_close_object(body);
    }
    json_close_array(body);
}

static void put_list(Buf *body, const char *key, Buf *items)
{
    json_close_array(items);
    if (items->len > 2)
        json_put_raw(body, key, json_written(items));
}

static Buf copy_of(Arena *arena, const Buf *original)
{
    Buf copy = buf_new(arena);
    buf_add(&copy, buf_str(original));
    return copy;
}

/* Takes changes from *next on, while they fit and rest on one repository. */
static void fill(Session *session, Kept *kept, Draft *draft, const Change **next, const Change *end,
                 Str writer)
{
    Buf files = buf_new(draft->arena), folders = buf_new(draft->arena);
    json_open_array(&files, NULL);
    json_open_array(&folders, NULL);
    Str repository = (*next)->repository;
    Totals totals = {0};
    for (; *next < end && files.len + folders.len < SHARE_BYTES &&
           str_eq((*next)->repository, repository);
         ++*next) {
        add_change(session, kept, change_is_of_file(*next) ? &files : &folders, *next, writer);
        if (change_is_of_file(*next))
            count(&totals, *next);
    }
    put_totals(&draft->head, totals);
    put_list(&draft->body, "files", &files);
    put_list(&draft->body, "folders", &folders);
    json_put_some(&draft->body, "git_dir", repository);
}

int64_t changes_append(Session *session, Kept *kept, const Draft *pattern, const Changes *changes,
                       const OpenCall *call, Str writer)
{
    if (changes->count == 0)
        return 0;
    int64_t first = 0;
    Arena scratch = {0};
    for (const Change *next = changes->items, *end = LIST_END(*changes); next < end;) {
        Draft draft = *pattern;
        draft.arena = &scratch;
        draft.head = copy_of(&scratch, &pattern->head);
        draft.body = copy_of(&scratch, &pattern->body);
        fill(session, kept, &draft, &next, end, writer);
        if (call && call->rivals.count)
            put_rivals(&draft.body, call);
        int64_t seq = session_append(session, &draft).seq;
        first = first ? first : seq;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return first;
}

/* Caches appear all the time, and that alone is no change. */
static bool is_worth_recording(const Changes *changes)
{
    for (size_t i = 0; i < changes->count; i++)
        if (change_is_of_file(&changes->items[i]) ||
            changes->items[i].after.custody != UNKEPT_REFILLED)
            return true;
    return false;
}

Changes changes_record_call(Session *session, KeptTree *tree, OpenCall *call, Draft *pattern)
{
    Changes changes = open_call_account(tree, call);
    pattern->agent = call->name.agent;
    pattern->tool = call->tool;
    pattern->call = call->name.id;
    json_put_int(&pattern->head, "of", call->seq);
    if (is_worth_recording(&changes))
        changes_append(session, tree->kept, pattern, &changes, call, tree->name);
    return changes;
}

static void note_trees(Session *session, const Record *call)
{
    session_note(session, "keeping", call->call, (Fact){.offset = call->offset});
    for (JsonCursor at = json_each(json_at(record_body(call), "keep.trees")); json_next(&at);) {
        Str name = json_raw_string(at.value);
        if (session_fact(session, "tree", name, NULL))
            continue;
        session_note(session, "tree", name, (Fact){0});
        trail_add(session, "trees", (Fact){.offset = call->offset});
    }
}

static void note_loss(Session *session, const Record *flag)
{
    Fact untold = {0};
    if (!session_fact(session, "untold", STR(""), &untold) || untold.number == 0)
        untold.offset = flag->offset;
    untold.number += json_int(record_head(flag, "files"), 1) & INT32_MAX;
    session_note(session, "untold", STR(""), untold);
}

/* A stop that sends the agent back shows the user nothing, so the news waits for the next one. */
static void move_note(Session *session, const char *from, const char *to)
{
    Fact fact;
    if (!session_fact(session, from, STR(""), &fact))
        return;
    session_note(session, to, STR(""), fact);
    session_note(session, from, STR(""), (Fact){0});
}

void changes_fold(Session *session, Arena *scratch, const Record *record)
{
    if (record_is(record, KIND_CALL) && json_exists(record_head(record, "keep")))
        note_trees(session, record);
    else if (record_is(record, KIND_FLAG) && json_is(json_at(record->rules, "0"), RULE_DISCARDED))
        note_loss(session, record);
    else if (record_is(record, KIND_SESSION | KIND_CHANGE) && str_in(record->event, "stop undo"))
        move_note(session, "untold", "told");
    else if (record_is(record, KIND_FLAG) && json_is_true(record_head(record, "sent_back")) &&
             changes_untold_loss(session, scratch).files == 0)
        move_note(session, "told", "untold");
}

static void add_trees(Arena *arena, const Record *call, StrList *names)
{
    for (JsonCursor at = json_each(json_at(record_body(call), "keep.trees")); json_next(&at);) {
        Str name = json_raw_string(at.value);
        if (name.len == NAME_DIGITS && !str_has_char(name, '/') && !str_list_has(names, name))
            str_list_add(arena, names, name);
    }
}

StrList changes_trees_of_call(Session *session, Arena *arena, Str id)
{
    StrList names = {0};
    Record call;
    if (session_fact_record(session, arena, "keeping", record_name(arena, id), &call))
        add_trees(arena, &call, &names);
    return names;
}

StrList changes_trees(Session *session, Arena *arena)
{
    StrList names = {0};
    Record call;
    Fact fact;
    for (int64_t i = 0; trail_at(session, "trees", i, &fact); i++)
        if (session_record_at(session, arena, fact.offset, &call))
            add_trees(arena, &call, &names);
    return names;
}

UntoldLoss changes_untold_loss(Session *session, Arena *arena)
{
    UntoldLoss loss = {0};
    Fact untold;
    if (session_fact(session, "untold", STR(""), &untold) && untold.number &&
        session_record_at(session, arena, untold.offset, &loss.first))
        loss.files = untold.number;
    return loss;
}
