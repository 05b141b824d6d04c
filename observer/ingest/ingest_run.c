/* The loop of ingest: which files, in what order, and one batch after another under the lock. */
#include <errno.h>

#include "base/system/clock.h"
#include "base/system/path.h"
#include "observer/ingest/ingest_pass.h"
#include "observer/ingest/unread.h"
#include "observer/ingest/usage.h"

enum {
    /* Small while a gate may be waiting for the lock, and else large, to save syncs. */
    LIVE_BATCH_BYTES = 256 << 10,
    BULK_BATCH_BYTES = 2 << 20,
    PAUSE_FOR_HOOKS_US = 3000,
    DEEPEST_NESTING = 16
};

/* What the session's facts said at the last survey. */
typedef struct {
    Ingest *ingest;
    bool hooked, ended, has_root, has_unread;
    bool closed;   /* by a hook or by an import */
    bool unsealed; /* an earlier import was cut short */
    Str fork_parent;
    int64_t active_ms; /* when any of the files last gained an entry */
    Error *error;
    bool failed;
    int depth;
} Run;

typedef enum { STEP_ON, STEP_DONE, STEP_OVERTAKEN, STEP_FAILED } Step;

/* One file being read. */
typedef struct {
    Run *run;
    IngestFile *file;
    BatchRequest request;
    Relatives relatives;
    Arena batch_memory, entry_memory;
    int64_t time_ms;
    Error error;
} FileReading;

static void read_file(Run *run, IngestFile *file);

void ingest_add(Ingest *ingest, const Transcript *transcript)
{
    for (size_t i = 0; i < ingest->files.count; i++)
        if (str_eq(ingest->files.items[i]->transcript.path, transcript->path))
            return;
    IngestFile *file = ARENA_NEW(ingest->arena, IngestFile);
    file->transcript = *transcript;
    *LIST_PUSH(ingest->arena, &ingest->files) = file;
}

void ingest_add_path(Ingest *ingest, Host host, Str path, Str agent)
{
    Arena *arena = ingest->arena;
    Transcript transcript, child;
    if (!path_is_absolute(path) ||
        !transcript_attach(arena, host, path_real(arena, path), &transcript, NULL))
        return;
    if (str_is(transcript.agent, "main"))
        transcript.agent = arena_copy(arena, agent);
    ingest_add(ingest, &transcript);
    if (!str_is(transcript.agent, "main"))
        return;
    StrList children = transcript_children(arena, &transcript, ingest->session);
    for (size_t i = 0; i < children.count; i++)
        if (transcript_attach(arena, host, children.items[i], &child, NULL))
            ingest_add(ingest, &child);
}

static void add_named_files(Ingest *ingest, Session *session)
{
    Record record;
    for (int64_t i = 0; session_fact_record(session, ingest->arena, FACT_FILES,
                                            (Str){(const char *)&i, sizeof i}, &record);
         i++)
        ingest_add_path(ingest, host_from_name(record.host),
                        json_get_string(ingest->arena, record_body(&record), "transcript"),
                        record_is(&record, KIND_SESSION) ? STR("main") : record.agent);
    ingest->revisit = false;
}

static void note_failure(Run *run, const Error *error)
{
    if (!run->failed && run->error)
        *run->error = *error;
    run->failed = true;
}

/* NULL on failure, and where a hook finds the facts too far behind to tell what is recorded. */
static Session *open_session(Run *run)
{
    Ingest *ingest = run->ingest;
    Error error;
    Session *session = session_open(ingest->home, ingest->session,
                                    ingest->budget ? OPEN_BRIEFLY : OPEN_PATIENTLY, &error);
    if (session && session->facts_known)
        return session;
    if (session && !ingest->budget)
        error_set(&error, "cannot rebuild the cache of session %s", session->id.ptr);
    if (!session || !ingest->budget)
        note_failure(run, &error);
    ingest->unfinished |= session != NULL;
    session_close(session);
    return NULL;
}

