#include "cli/views/story.h"

#include "base/text/regex.h"
#include "base/text/text.h"
#include "ledger/excerpt.h"

enum { TEXT_LIMIT = 400, SHORTEST_COMMIT = 4 };

/* These only sort calls for people to read; nothing is decided by them. */
#define COMMITTING                                                                                 \
    "\\bgit\\s[^\\n|;&]{0,200}?\\b(commit|merge|cherry-pick|revert|rebase|am)(\\s|;|$)"
#define MOVING_HEAD                                                                                \
    "\\bgit\\s+(-C \\S+ )?(checkout(?! -b)|switch(?! "                                             \
    "-c)|pull|merge|rebase|cherry-pick|reset|restore|stash|worktree)\\b"
#define COMMIT_LINE "(?m)^\\[[^\\]\\n]{1,200} ([0-9a-f]{7,64})\\] ?([^\\n]*)"

typedef struct {
    Arena *arena;
    Story *story;
    Map deeds; /* by call */
    Regex *committing, *moving_head, *commit_line;
    Str head;
    const StoryDeed *silent; /* the turn's last committing call, if it named no commit */
} Telling;

static Str kept(Telling *telling, Str text)
{
    return arena_copy(telling->arena, utf8_take(text, TEXT_LIMIT));
}

static void take_call(Telling *telling, const Record *record, Arena *scratch)
{
    Json members[2];
    json_pick(record_body(record), "input paths", members);
    Str command = json_get_string(scratch, members[0], "command");
    bool may_commit = command.len && regex_test(telling->committing, command) == REGEX_MATCH;
    bool is_watched = json_exists(record_head(record, "keep"));
    if (outcome_is(record->outcome, OUTCOME_STOPPED) ||
        !(may_commit || is_watched || json_exists(members[1])))
        return;
    StoryDeed *deed = ARENA_NEW(telling->arena, StoryDeed);
    *deed = (StoryDeed){
        .seq = record->seq,
        .time_ms = record_time_ms(record),
        .agent = kept(telling, record->agent),
        .tool = kept(telling, record->tool),
        .call = kept(telling, record->call),
        .subject = kept(telling, excerpt_subject(scratch, record->tool, members[0])),
        .refused = record_was_refused(record) || outcome_is(record->outcome, OUTCOME_ASKED),
        .may_commit = may_commit,
        .moves_head = command.len && regex_test(telling->moving_head, command) == REGEX_MATCH};
    if (str_in(record->tool, "Write Edit")) {
        Str input = arena_copy(telling->arena, json_source(members[0]));
        deed->input = (Json){input.ptr, input.len};
    }
    *LIST_PUSH(telling->arena, &telling->story->deeds) = deed;
    map_put(&telling->deeds, record->call)->value = deed;
    /* A command that names a file may leave it alone. A file tool's status says what it did. */
    for (JsonCursor at = json_each(members[1]); json_next(&at);)
        if (!is_watched || !command.len || json_is(json_get(at.value, "access"), "read"))
            *LIST_PUSH(telling->arena, &telling->story->touches) = (Touch){
                deed, arena_copy(telling->arena, json_get_string(scratch, at.value, "path")),
                kept(telling, json_get_string(scratch, at.value, "access")),
                .place = kept(telling, json_get_string(scratch, at.value, "place"))};
}

/* The touch that the call's own record gave for the path, or else a new one. */
static Touch *touch_for(Telling *telling, const StoryDeed *deed, Str path)
{
    Story *story = telling->story;
    for (size_t i = story->touches.count;
         json_exists(deed->input) && i-- > 0 && story->touches.items[i].deed->seq >= deed->seq;) {
        Touch *touch = &story->touches.items[i];
        if (touch->deed == deed && !touch->change && str_eq(touch->path, path))
            return touch;
    }
    return LIST_PUSH(telling->arena, &story->touches);
}

static void take_changes(Telling *telling, const Record *record)
{
    const MapEntry *entry = map_find(&telling->deeds, record->call);
    if (!entry)
        return;
    Str body = arena_copy(telling->arena, json_source(record_body(record)));
    Changes changes = changes_read(telling->arena, NULL, (Json){body.ptr, body.len});
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        *touch_for(telling, entry->value, change->path) = (Touch){
            entry->value, change->path,
            version_has_content(&change->after) ? STR("write") : STR("delete"), .change = change};
    }
}

