#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "cli/views/agents.h"
#include "cli/views/entry.h"
#include "cli/views/filter.h"
#include "ledger/reader.h"
#include "ledger/seals.h"

enum { RECORDS_AROUND = 6, FOLLOW_PAUSE_MS = 200 };

/* How far one session has been printed. */
typedef struct {
    Summary session;
    int64_t offset, seq;
    ino_t file;
} Cursor;

typedef struct {
    const Invocation *invocation;
    Filter filter;
    bool json, full;
    int64_t around;       /* 0 for none */
    Str call_around;      /* that record's call, whose result is shown in full too */
    Map cursors;          /* by path and id */
    EntryPrinter printer; /* for the session that was printed last */
    int64_t printed;
} Log;

static bool is_in_focus(Log *log, const Record *record)
{
    if (record->seq == log->around)
        log->call_around = arena_copy(log->invocation->arena, record->call);
    return record->seq == log->around || (record_is(record, KIND_RESULT) && record->call.len &&
                                          str_eq(record->call, log->call_around));
}

static void print_record(Log *log, const Summary *session, const Record *record, Arena *scratch)
{
    bool in_focus = log->around && is_in_focus(log, record);
    bool is_far = log->around && (record->seq < log->around - RECORDS_AROUND ||
                                  record->seq - RECORDS_AROUND > log->around);
    bool shows_everything =
        log->json || log->full || log->filter.kinds.count || log->filter.texts.count;
    Str match = {0};
    if (!in_focus && (is_far || (!shows_everything && entry_is_bookkeeping(record)) ||
                      !filter_takes_record(&log->filter, record, scratch, &match)))
        return;
    if (log->json) {
        print_json_line(record->line);
    } else {
        if (log->printer.session != session) {
            fputs(log->printed ? "\n" : "", stdout);
            entry_print_heading(session, scratch);
            log->printer = entry_printer(session);
        }
        entry_print(&log->printer, record, log->full || in_focus, match, scratch);
    }
    log->printed++;
}

/* Prints what the session has gained. An erasure replaces the file, and so moves every record. */
static bool advance(Log *log, Cursor *cursor, Error *error)
{
    const StoredSession *stored = &cursor->session.stored;
    struct stat status;
    if (stat(stored->path.ptr, &status) != 0)
        return cursor->file || fail_errno(error, "cannot read %s", stored->path.ptr);
    int64_t seen = 0;
    if (status.st_ino != cursor->file || status.st_size < cursor->offset) {
        *cursor = (Cursor){cursor->session, stored->start, cursor->seq, status.st_ino};
        seen = cursor->seq;
    }
    RecordReader reader;
    if (status.st_size == cursor->offset)
        return true;
    if (!reader_open(&reader, stored->path.ptr, cursor->offset, stored->end, error))
        return false;
    Arena scratch = {0};
    int64_t unreadable = 0;
    for (Record record; reader_next(&reader, &record); arena_reset(&scratch)) {
        if (seen == 0 || record.seq > seen)
            print_record(log, &cursor->session, &record, &scratch);
        cursor->offset = record.next;
        cursor->seq = record.seq;
        unreadable = reader.unreadable;
    }
    /* A follower meets damage at the end again each time, until a record follows it. */
    view_warn_of_damage(stored,
                        option_given(log->invocation, "follow") ? unreadable : reader.unreadable);
    reader_close(&reader);
    arena_free(&scratch);
    return true;
}

/* Unless they were named, sessions are printed the oldest first. */
static void add_cursors(Log *log, const SummaryList *sessions)
{
    Arena *arena = log->invocation->arena;
    for (size_t i = 0; i < sessions->count; i++) {
        const Summary *session =
            &sessions->items[log->invocation->operands.count ? i : sessions->count - 1 - i];
        MapEntry *entry = map_put(&log->cursors, summary_key(arena, session));
        if (!entry->value) {
            Cursor *cursor = ARENA_NEW(arena, Cursor);
            cursor->session = *session;
            entry->value = cursor;
        }
    }
}

static bool advance_all(Log *log, bool following, Error *error)
{
    for (size_t i = 0; i < log->cursors.entries.count; i++) {
        Cursor *cursor = log->cursors.entries.items[i].value;
        if ((following || filter_may_take(&log->filter, &cursor->session)) &&
            !advance(log, cursor, error))
            return false;
    }
    return true;
}

/* Every session is sealed as it opens, so there is a new one only if the seals have grown. */
static bool notice_new_sessions(Log *log, const char *seals, off_t *seals_size, Error *error)
{
    struct stat status;
    if (log->invocation->operands.count || stat(seals, &status) != 0 ||
        status.st_size == *seals_size)
        return true;
    *seals_size = status.st_size;
    Arena trial = {0};
    Invocation again = *log->invocation;
    again.arena = &trial;
    Selection selection;
    bool selected = select_sessions(&again, NULL, UNNAMED_IS_LAST, &selection, error);
    bool any_new = false;
    for (size_t i = 0; selected && i < selection.sessions.count; i++)
        any_new |= !map_find(&log->cursors, summary_key(&trial, &selection.sessions.items[i]));
    arena_free(&trial);
    /* Only now is it worth memory that lasts. */
    if (any_new &&
        (selected = select_sessions(log->invocation, NULL, UNNAMED_IS_LAST, &selection, error)))
        add_cursors(log, &selection.sessions);
    return selected;
}