/* A copy of an old file is new by its own time, but not by its entries'. */
static int64_t last_activity_ms(const Ingest *ingest)
{
    int64_t latest = 0;
    for (size_t i = 0; i < ingest->files.count; i++) {
        const IngestFile *file = ingest->files.items[i];
        int64_t written = file_modified_ms(&file->status), stamped = file->transcript.last_ms;
        int64_t active = stamped && stamped < written ? stamped : written;
        latest = active > latest ? active : latest;
    }
    return latest;
}

static bool survey(Run *run)
{
    Ingest *ingest = run->ingest;
    Session *session = open_session(run);
    if (!session)
        return false;
    Record fork;
    run->hooked = session_fact(session, FACT_HOOKED, STR(""), NULL);
    run->ended = fact_holds(session, FACT_ENDED);
    run->closed = session_has_ended(session);
    run->has_unread = fact_holds(session, FACT_UNREAD);
    run->unsealed =
        ingest->importing && !run->hooked && session->ledger.chain.tip.seq > ingest->sealed;
    run->has_root = session_fact(session, FACT_ROOT, STR(""), NULL);
    if (session_fact_record(session, ingest->arena, FACT_FORK, STR(""), &fork))
        run->fork_parent = json_raw_string(record_head(&fork, "parent"));
    if (ingest->revisit)
        add_named_files(ingest, session);
    for (size_t i = 0; i < ingest->files.count; i++) {
        IngestFile *file = ingest->files.items[i];
        if (!file->surveyed && stat(file->transcript.path.ptr, &file->status) == 0)
            file_survey(ingest, session, file);
    }
    session_close(session);
    run->active_ms = last_activity_ms(ingest);
    return true;
}

static Pass pass_of(FileReading *reading, Session *session)
{
    return (Pass){.ingest = reading->run->ingest,
                  .file = reading->file,
                  .relatives = &reading->relatives,
                  .session = session,
                  .arena = &reading->entry_memory,
                  .time_ms = reading->time_ms,
                  .hooked = session_fact(session, FACT_HOOKED, STR(""), NULL),
                  .needs_root = !session_fact(session, FACT_ROOT, STR(""), NULL)};
}

static bool store_policy(const Pass *pass, Error *error)
{
    const IngestJudge *judge = &pass->ingest->judge;
    Str digest = pass->decided ? judge->digest(judge->policy) : STR("");
    return !pass->decided || home_has_policy(pass->ingest->home, digest) ||
           home_store_policy(pass->ingest->home, digest,
                             judge->snapshot(pass->arena, judge->policy), error);
}

static bool commit(const Pass *pass, Sealing sealing, Error *error)
{
    /* A look-up in a cache that broke under us finds nothing, and would pass for "not recorded". */
    if (!pass->session->facts_known)
        return fail(error, "the session's cache was damaged while in use; try again");
    return store_policy(pass, error) && session_commit(pass->session, sealing, error);
}

static int64_t first_time_in(const Batch *batch, int64_t fallback)
{
    for (size_t i = 0; i < batch->entries.count; i++)
        if (batch->entries.items[i].time_ms)
            return batch->entries.items[i].time_ms;
    return fallback;
}

static Step record_batch(FileReading *reading, Pass *pass, Batch *batch)
{
    const Transcript *transcript = &reading->file->transcript;
    int64_t end = batch->to;
    pass->time_ms = first_time_in(batch, pass->time_ms);
    if (session_is_empty(pass->session))
        imported_record_start(pass);
    agent_record_link(pass, transcript_agent_link(pass->arena, transcript), transcript->agent);
    usage_keep_latest(batch);
    for (size_t i = 0; i < batch->entries.count; i++) {
        if (entry_record(pass, &batch->entries.items[i], batch->settled[i])) {
            usage_record(pass, &batch->entries.items[i]);
        } else {
            batch_cut(batch, i);
            pass->ingest->waiting = true;
        }
        arena_reset(pass->arena);
    }
    reading->time_ms = pass->time_ms;
    reading->run->has_root = !pass->needs_root;
    if ((batch->to > batch->from &&
         !file_record_span(pass, reading->request.fd, batch, &reading->error)) ||
        !commit(pass, SEAL_LATER, &reading->error))
        return STEP_FAILED;
    return batch->to < end || transcript->is_document ? STEP_DONE : STEP_ON;
}

