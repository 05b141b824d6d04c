/* The canary runs under a home and a policy of its own, so that it leaves nothing in the user's
 * ledger and is denied whatever their mode. No host is there to run the command.
 *
 * A command in a project's settings is run only if it is a plain `hooktally-pre` outside the
 * project. */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/json/json_write.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/process.h"
#include "base/text/text.h"
#include "cli/setup/checkup.h"
#include "hosts/reply.h"
#include "ledger/work.h"

enum { TIMED_CALLS = 9, SLOW_US = 100000, WAIT_MS = 30000 };

#define NEUTRAL_CALL                                                                               \
    "\"session_id\":\"doctor\",\"hook_event_name\":\"PreToolUse\",\"tool_name\":\"Bash\""
#define CANARY_REASON "The doctor's canary."
#define CANARY_POLICY                                                                              \
    "version: 1\nmode: enforce\nrules:\n  - id: doctor.canary\n"                                   \
    "    command: '^echo hooktally-canary$'\n    action: deny\n    reason: " CANARY_REASON "\n"

static Str payload_for(Arena *arena, Host host, Str cwd, const char *command)
{
    const char *own = host->settings->canary;
    Buf out = buf_new(arena);
    buf_format(&out, "{%s", own ? own : NEUTRAL_CALL);
    json_put_str(&out, "cwd", cwd);
    json_open_object(&out, "tool_input");
    json_put_text(&out, "command", command);
    json_close_object(&out);
    json_close_object(&out);
    return buf_str(&out);
}

static int64_t now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static int compare_times(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* Fails unless the answer has the status and, for a pass, the very words that the host needs. */
static bool send_call(Checkup *checkup, ProcessRequest request, const char *command, ReplyKind kind,
                      Error *error)
{
    Event call = {.host = checkup->host, .kind = EVENT_CALL, .session = STR("doctor")};
    RenderedReply needed = reply_render(checkup->arena, &call, &(Reply){.kind = kind});
    ProcessResult result;
    request.input = payload_for(checkup->arena, checkup->host, request.folder, command);
    if (!process_run(checkup->arena, &request, &result, error))
        return false;
    bool answered =
        kind == REPLY_BLOCK
            ? str_contains(needed.status ? result.errors : result.output, STR(CANARY_REASON))
            : !needed.out.len || str_eq(result.output, needed.out);
    if (result.status == needed.status && answered)
        return true;
    return fail(error, "%s: exit %d%s%s",
                kind == REPLY_BLOCK ? "the canary was not denied by its rule"
                : result.status     ? "a harmless call did not pass"
                                    : "a harmless call did not get the answer that the host needs",
                result.status, result.errors.len ? ", " : "",
                text_line(checkup->arena, result.errors, 300).ptr);
}

static bool exercise(Checkup *checkup, ProcessRequest request, int64_t *median_us, Error *error)
{
    Arena *arena = checkup->arena;
    Str policy = path_join(arena, request.folder, STR("policy.yaml"));
    str_list_add(arena, &request.environment,
                 arena_format(arena, "HOOKTALLY_POLICY=%s", policy.ptr));
    str_list_add(arena, &request.environment,
                 arena_format(arena, "HOOKTALLY_HOME=%s/state", request.folder.ptr));
    if (!file_replace(policy.ptr, STR(CANARY_POLICY), 0600, SYNC_NONE, error) ||
        !send_call(checkup, request, "echo hooktally-canary", REPLY_BLOCK, error))
        return false;
    int64_t times[TIMED_CALLS];
    for (size_t i = 0; i < TIMED_CALLS; i++) {
        int64_t start = now_us();
        if (!send_call(checkup, request, "git status --short", REPLY_PROCEED, error))
            return false;
        times[i] = now_us() - start;
    }
    qsort(times, TIMED_CALLS, sizeof *times, compare_times);
    *median_us = times[TIMED_CALLS / 2];
    return true;
}

static void note_speed(Checkup *checkup, int64_t median_us)
{
    bool slow = median_us > SLOW_US;
    Diagnosis *speed =
        checkup_note(checkup, "latency", slow ? HEALTH_WARN : HEALTH_OK,
                     slow ? "keep HOOKTALLY_HOME and the executables on a local disk" : NULL,
                     "%.1f ms a call, start-up and sync included (median of %d)",
                     (double)median_us / 1000, TIMED_CALLS);
    speed->measure = "microseconds";
    speed->amount = median_us;
}

void checkup_canary(Checkup *checkup, Json handler, const char *cure)
{
    Arena *arena = checkup->arena;
    /* Not /tmp, which is often in memory, where a sync takes no time. */
    Str temporary = environment("TMPDIR");
    Buf folder = buf_new(arena);
    buf_format(&folder, "%s/hooktally-doctor-XXXXXX",
               path_is_absolute(temporary) ? temporary.ptr : "/var/tmp");
    if (!mkdtemp(folder.ptr)) {
        checkup_note(checkup, "canary", HEALTH_FAIL, "set TMPDIR to a folder that you can write",
                     "cannot make %s", folder.ptr);
        return;
    }
    ProcessRequest request = {.arguments = registration_command(arena, checkup->host, handler),
                              .folder = buf_str(&folder),
                              .timeout_ms = WAIT_MS};
    int64_t median_us;
    Error error;
    /* With the worker's lock taken, no anchor that the managed policy names hears of this home. */
    Home *home = home_new(arena, path_join(arena, request.folder, STR("state")));
    int lock = folder_make(home->path.ptr, 0700, NULL) ? work_lock(home) : -1;
    if (exercise(checkup, request, &median_us, &error)) {
        checkup_note(checkup, "canary", HEALTH_OK, NULL, "denied through the configured command");
        note_speed(checkup, median_us);
    } else {
        checkup_note(checkup, "canary", HEALTH_FAIL, cure, "%s", error.message);
    }
    folder_remove(folder.ptr, NULL);
    fd_close(&lock);
}
