#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/sweeper.h"
#include "base/text/text.h"
#include "cli/context.h"
#include "cli/report/report.h"
#include "cli/terminal/words.h"
#include "cli/views/verification.h"
#include "cli/views/view.h"

#define DEFAULT_FILE "hooktally-report.html"

/* The report holds what the ledgers hold, so it is as private as they are. */
static bool write_file(Str path, const Report *report, int64_t *size, Error *error)
{
    int fd = open(path.ptr, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    FILE *out = fd < 0 ? NULL : fdopen(fd, "w");
    if (!out) {
        error_set_errno(error, "cannot write %s", path.ptr);
        fd_close(&fd);
        return false;
    }
    struct stat status;
    bool is_file = lstat(path.ptr, &status) == 0 && S_ISREG(status.st_mode);
    Sweeper sweeper = is_file ? sweeper_start(path.ptr) : (Sweeper){0};
    bool written = report_write(out, report, error);
    *size = ftello(out);
    bool failed = ferror(out);
    if ((fclose(out) != 0 || failed) && written)
        written = fail_errno(error, "cannot write %s", path.ptr);
    if (!written && is_file)
        unlink(path.ptr);
    sweeper_call_off(&sweeper);
    return written;
}

static void announce(const Invocation *invocation, Str path, const SummaryList *sessions,
                     int64_t size)
{
    Arena *arena = invocation->arena;
    if (!option_given(invocation, "json")) {
        printf("Wrote %s: %s, %s.\n", styled(arena, STYLE_NAME, text_visible(arena, path)),
               words_count(arena, (int64_t)sessions->count, "session").ptr,
               words_size(arena, size).ptr);
        return;
    }
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "file", path);
    json_put_int(&out, "sessions", (int64_t)sessions->count);
    json_put_int(&out, "bytes", size);
    view_print_object(&out);
}

static bool plan_report(const Invocation *invocation, Selection *selection, Report *report,
                        Error *error)
{
    if (!select_sessions(invocation, &invocation->operands, UNNAMED_IS_LAST, selection, error))
        return false;
    if (selection->sessions.count == 0)
        return fail(error, selection->stored ? "no session matches" : "no sessions are recorded");
    *report =
        (Report){selection->sessions, .whole_texts = option_given(invocation, "full"),
                 .invocation = invocation, .home = context_open(invocation->arena, STR("")).home};
    home_load_key(report->home, false, NULL);
    StrList stores = option_values(invocation, "anchor");
    bool is_overview = report->sessions.count > 1 || option_given(invocation, "all");
    return !(stores.count || is_overview) ||
           verification_run(invocation->arena, &report->sessions, &stores, is_overview,
                            &report->verification, error);
}

static int run(Invocation *invocation)
{
    Error error;
    Selection selection;
    Report report;
    if (!plan_report(invocation, &selection, &report, &error))
        return trouble(&error);
    const SummaryList *sessions = &report.sessions;
    Str path =
        option_given(invocation, "output") ? option_value(invocation, "output") : STR(DEFAULT_FILE);
    terminal_on_closed_pipe(EXIT_FINE);
    if (str_in(path, "- /dev/stdout"))
        return report_write(stdout, &report, &error) ? view_status(&selection, EXIT_FINE)
                                                     : trouble(&error);
    int64_t size = 0;
    if (!select_allows_output(invocation, path, sessions, &error) ||
        !write_file(path, &report, &size, &error))
        return trouble(&error);
    announce(invocation, path, sessions, size);
    return view_status(&selection, EXIT_FINE);
}

const Verb verb_report = {
    .name = "report",
    .group = GROUP_READ,
    .operands = "[SESSION...]",
    .summary = "write sessions as one HTML file that needs no network",
    .description =
        "Writes a page that opens with how the run ended, what it cost, what needs a look and "
        "what it changed, with diffs. Below are the state of the record, a timeline of the "
        "agents, and every call with its result. Several sessions also get an overview. With no "
        "SESSION it chooses as `log` does. The page holds the sessions' text and parts of the "
        "files that they changed, so share it with care.",
    .options =
        (const Option[]){{"output", "FILE", "instead of " DEFAULT_FILE "; - for stdout", 'o'},
                         {"full", NULL, "keep texts and diffs over 16 kB whole", 'p'},
                         {"anchor", "WHERE", "check the anchors there too, as `verify` does", 0},
                         OPTION_ALL,
                         OPTIONS_FILTER,
                         OPTION_FROM,
                         OPTION_JSON,
                         {0}},
    .examples = (const Example[]){{"hooktally report -o last.html", "the latest session here"},
                                  {"hooktally report --since 7d -o week.html", "the last week"},
                                  {"hooktally report audit.tar -o audit.html", "all of a bundle"},
                                  {0}},
    .run = run};
