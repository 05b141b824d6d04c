#include "cli/views/unrecorded.h"

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/utf8.h"
#include "cli/context.h"
#include "cli/views/spending.h"
#include "hosts/transcript.h"
#include "ledger/excerpt.h"
#include "ledger/redact/redact.h"

typedef struct {
    Arena *arena;
    const Summary *session;
    Str transcript;
    Map positions; /* by path, how many bytes are recorded */
    Map counted;   /* by id, the Usage so far */
    UsageTally tally;
    Buf last_words;
} Tail;

static Usage *counted_under(Tail *tail, Str id)
{
    MapEntry *entry = map_put(&tail->counted, id);
    if (!entry->value)
        entry->value = ARENA_NEW(tail->arena, Usage);
    return entry->value;
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Tail *tail = context;
    if (record_is(record, KIND_DETAIL) && str_is(record->event, "usage")) {
        Usage usage = usage_read(record_head(record, "usage"));
        usage_add(counted_under(tail, json_raw_string(record_head(record, "reply"))), &usage);
    } else if (record_is(record, KIND_DETAIL) && str_is(record->event, "span")) {
        Str path = json_get_string(scratch, record_body(record), "transcript");
        map_put(&tail->positions, path)->number = json_int(record_head(record, "to"), 0);
    } else if (record_is(record, KIND_SESSION)) {
        /* A host that resumes in another folder names a file that does not exist. */
        Str path = json_get_string(scratch, record_body(record), "transcript");
        if (path_is_absolute(path) && file_exists(arena_cstr(scratch, path)))
            tail->transcript = path_real(tail->arena, path);
    }
}

static void take_entry(Tail *tail, const Transcript *transcript, const Entry *entry, Arena *scratch)
{
    /* What came before the session began was copied from another by a fork. */
    if (entry->time_ms < tail->session->numbers.started_ms)
        return;
    if (entry->kind == ENTRY_TEXT && str_is(entry->agent, "main")) {
        tail->last_words.len = 0;
        buf_add(&tail->last_words, str_trim(entry->text));
    }
    if (entry->usage_id.len == 0)
        return;
    Usage *counted = counted_under(tail, record_name(scratch, entry->usage_id));
    Usage growth = usage_growth(counted, &entry->usage);
    usage_add(counted, &growth);
    if (usage_tokens(&growth))
        tally_add(&tail->tally,
                  entry->agent.len ? record_name(scratch, entry->agent) : STR("unknown"),
                  record_name(scratch, entry->model.len ? entry->model : transcript->model),
                  entry->time_ms, &growth);
}

static void read_file(Tail *tail, Transcript *transcript)
{
    int fd = file_open_regular(transcript->path.ptr, NULL, NULL);
    if (fd < 0)
        return;
    Arena scratch = {0};
    int64_t start = map_put(&tail->positions, transcript->path)->number;
    LineReader lines = lines_open(fd, start > 0 ? start : 0, LINES_TO_END, TRANSCRIPT_LINE_LIMIT);
    for (Line line; lines_next(&lines, &line) && line.complete; arena_reset(&scratch)) {
        Entries entries = {0};
        transcript_read_line(&scratch, transcript, &line, &entries);
        for (size_t i = 0; i < entries.count; i++)
            take_entry(tail, transcript, &entries.items[i], &scratch);
    }
    lines_close(&lines);
    arena_free(&scratch);
    fd_close(&fd);
}

static void read_files(Tail *tail, Host host)
{
    Transcript main, child;
    if (!transcript_attach(tail->arena, host, tail->transcript, &main, NULL))
        return;
    read_file(tail, &main);
    StrList children = transcript_children(tail->arena, &main, tail->session->stored.id);
    for (size_t i = 0; i < children.count; i++)
        if (transcript_attach(tail->arena, host, children.items[i], &child, NULL))
            read_file(tail, &child);
}

/* No ledger has masked these words yet. */
static Str redacted(Arena *arena, Str text)
{
    Home *home = text.len ? context_open(arena, STR("")).home : NULL;
    return home && home_load_key(home, false, NULL)
               ? arena_copy(arena, redact(home, arena, STR("text"), text, NULL))
               : STR("");
}

Unrecorded unrecorded_read(Arena *arena, const Summary *session)
{
    Arena memory = {0};
    Tail tail = {&memory,
                 session,
                 .positions = map_new(&memory),
                 .counted = map_new(&memory),
                 .tally = tally_unpack(&memory, session->usage),
                 .last_words = buf_new(&memory)};
    Host host = host_from_name(session->host);
    if (host && host->transcripts && view_records(&session->stored, take_record, &tail, NULL) &&
        tail.transcript.len)
        read_files(&tail, host);
    Str words = redacted(arena, buf_str(&tail.last_words));
    Unrecorded found = {tally_pack(arena, &tail.tally), utf8_take(words, EXCERPT_SUMMARY_LIMIT)};
    arena_free(&memory);
    return found;
}
