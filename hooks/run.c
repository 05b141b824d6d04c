#include "hooks/run.h"

#include <errno.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/detach.h"
#include "base/text/text.h"
#include "hooks/guard.h"
#include "hooks/project.h"
#include "ledger/work.h"

enum { GATE_DEADLINE_SECONDS = 10, DEADLINE_SECONDS = 20, LONGEST_COMPLAINT = 800 };
/* A host that writes late was seen to take 60 ms. */
enum { LATE_WRITING_US = 1000000 };

/* Other words are let be, since a host may add its own. */
static bool read_arguments(char **argv, Host *host, Error *error)
{
    for (; *argv; argv++) {
        Str name = str_from(*argv);
        if (str_in(name, "--help -h --version"))
            return fail(error, "a coding agent runs this hook, with a payload on stdin; "
                               "see `hooktally --help`");
        if (str_is(name, "--host"))
            name = str_from(argv[1]);
        else if (!str_eat(&name, STR("--host=")))
            continue;
        if ((*host = host_from_name(name)) == HOST_UNKNOWN)
            return fail(error, "--host takes %s", host_choices);
    }
    return true;
}

static bool read_event(HookRun *run, Hook hook, char **argv, Error *error)
{
    Str payload;
    if (!read_arguments(argv, &run->event.host, error))
        return false;
    if (fd_read_all(run->arena, STDIN_FILENO, PAYLOAD_LIMIT, &payload))
        return event_parse(run->arena, payload, hook, run->event.host, &run->event, error);
    if (errno == EFBIG)
        return fail(error, "the payload is over the limit of %d MiB; send a smaller call",
                    PAYLOAD_LIMIT >> 20);
    return fail_errno(error, "cannot read the payload");
}

void hook_tell_policy_problem(HookRun *run)
{
    Str problem = policy_problem(run->policy);
    if (problem.len)
        run->reply.notice = arena_format(run->arena, "hooktally: %.*s", STR_ARG(problem));
}

static Str complaint(Arena *arena, const Error *error)
{
    return arena_format(arena, "hooktally: %s",
                        text_line(arena, str_from(error->message), LONGEST_COMPLAINT).ptr);
}

/* Exit 2 from a stop hook would loop the agent, so only the gate fails closed. */
static RenderedReply failure_reply(HookRun *run, Hook hook, const Error *error)
{
    Str line = complaint(run->arena, error);
    if (hook != HOOK_PRE)
        return (RenderedReply){.err = arena_format(run->arena, "%s\n", line.ptr), .status = 1};
    run->event.kind = EVENT_CALL;
    return reply_render(run->arena, &run->event, &(Reply){.kind = REPLY_BLOCK, .reason = line});
}

/* If it cannot start now, a later hook asks again. */
static void request_worker(HookRun *run)
{
    Str session = session_id_clean(run->arena, run->event.session);
    if (!run->worker_waits) {
        work_request(run->home, session, NULL);
    } else if (detach_self(-1)) {
        clock_sleep_us(LATE_WRITING_US);
        if (session_has_begun(run->home, run->event.session))
            work_request(run->home, session, NULL);
        _exit(0);
    }
}

static bool handle_event(HookRun *run, HookHandler *handle, Error *error)
{
    project_assume(run);
    bool handled = handle(run, error);
    session_close(run->session);
    if (run->wants_worker)
        request_worker(run);
    return handled || run->reply.kind == REPLY_BLOCK;
}

int hook_main(Hook hook, int argc, char **argv, HookHandler *handle)
{
    bool is_gate = hook == HOOK_PRE;
    guard_process(is_gate ? 2 : 1, is_gate ? GATE_DEADLINE_SECONDS : DEADLINE_SECONDS);
    arena_keep_heap();
    Arena arena = {0};
    HookRun run = {.arena = &arena, .program = str_from(argv[0])};
    Error error;
    bool handled = read_event(&run, hook, argv + (argc > 0), &error) &&
                   (run.event.kind == EVENT_NOISE || handle_event(&run, handle, &error));
    RenderedReply reply =
        handled ? reply_render(&arena, &run.event, &run.reply) : failure_reply(&run, hook, &error);
    /* A host that never reads our objection would run the call. */
    if (!fd_write(STDOUT_FILENO, reply.out) && run.reply.kind != REPLY_PROCEED && !reply.status)
        fatal("cannot write the reply");
    fd_write(STDERR_FILENO, reply.err);
#ifdef HOOKTALLY_INSTRUMENTED
    if (run.policy)
        policy_release(run.policy);
    arena_free(&arena);
    return reply.status;
#else
    _exit(reply.status); /* tidying up would only touch more pages */
#endif
}
