#include "observer/ingest/batch.h"

#include <errno.h>

#include "base/map.h"
#include "base/system/file.h"

/* An agent's calls from its latest reply. */
typedef struct {
    Str reply;
    LIST(size_t) calls;
} Turn;

/* Follows the entries after a batch's calls until each call is settled. */
typedef struct {
    Arena *arena;
    Batch *batch;
    Map calls; /* id to index */
    Map turns; /* agent to Turn */
    size_t open;
} Outlook;

static void settle(Outlook *outlook, size_t index)
{
    outlook->open -= !outlook->batch->settled[index];
    outlook->batch->settled[index] = true;
}

static Turn *turn_of(Outlook *outlook, Str agent)
{
    MapEntry *slot = map_put(&outlook->turns, agent);
    if (!slot->value)
        slot->value = ARENA_NEW(outlook->arena, Turn);
    return slot->value;
}

static void observe(Outlook *outlook, const Entry *entry)
{
    MapEntry *call = entry->kind == ENTRY_RESULT ? map_find(&outlook->calls, entry->call.id) : NULL;
    if (call) {
        settle(outlook, (size_t)call->number);
        outlook->batch->entries.items[call->number].ran = entry->ran;
    }
    if (!entry->agent.len || (entry->kind != ENTRY_PROMPT && !entry->reply.len))
        return;
    Turn *turn = turn_of(outlook, entry->agent);
    if (entry->kind != ENTRY_PROMPT && str_eq(turn->reply, entry->reply))
        return;
    for (size_t i = 0; i < turn->calls.count; i++)
        settle(outlook, turn->calls.items[i]);
    turn->calls.count = 0;
    turn->reply = arena_copy(outlook->arena, entry->reply);
}

static void watch_call(Outlook *outlook, size_t index)
{
    const Entry *entry = &outlook->batch->entries.items[index];
    if (entry->unanswered || map_find(&outlook->calls, entry->call.id)) {
        outlook->batch->settled[index] = true; /* a repeat is not reached before the first is */
        return;
    }
    map_put(&outlook->calls, entry->call.id)->number = (int64_t)index;
    Turn *turn = turn_of(outlook, entry->agent);
    *LIST_PUSH(outlook->arena, &turn->calls) = index;
    outlook->open++;
}

static bool is_readable(const BatchRequest *request, const Line *line)
{
    return line->complete || (request->takes_last_line && transcript_line_is_whole(line->text));
}

static void look_ahead(Outlook *outlook, const BatchRequest *request)
{
    Arena scratch = {0};
    LineReader lines =
        lines_open(request->fd, outlook->batch->to, request->size, TRANSCRIPT_LINE_LIMIT);
    for (Line line; outlook->open && lines_next(&lines, &line) && is_readable(request, &line);) {
        Entries entries = {0};
        transcript_read_line(&scratch, request->transcript, &line, &entries);
        for (size_t i = 0; i < entries.count; i++)
            observe(outlook, &entries.items[i]);
        arena_reset(&scratch);
    }
    lines_close(&lines);
    arena_free(&scratch);
}

static void settle_calls(Arena *arena, const BatchRequest *request, Batch *batch)
{
    Outlook outlook = {arena, batch, map_new(arena), map_new(arena), 0};
    batch->settled = arena_array(arena, batch->entries.count + 1, sizeof *batch->settled);
    for (size_t i = 0; i < batch->entries.count; i++) {
        observe(&outlook, &batch->entries.items[i]);
        if (batch->entries.items[i].kind == ENTRY_CALL)
            watch_call(&outlook, i);
    }
    look_ahead(&outlook, request);
    for (size_t i = 0; request->settles_all && i < batch->entries.count; i++)
        batch->settled[i] = true;
}

void batch_cut(Batch *batch, size_t index)
{
    batch->to = batch->entries.items[index].offset;
    while (index > 0 && batch->entries.items[index - 1].offset == batch->to)
        index--;
    batch->entries.count = index;
}

/* A sub-agent's work goes after the line that announces it, or before the one that reports it. */
static bool stops_for_agent(const BatchRequest *request, Batch *batch, size_t first)
{
    for (size_t i = first; request->is_unread && i < batch->entries.count; i++) {
        const Entry *entry = &batch->entries.items[i];
        if (!entry->link.agent.len || !request->is_unread(request->context, entry->link.agent))
            continue;
        batch->awaited_agent = entry->link.agent;
        if (entry->kind == ENTRY_RESULT && !transcript_ids_are_its_own(request->transcript->host))
            batch_cut(batch, i);
        return true;
    }
    return false;
}

static bool read_lines(Arena *arena, const BatchRequest *request, Batch *batch)
{
    LineReader lines = lines_open(request->fd, batch->from, request->size, TRANSCRIPT_LINE_LIMIT);
    Line line;
    while (batch->to - batch->from < request->limit && lines_next(&lines, &line) &&
           is_readable(request, &line)) {
        size_t first = batch->entries.count;
        line.text = arena_copy(arena, line.text);
        transcript_read_line(arena, request->transcript, &line, &batch->entries);
        batch->to = line.next;
        if (stops_for_agent(request, batch, first))
            break;
    }
    int failure = lines.failure;
    lines_close(&lines);
    errno = failure;
    return !failure;
}

/* One that is not whole is being rewritten, and is left for next time. */
static bool read_document(Arena *arena, const BatchRequest *request, Batch *batch)
{
    errno = EFBIG;
    if (request->size > TRANSCRIPT_LINE_LIMIT)
        return false;
    char *bytes = arena_alloc(arena, (size_t)request->size + 1);
    Line line = {.text = {bytes, (size_t)request->size}, .next = request->size};
    if (!fd_read_at(request->fd, bytes, line.text.len, 0))
        return false;
    if (transcript_line_is_whole(line.text)) {
        transcript_read_line(arena, request->transcript, &line, &batch->entries);
        batch->to = request->size;
    }
    return true;
}

bool batch_read(Arena *arena, const BatchRequest *request, int64_t from, Batch *batch, Error *error)
{
    *batch = (Batch){.from = from, .to = from};
    if (!(request->transcript->is_document ? read_document : read_lines)(arena, request, batch))
        return fail_errno(error, "cannot read %s", request->transcript->path.ptr);
    settle_calls(arena, request, batch);
    return true;
}