static void take_commits(Telling *telling, const StoryDeed *deed, Str output)
{
    telling->silent = str_is(deed->status, "ok") ? deed : telling->silent;
    Regex *line = telling->commit_line;
    size_t start = 0;
    for (Str found; output.len && regex_find(line, output, start, &found) == REGEX_MATCH;) {
        *LIST_PUSH(telling->arena, &telling->story->commits) =
            (Commit){deed, kept(telling, regex_group(line, output, 1)),
                     kept(telling, regex_group(line, output, 2)), "output"};
        start = (size_t)(found.ptr - output.ptr) + found.len;
        telling->silent = NULL;
    }
}

/* A result, or what a transcript adds to a call. */
static void take_sequel(Telling *telling, const Record *record, Arena *scratch)
{
    const MapEntry *entry = map_find(&telling->deeds, record->call);
    if (!entry)
        return;
    StoryDeed *deed = entry->value;
    if (str_is(record->event, "match"))
        deed->agent = kept(telling, record->agent);
    if (record->status.len) {
        deed->status = kept(telling, record->status);
        deed->refused = record_was_refused(record);
    }
    if (!record_is(record, KIND_RESULT))
        return;
    deed->ended_ms = record_time_ms(record);
    if (deed->may_commit && !deed->refused)
        take_commits(telling, deed, excerpt_text(scratch, record));
}

static void take_head(Telling *telling, const Record *record, Arena *scratch)
{
    Str head = json_get_string(scratch, record_body(record), "head");
    if (head.len && telling->silent && !str_eq(head, telling->head))
        *LIST_PUSH(telling->arena, &telling->story->commits) =
            (Commit){telling->silent, kept(telling, head), STR(""), "head"};
    if (head.len) {
        telling->head = kept(telling, head);
        telling->silent = NULL;
    }
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Telling *telling = context;
    if (record_is(record, KIND_CALL))
        take_call(telling, record, scratch);
    else if (record_is(record, KIND_RESULT | KIND_DETAIL))
        take_sequel(telling, record, scratch);
    else if (record_is(record, KIND_CHANGE))
        take_changes(telling, record);
    else if (record_is(record, KIND_SESSION))
        take_head(telling, record, scratch);
    else if (record_is(record, KIND_PROMPT) && json_is(record_head(record, "origin"), "human"))
        *LIST_PUSH(telling->arena, &telling->story->prompts) = (StoryPrompt){
            record->seq, record_time_ms(record), kept(telling, excerpt_summary(scratch, record))};
}

bool story_read(Arena *arena, const Summary *session, Story *story, Error *error)
{
    *story = (Story){0};
    Telling telling = {.arena = arena,
                       .story = story,
                       .deeds = map_new(arena),
                       .committing = regex_compile(arena, STR(COMMITTING), REGEX_SEARCH, error),
                       .moving_head = regex_compile(arena, STR(MOVING_HEAD), REGEX_SEARCH, error),
                       .commit_line = regex_compile(arena, STR(COMMIT_LINE), REGEX_SEARCH, error)};
    return telling.committing && telling.moving_head && telling.commit_line &&
           view_records(&session->stored, take_record, &telling, error);
}

bool story_deed_ran(const StoryDeed *deed)
{
    return !deed->refused && (str_is(deed->tool, "Bash") || !str_is(deed->status, "error"));
}

/* By time, since a sub-agent's transcript is recorded after all of its parent's. */
const StoryPrompt *story_prompt_before(const Story *story, const StoryDeed *deed)
{
    for (size_t i = story->prompts.count; i-- > 0;) {
        const StoryPrompt *prompt = &story->prompts.items[i];
        if (prompt->time_ms < deed->time_ms ||
            (prompt->time_ms == deed->time_ms && prompt->seq < deed->seq))
            return prompt;
    }
    return NULL;
}

void story_put_commits(Buf *out, const Story *story)
{
    json_open_array(out, "commits");
    for (size_t i = 0; i < story->commits.count; i++) {
        json_open_object(out, NULL);
        json_put_str(out, "commit", story->commits.items[i].id);
        json_put_some(out, "title", story->commits.items[i].title);
        json_put_int(out, "seq", story->commits.items[i].deed->seq);
        json_close_object(out);
    }
    json_close_array(out);
}

bool commit_ids_agree(Str a, Str b)
{
    return a.len >= SHORTEST_COMMIT && b.len >= SHORTEST_COMMIT &&
           (str_starts(a, b) || str_starts(b, a));
}