/* With no batch, it records that the file was damaged. */
static Step under_lock(FileReading *reading, Batch *batch)
{
    Session *session = open_session(reading->run);
    if (!session)
        return STEP_DONE;
    Pass pass = pass_of(reading, session);
    Step step = STEP_OVERTAKEN;
    if (file_has_moved(session, reading->file)) {
        reading->file->surveyed = false;
    } else if (batch) {
        step = record_batch(reading, &pass, batch);
    } else {
        file_record_damage(&pass);
        step = commit(&pass, SEAL_LATER, &reading->error) ? STEP_ON : STEP_FAILED;
    }
    session_close(session);
    return step;
}

static IngestFile *file_of_agent(const Ingest *ingest, Str agent)
{
    for (size_t i = 0; i < ingest->files.count; i++)
        if (str_eq(ingest->files.items[i]->transcript.agent, agent))
            return ingest->files.items[i];
    return NULL;
}

static bool is_unread(void *context, Str agent)
{
    FileReading *reading = context;
    Ingest *ingest = reading->run->ingest;
    const Transcript *transcript = &reading->file->transcript;
    if (!file_of_agent(ingest, agent))
        ingest_add_path(ingest, transcript->host,
                        transcript_of_agent(&reading->batch_memory, transcript, agent), agent);
    IngestFile *file = file_of_agent(ingest, agent);
    return file && !file->visited && !file->unchanged && reading->run->depth < DEEPEST_NESTING;
}

static bool find_relatives(FileReading *reading, const Batch *batch)
{
    Run *run = reading->run;
    const Transcript *transcript = &reading->file->transcript;
    if (!transcript_forks_copy(transcript->host) || !str_is(transcript->agent, "main") ||
        reading->relatives.sessions.count || (run->has_root && !run->fork_parent.len))
        return true;
    return relatives_find(run->ingest, &reading->request, batch, run->fork_parent,
                          &reading->relatives);
}

static void report_bytes(const Ingest *ingest, int64_t count)
{
    if (ingest->watcher.bytes)
        ingest->watcher.bytes(ingest->watcher.context, count);
}

static Step read_batch(FileReading *reading)
{
    Run *run = reading->run;
    Batch batch;
    if (!batch_read(&reading->batch_memory, &reading->request, reading->file->position, &batch,
                    &reading->error))
        return STEP_FAILED;
    IngestFile *child = file_of_agent(run->ingest, batch.awaited_agent);
    Step step = child ? STEP_ON : STEP_DONE;
    if (batch.to > batch.from && !find_relatives(reading, &batch)) {
        run->ingest->unfinished = true;
        return STEP_DONE;
    }
    if (batch.to > batch.from)
        step = under_lock(reading, &batch);
    arena_free(&reading->batch_memory);
    if (step != STEP_ON)
        return step;
    report_bytes(run->ingest, batch.to - batch.from);
    if (child)
        read_file(run, child);
    if (reading->file->position >= reading->request.size)
        return STEP_DONE;
    if (run->hooked && !run->ingest->budget)
        clock_sleep_us(PAUSE_FOR_HOOKS_US);
    return STEP_ON;
}

/* Takes the file's work out of a hook's budget, or leaves the file to the worker. */
static bool can_afford(Ingest *ingest, const IngestFile *file)
{
    int64_t size = file->status.st_size;
    int64_t unread =
        size < file->position || file->transcript.is_document ? size : size - file->position;
    /* Checking is several times as fast as recording. */
    int64_t cost = unread + (file->spans.count ? file->position / 4 : 0);
    bool affordable = !ingest->budget || cost < ingest->budget;
    if (!affordable)
        ingest->unfinished = true;
    else if (ingest->budget)
        ingest->budget -= cost;
    return affordable;
}

static Step check_history(FileReading *reading)
{
    IngestFile *file = reading->file;
    bool intact = file_is_intact(file, reading->request.fd);
    if (intact && file->status.st_size == file->position)
        return STEP_DONE;
    if (file->transcript.is_document || (file->adopted && !intact))
        file->position = 0;
    else if (!intact && !can_afford(reading->run->ingest, &(IngestFile){.status = file->status}))
        return STEP_DONE;
    else if (!intact)
        return under_lock(reading, NULL);
    return STEP_ON;
}

