#include "hooks/transcripts.h"

#include "base/system/clock.h"
#include "base/system/places.h"
#include "ledger/review_ticket.h"
#include "ledger/work.h"
#include "observer/ingest/unread.h"
#include "policy/past.h"

/* Some tens of milliseconds' work, and far more than a turn usually adds. */
enum { MOST_BYTES_IN_A_HOOK = 4 << 20 };

/* Whatever such a session's transcript comes to hold, a hook will have had the chance to see. */
static bool is_fresh_start(const Event *event)
{
    return event->kind == EVENT_SESSION_START && str_in(event->cause, "startup clear new");
}

/* Else ingest would open a new session as an imported one. */
static bool make_sure_of_session(HookRun *run, Error *error)
{
    return session_has_begun(run->home, run->event.session) ||
           (hook_open_session(run, error) && hook_commit(run, SEAL_WHEN_DUE, error));
}

bool transcripts_catch_up(HookRun *run, Error *error)
{
    const Event *event = &run->event;
    if (is_fresh_start(event) || event->kind == EVENT_AGENT_START)
        return true;
    if (!make_sure_of_session(run, error))
        return false;
    Ingest *ingest = run->ingest = ARENA_NEW(run->arena, Ingest);
    *ingest = (Ingest){.arena = run->arena,
                       .home = run->home,
                       .session = event->session,
                       .judge = PAST_JUDGE(run->policy),
                       .budget = MOST_BYTES_IN_A_HOOK,
                       .ended = event->kind == EVENT_SESSION_END,
                       .revisit = event->kind == EVENT_SESSION_END || !event->transcript.len,
                       .coming_prompt = event->kind == EVENT_PROMPT ? event->text : STR("")};
    ingest_add_path(ingest, event->host, event->transcript, STR("main"));
    ingest_add_path(ingest, event->host, event->agent_transcript,
                    str_is(event->agent, "main") ? STR("unknown") : event->agent);
    bool done = ingest_run(ingest, error);
    /* Not every host, or version, puts the last message into the payload. */
    if (event->kind == EVENT_STOP && !event->text.len && done && !ingest->unfinished)
        run->event.text = ingest->last_words;
    return done;
}

void transcripts_describe_unread(HookRun *run, Draft *end)
{
    /* Our own reviewer tells its host to keep no transcript, and the host names one all the same.
     */
    if (review_ticket_holds(run->arena, run->home, environment(TICKET_VARIABLE), clock_now_ms()))
        return;
    if (!run->ingest) {
        run->ingest = ARENA_NEW(run->arena, Ingest);
        *run->ingest = (Ingest){.arena = run->arena, .unfinished = true};
    }
    unread_describe(run->ingest, run->session, run->event.transcript, end);
}

void transcripts_leave_backlog(HookRun *run)
{
    run->worker_waits =
        run->event.kind == EVENT_SESSION_END && transcript_is_written_late(run->event.host);
    if (!run->worker_waits && !(run->ingest && run->ingest->unfinished))
        return;
    run->wants_worker = true;
    work_queue_add(run->home, READ_QUEUE, session_id_clean(run->arena, run->event.session), NULL);
}