static int follow(Log *log)
{
    const Invocation *invocation = log->invocation;
    Str home = option_given(invocation, "from") ? option_value(invocation, "from")
                                                : select_home(invocation);
    Str seals = path_join(invocation->arena, home, STR(SEALS_FILE));
    off_t seals_size = 0;
    Error error;
    terminal_on_closed_pipe(EXIT_FINE);
    if (log->cursors.entries.count == 0)
        fputs("Waiting for a session to start.\n", stderr);
    /* Waiting on the output tells at once when its reader has gone. */
    struct pollfd output = {.fd = STDOUT_FILENO};
    do {
        if (!notice_new_sessions(log, seals.ptr, &seals_size, &error) ||
            !advance_all(log, true, &error))
            return trouble(&error);
    } while (fflush(stdout) == 0 && poll(&output, 1, FOLLOW_PAUSE_MS) <= 0);
    return EXIT_FINE;
}

static bool print_trees(const Log *log, const SummaryList *sessions, Error *error)
{
    Arena scratch = {0};
    bool read = true;
    for (size_t i = 0; read && i < sessions->count; i++, arena_reset(&scratch)) {
        AgentList agents = {0};
        read = agents_read(&scratch, &sessions->items[i], &agents, error);
        for (size_t j = 0; log->json && j < agents.count; j++) {
            Buf line = buf_new(&scratch);
            agent_put(&line, &sessions->items[i], agents.items[j]);
            print_json_line(buf_str(&line));
        }
        if (read && !log->json) {
            fputs(i ? "\n" : "", stdout);
            entry_print_heading(&sessions->items[i], &scratch);
            putchar('\n');
            agents_print_tree(&scratch, &agents);
        }
    }
    arena_free(&scratch);
    return read;
}

static bool check_options(const Log *log, const SummaryList *sessions, Error *error)
{
    const Invocation *invocation = log->invocation;
    bool has_around = option_given(invocation, "around");
    if (has_around + option_given(invocation, "tree") + option_given(invocation, "follow") > 1)
        return fail(error, "give only one of --around, --tree and --follow");
    if (option_given(invocation, "tree") && filter_is_set(&log->filter))
        return fail(error, "--tree shows every agent, so it takes no filter on records");
    if (has_around && sessions->count != 1)
        return fail(error, "--around needs exactly one session");
    if (has_around && (log->around < 1 || log->around > sessions->items[0].numbers.records +
                                                            sessions->items[0].numbers.unreadable))
        return fail(error, "session %s has no record %" PRId64, sessions->items[0].stored.id.ptr,
                    log->around);
    return true;
}

static int run(Invocation *invocation)
{
    Error error;
    Selection selection;
    Log log = {.invocation = invocation,
               .json = option_given(invocation, "json"),
               .full = option_given(invocation, "full"),
               .cursors = map_new(invocation->arena)};
    if (!option_number(invocation, "around", &log.around, &error) ||
        !select_sessions(invocation, &invocation->operands, UNNAMED_IS_LAST, &selection, &error) ||
        !filter_read(invocation, &selection, &log.filter, &error) ||
        !check_options(&log, &selection.sessions, &error))
        return trouble(&error);
    add_cursors(&log, &selection.sessions);
    if (option_given(invocation, "follow"))
        return follow(&log);
    view_begin(invocation, EXIT_FINE);
    bool is_tree = option_given(invocation, "tree") && selection.sessions.count;
    if (!(is_tree ? print_trees(&log, &selection.sessions, &error)
                  : advance_all(&log, false, &error)))
        return trouble(&error);
    bool had_one_of_many = selection.sessions.count == 1 && selection.stored > 1;
    if (!is_tree && log.printed == 0)
        view_print_empty(invocation, &selection,
                         had_one_of_many
                             ? "No record of that session matches; --all tries them all."
                             : "No record matches.");
    return view_status(&selection, EXIT_FINE);
}

const Verb verb_log = {
    .name = "log",
    .group = GROUP_READ,
    .operands = "[SESSION...]",
    .summary = "show what happened in a session, record by record",
    .description =
        "Prints a line for each prompt, message, call and result, with the grounds of every "
        "decision. With no SESSION it shows this worktree's latest, or the latest of all if there "
        "is none here; --all, or a filter on time, project, user, branch or host, takes every "
        "session "
        "that matches. --json prints the records as they are stored, except that it escapes "
        "controls "
        "and invisible characters.\n\n"
        "With --tree and --json, an agent has session, agent, parent, depth, type, task, call, "
        "started, ended, calls and flags.",
    .options =
        (const Option[]){{"full", NULL, "whole inputs, outputs and diffs", 'p'},
                         {"around", "RECORD", "that record in full, among its neighbours", 0},
                         {"tree", NULL, "the agents, each under the one that started it", 0},
                         {"follow", NULL, "go on printing records as they arrive", 'f'},
                         OPTION_ALL,
                         OPTIONS_FILTER,
                         OPTIONS_RECORD,
                         {"kind", "KIND", "of this kind, such as call or prompt", 0},
                         {"grep", "TEXT", "that hold this text, in any letter case", 0},
                         OPTION_FROM,
                         OPTION_JSON,
                         {0}},
    .examples = (const Example[]){{"hooktally log", "the latest session here"},
                                  {"hooktally log -f", "watch an agent work, and the next one too"},
                                  {"hooktally log --all --rule git", "whatever a git rule matched"},
                                  {"hooktally log 3f9c --around 17", "one call, in its context"},
                                  {0}},
    .run = run};