/* A transcript does not mark its end, so unless a hook has, idleness stands for it. */
static bool is_over(const Run *run, const IngestFile *file)
{
    const Ingest *ingest = run->ingest;
    if (!ingest->importing) /* the session may have been resumed since a worker was started */
        return ingest->ended && (ingest->budget || run->ended);
    if (!run->hooked)
        return clock_now_ms() - run->active_ms > HOUR_MS;
    return run->ended || clock_now_ms() - file_modified_ms(&file->status) > DAY_MS;
}

static Step read_surveyed(FileReading *reading)
{
    Run *run = reading->run;
    IngestFile *file = reading->file;
    if (!file->surveyed || file->unchanged || !can_afford(run->ingest, file))
        return STEP_DONE;
    int fd = file_open_regular(file->transcript.path.ptr, NULL, &reading->error);
    if (fd < 0)
        return reading->error.code == ENOENT ? STEP_DONE : STEP_FAILED;
    bool over = is_over(run, file);
    reading->request =
        (BatchRequest){.transcript = &file->transcript,
                       .fd = fd,
                       .size = file->status.st_size,
                       .limit = run->hooked ? LIVE_BATCH_BYTES : BULK_BATCH_BYTES,
                       .takes_last_line = over || (run->ingest->importing && !run->hooked),
                       .settles_all = over,
                       .is_unread = is_unread,
                       .context = reading};
    Step step = check_history(reading);
    while (step == STEP_ON)
        step = read_batch(reading);
    relatives_close(&reading->relatives);
    fd_close(&fd);
    return step;
}

static void read_file(Run *run, IngestFile *file)
{
    FileReading reading = {.run = run, .file = file, .time_ms = file->transcript.started_ms};
    if (file->visited)
        return;
    file->visited = true;
    run->depth++;
    Step step = STEP_OVERTAKEN;
    while (step == STEP_OVERTAKEN &&
           (file->surveyed || (file_exists(file->transcript.path.ptr) && survey(run))))
        step = read_surveyed(&reading);
    if (step == STEP_FAILED)
        note_failure(run, &reading.error);
    run->depth--;
    arena_free(&reading.batch_memory);
    arena_free(&reading.entry_memory);
}

/* A hook seals when it writes its own record; the worker and import have to do it here. */
static void seal(Run *run)
{
    FileReading reading = {.run = run, .file = run->ingest->files.items[0]};
    Session *session = open_session(run);
    if (!session)
        return;
    Pass pass = pass_of(&reading, session);
    bool closes = !pass.hooked && run->ingest->importing && !run->failed && !run->ingest->waiting;
    if (closes && fact_holds(session, FACT_UNCLOSED))
        imported_record_end(&pass);
    if (!commit(&pass, closes || fact_holds(session, FACT_ENDED) ? SEAL_CLOSED : SEAL_NOW,
                &reading.error))
        note_failure(run, &reading.error);
    session_close(session);
    arena_free(&reading.entry_memory);
}

static void close_gaps(Run *run)
{
    Session *session = open_session(run);
    Error error;
    if (session && session_has_ended(session) && unread_record_progress(run->ingest, session) &&
        session->facts_known && !session_commit(session, SEAL_CLOSED, &error))
        note_failure(run, &error);
    session_close(session);
}

bool ingest_run(Ingest *ingest, Error *error)
{
    Run run = {.ingest = ingest, .error = error};
    if ((!ingest->files.count && !ingest->revisit) || !survey(&run))
        return !run.failed;
    for (size_t i = 0; i < ingest->files.count; i++)
        read_file(&run, ingest->files.items[i]);
    if (!ingest->budget && ingest->files.count && (ingest->records || run.unsealed))
        seal(&run);
    if (!ingest->budget && run.has_unread)
        close_gaps(&run);
    if (ingest->importing && run.closed)
        ledger_drop_cache(ingest->home, ingest->arena,
                          session_id_clean(ingest->arena, ingest->session));
    return !run.failed;
}
