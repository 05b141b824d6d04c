/* fill_sessions PREFIX SESSIONS RECORDS: appends that many calls and results, in bulk, to each of
 * the sessions PREFIX0, PREFIX1 and so on in $HOOKTALLY_HOME. */
#include "base/system/places.h"
#include "observer/calls/calls.h"

enum { RECORDS_PER_COMMIT = 2000 };

static Draft next_draft(Arena *arena, const Session *session)
{
    long long seq = session->ledger.chain.tip.seq + 1;
    bool is_call = seq % 2 == 0;
    Draft draft = draft_new(arena,
                            seq == 1  ? KIND_SESSION
                            : is_call ? KIND_CALL
                                      : KIND_RESULT,
                            "hook");
    draft.agent = STR("main");
    draft.host = STR("claude");
    if (seq == 1) {
        draft.event = "start";
        json_put_text(&draft.body, "cwd", "/home/dev/project");
        return draft;
    }
    draft.tool = STR("Bash");
    draft.call = arena_format(arena, "fill%lld", seq / 2);
    if (is_call) {
        buf_add(&draft.head, STR("\"decision\":\"pass\",\"rules\":[],\"outcome\":\"passed\""));
        buf_format(&draft.body,
                   "\"input\":{\"command\":\"ls src/part%lld\"},\"cwd\":\"/home/dev/project\"",
                   seq);
    } else {
        json_put_text(&draft.head, "status", "ok");
        buf_format(&draft.body, "\"output\":{\"stdout\":\"a%lld.c\\nb%lld.h\\n\"}", seq, seq);
    }
    return draft;
}

static bool fill(Home *home, Str id, int64_t records, Error *error)
{
    Session *session = session_open(home, id, OPEN_PATIENTLY, error);
    Arena arena = {0};
    bool filled = session != NULL;
    for (int64_t done = 1; filled && done <= records; done++) {
        Draft draft = next_draft(&arena, session);
        session_append(session, &draft);
        arena_reset(&arena);
        if (done == records || done % RECORDS_PER_COMMIT == 0)
            filled = session_commit(session, done == records ? SEAL_NOW : SEAL_LATER, error);
    }
    arena_free(&arena);
    session_close(session);
    return filled;
}

int main(int argc, char **argv)
{
    int64_t sessions = 0, records = 0;
    if (argc != 4 || !str_to_int(str_from(argv[2]), &sessions) ||
        !str_to_int(str_from(argv[3]), &records))
        fatal("usage: fill_sessions PREFIX SESSIONS RECORDS");
    Arena arena = {0};
    Home *home = home_new(&arena, place_state(&arena));
    Error error;
    for (long long i = 0; i < sessions; i++)
        if (!fill(home, arena_format(&arena, "%s%lld", argv[1], i), records, &error))
            fatal(error.message);
    arena_free(&arena);
    return 0;
}
