#include "base/system/clock.h"
#include "base/system/file.h"
#include "cli/jobs.h"
#include "cli/setup/checkup.h"
#include "cli/terminal/words.h"
#include "cli/views/view.h"

enum { LOG_LIMIT = 1 << 20 };

typedef struct {
    int64_t time_ms;
    Str session, cause;
} ReviewFailure;

static bool parse_failure(Str line, ReviewFailure *failure)
{
    Str time, mark = STR(": " JOB_NOT_REVIEWED ": ");
    if (!str_next(&line, ' ', &time) || !timestamp_parse(time, &failure->time_ms))
        return false;
    size_t at = str_find(line, mark);
    if (at == STR_NOT_FOUND)
        return false;
    failure->session = str_take(line, at);
    failure->cause = str_skip(line, at + mark.len);
    return true;
}

static void note_verdict(void *context, const Record *record, Arena *scratch)
{
    (void)scratch;
    if (record_is(record, KIND_VERDICT))
        *(int64_t *)context = record_time_ms(record);
}

static bool was_made_good(Arena *arena, const Home *home, const ReviewFailure *failure)
{
    StoredSession session;
    int64_t verdict_ms = 0;
    return source_find(arena, home->path, failure->session, &session) &&
           view_records(&session, note_verdict, &verdict_ms, NULL) && verdict_ms > failure->time_ms;
}

void checkup_reviews(Checkup *checkup, const Home *home)
{
    Arena *arena = checkup->arena;
    Str log = {0};
    file_read(arena, home_path(home, arena, JOB_LOG).ptr, LOG_LIMIT, &log, NULL);
    Map sessions = map_new(arena);
    ReviewFailure failure, latest = {0};
    for (Str line; str_next(&log, '\n', &line);)
        if (parse_failure(line, &failure) &&
            failure.time_ms > clock_now_ms() - RECENT_DAYS * DAY_MS &&
            !was_made_good(arena, home, &failure)) {
            map_put(&sessions, failure.session);
            latest = failure;
        }
    if (sessions.entries.count)
        checkup_note(checkup, "review", HEALTH_WARN,
                     "remove the cause, then run `hooktally review --unreviewed --since 7d`",
                     "%s could not be reviewed at the end; the latest, %.*s: %.*s",
                     words_count(arena, (int64_t)sessions.entries.count, "session").ptr,
                     STR_ARG(latest.session), STR_ARG(latest.cause));
    else
        checkup_note(checkup, "review", HEALTH_OK, NULL,
                     "no session of the last %d days waits after a failed review", RECENT_DAYS);
}
