#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/lines.h"
#include "base/system/places.h"
#include "cli/context.h"
#include "cli/export/session.h"
#include "cli/terminal/progress.h"
#include "cli/terminal/words.h"
#include "cli/views/select.h"
#include "ledger/seals.h"

enum { DEFAULT_BATCH = 512 };

static bool posts(const Invocation *invocation)
{
    return option_given(invocation, "otlp") || option_given(invocation, "send");
}

static bool choose_streams(const Invocation *invocation, Export *export, Error *error)
{
    Str format = option_value(invocation, "format"), signal = option_value(invocation, "signal");
    bool is_otlp = posts(invocation) || str_is(format, "otlp");
    int64_t most_items = DEFAULT_BATCH;
    if (!option_number(invocation, "batch", &most_items, error))
        return false;
    if (!most_items)
        return fail(error, "--batch takes a number from 1 up");
    if (posts(invocation) && (str_is(format, "jsonl") || option_given(invocation, "json") ||
                              option_given(invocation, "output")))
        return fail(error, "either send OTLP to a receiver or write a file, not both");
    if (signal.len && !is_otlp)
        return fail(error, "--signal is for OTLP: add --otlp URL or --format otlp");
    for (ExportStream stream = STREAM_FLAT; stream <= STREAM_TRACES; stream++)
        if (is_otlp == (stream != STREAM_FLAT) &&
            (!signal.len || str_eq(signal, stream_name(stream))))
            export->batches[export->batch_count++] =
                (ExportBatch){stream, &export->cursor, most_items, .fd = STDOUT_FILENO};
    return true;
}

/* With a cursor the file is added to, on a line of its own even if the last run died in one. */
static int open_output(const char *path, bool appends, Error *error)
{
    int fd =
        open(path, O_CREAT | O_CLOEXEC | (appends ? O_RDWR | O_APPEND : O_WRONLY | O_TRUNC), 0600);
    struct stat status;
    char last = '\n';
    if (fd >= 0 && fstat(fd, &status) == 0 && status.st_size > 0)
        fd_read_at(fd, &last, 1, status.st_size - 1);
    if (fd < 0 || (last != '\n' && !fd_write(fd, STR("\n")))) {
        error_set_errno(error, "cannot write %s", path);
        fd_close(&fd);
    }
    return fd;
}

/* The cursor is replaced when it is closed, which would take the export with it. */
static bool is_cursors_file(const ExportCursor *cursor, const char *path)
{
    struct stat own, other;
    return fstat(cursor->fd, &own) == 0 && stat(path, &other) == 0 && own.st_dev == other.st_dev &&
           own.st_ino == other.st_ino;
}

static bool open_destination(const Invocation *invocation, const Policy *policy, Export *export,
                             Error *error)
{
    Arena *arena = invocation->arena;
    Str output = option_value(invocation, "output"), url = option_value(invocation, "otlp");
    if (!option_given(invocation, "otlp"))
        url = json_string(arena, policy_setting(policy, "export.otlp"));
    int fd = STDOUT_FILENO;
    if (output.len && is_cursors_file(&export->cursor, output.ptr))
        return fail(error, "--cursor and -o need a file each");
    if (output.len && !str_is(output, "-"))
        fd = open_output(output.ptr, export->cursor.path.len > 0, error);
    for (size_t i = 0; fd >= 0 && i < export->batch_count; i++) {
        export->batches[i].fd = fd;
        if (!posts(invocation))
            continue;
        if (!batch_address(&export->batches[i], arena, url, error))
            return false;
        export->batches[i].client = http_open();
    }
    return fd >= 0;
}

/* Pauses and trusted policies belong to no session, and are what a SIEM most wants to hear of. */
static bool export_acts(const Invocation *invocation, const Home *home, const Selection *selection,
                        Export *export, Error *error)
{
    Arena *arena = invocation->arena;
    for (size_t i = 0; i < invocation->options.count; i++)
        if (str_in(str_from(invocation->options.items[i].option->name), "from project user branch"))
            return true;
    Str path = home_path(home, arena, SEALS_FILE);
    struct stat status;
    if (invocation->operands.count || stat(path.ptr, &status) != 0)
        return true;
    Summary acts = {
        .stored = {.id = STR(""),
                   .path = path,
                   .end = LINES_TO_END,
                   .size = status.st_size,
                   .archive = archive_of_home(arena, home->path)},
        .numbers = {.started_ms = selection->since_ms, .ended_ms = selection->until_ms}};
    return export_session(export, &acts, error);
}

static bool export_all(const Invocation *invocation, const Home *home, const Selection *selection,
                       Export *export, Error *error)
{
    size_t count = selection->sessions.count;
    Progress progress = progress_start("Exporting", (int64_t)count);
    bool sent = true;
    for (size_t i = 0; sent && i < count; i++) {
        size_t oldest_first = invocation->operands.count ? i : count - 1 - i;
        sent = export_session(export, &selection->sessions.items[oldest_first], error);
        if (posts(invocation) || !isatty(export->batches[0].fd))
            progress_show(&progress, (int64_t)i + 1);
    }
    progress_clear(&progress);
    sent = sent && export_acts(invocation, home, selection, export, error);
    for (size_t i = 0; sent && i < export->batch_count; i++)
        sent = batch_flush(&export->batches[i], error);
    return sent;
}

/* Returns how many items a receiver rejected. */
static int64_t close_batches(const Invocation *invocation, Export *export, bool reports)
{
    Arena *arena = invocation->arena;
    StrList counts = {0};
    int64_t rejected = 0;
    for (size_t i = 0; i < export->batch_count; i++) {
        ExportBatch *batch = &export->batches[i];
        rejected += batch->rejected;
        str_list_add(arena, &counts,
                     words_count(arena, batch->delivered - batch->rejected,
                                 batch->stream == STREAM_TRACES ? "span" : "record"));
        if (batch->client)
            http_close(batch->client);
        arena_free(&batch->memory);
    }
    if (reports && (posts(invocation) || export->batches[0].fd != STDOUT_FILENO))
        fprintf(stderr, "Exported %s.\n", words_list(arena, &counts).ptr);
    return rejected;
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Context context = context_open(arena, STR(""));
    Export export = {.machine = option_given(invocation, "from") ? STR("") : machine_name(arena),
                     .with_content = option_given(invocation, "content")};
    Selection selection;
    Error error;
    if (!choose_streams(invocation, &export, &error) ||
        !select_sessions(invocation, &invocation->operands, UNNAMED_IS_ALL, &selection, &error) ||
        !select_allows_output(invocation, option_value(invocation, "output"), &selection.sessions,
                              &error))
        return trouble(&error);
    bool opened = cursor_open(&export.cursor, arena, option_value(invocation, "cursor"), &error) &&
                  open_destination(invocation, context.policy, &export, &error);
    bool done = opened && export_all(invocation, context.home, &selection, &export, &error);
    int64_t rejected = close_batches(invocation, &export, opened);
    cursor_close(&export.cursor);
    if (!done && opened && export.cursor.path.len)
        return trouble_saying("%s; run it again to go on from there", error.message);
    if (!done)
        return trouble(&error);
    return selection.unreadable         ? EXIT_TROUBLE
           : rejected || export.suspect ? EXIT_FOUND
                                        : EXIT_FINE;
}

const Verb verb_export = {
    .name = "export",
    .group = GROUP_AUDIT,
    .operands = "[SESSION...]",
    .summary = "send records to OpenTelemetry, or print them flat for a SIEM",
    .description =
        "Prints every record as a flat JSON object, or sends OTLP/HTTP logs and traces with the "
        "GenAI conventions. Only heads and hashes leave the machine unless you add --content. "
        "Headers come from OTEL_EXPORTER_OTLP_HEADERS.\n"
        "\n"
        "Exits 1 if a chain does not verify or the receiver rejected something.",
    .options =
        (const Option[]){
            {"otlp", "URL", "send to this OTLP/HTTP receiver, such as http://127.0.0.1:4318", 0},
            {"send", NULL, "send to the policy's export.otlp, or OTEL_EXPORTER_OTLP_ENDPOINT", 0},
            {"format", "jsonl|otlp", "what to print: flat records (the default) or OTLP/JSON", 0},
            {"signal", "logs|traces", "only one of OTLP's two", 0},
            {"content", NULL, "include what people and agents wrote, redacted as stored", 0},
            {"cursor", "FILE", "export only what is new since the last run with this file", 0},
            {"output", "FILE", "write here; with --cursor, add to it", 'o'},
            {"batch", "N", "the most records or spans in one request (default 512)", 0},
            OPTION_FROM,
            OPTIONS_FILTER,
            OPTION_JSON,
            {0}},
    .examples =
        (const Example[]){
            {"hooktally export --otlp http://127.0.0.1:4318 --cursor otlp.cursor", "from a timer"},
            {"hooktally export --cursor siem.cursor -o agents.jsonl", "a file for a log shipper"},
            {"hooktally export last --content", "one session, with its text"},
            {0}},
    .run = run,
};
