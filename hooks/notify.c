#include "hooks/notify.h"

#include "base/system/detach.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "ledger/excerpt.h"
#include "ledger/redact/redact.h"
#include "observer/calls/approvals.h"
#include "observer/calls/calls.h"

enum { LONGEST_VALUE = 150 };

static Str shortened(HookRun *run, Str text)
{
    return text_line(run->arena, redact(run->home, run->arena, STR(""), text, NULL), LONGEST_VALUE);
}

static Str project_name(const HookRun *run)
{
    return path_name(run->world.repo.project.len ? run->world.repo.project : run->world.cwd);
}

/* "shop on main: A prompt is waiting: git push" */
static Str with_place(HookRun *run, Str message)
{
    Str branch = repo_branch(run->arena, &run->world.repo);
    return arena_format(run->arena, "%.*s%s%.*s: %.*s", STR_ARG(project_name(run)),
                        branch.len ? " on " : "", STR_ARG(branch), STR_ARG(message));
}

/* OSC 9 is the notice that most terminals know, and the others pass over it. */
void notify_desktop(HookRun *run, Str message)
{
    if (run->event.can_ask)
        run->reply.alert = arena_format(run->arena, "\033]9;hooktally: %s\a",
                                        shortened(run, with_place(run, message)).ptr);
}

typedef struct {
    HookRun *run;
    Detached program;
    Buf json;
} Notifier;

/* The command gets each value as a variable and as JSON, and never inside its own text. */
static void offer(Notifier *notifier, const char *variable, Str value)
{
    Arena *arena = notifier->run->arena;
    json_put_str(&notifier->json, arena_lowercase(arena, str_from(variable)).ptr,
                 text_line(arena, value, LONGEST_VALUE));
    str_list_add(arena, &notifier->program.environment,
                 arena_format(arena, "HOOKTALLY_%s=%s", variable,
                              text_line(arena, value, LONGEST_VALUE).ptr));
}

static void run_command(HookRun *run, Str command, const Notice *notice)
{
    static const char events[][10] = {"ticket", "waiting", "failed", "discarded"};
    Arena *arena = run->arena;
    const char *argv[] = {"/bin/sh",
                          "-c",
                          arena_cstr(arena, command),
                          "hooktally-notify",
                          arena_cstr(arena, notice->ticket),
                          NULL};
    Notifier notifier = {run, {.argv = argv}, buf_new(arena)};
    json_open_object(&notifier.json, NULL);
    offer(&notifier, "EVENT", str_from(events[notice->event]));
    offer(&notifier, "MESSAGE", shortened(run, with_place(run, notice->message)));
    offer(&notifier, "PROJECT", project_name(run));
    offer(&notifier, "BRANCH", repo_branch(arena, &run->world.repo));
    offer(&notifier, "SESSION", run->event.session);
    offer(&notifier, "TICKET", notice->ticket);
    offer(&notifier, "TOOL", run->event.call.tool);
    offer(&notifier, "RULE", notice->rule);
    offer(&notifier, "REASON", shortened(run, notice->reason));
    offer(&notifier, "WHAT", shortened(run, notice->what));
    json_close_object(&notifier.json);
    buf_add_char(&notifier.json, '\n');
    notifier.program.input = buf_str(&notifier.json);
    Error error;
    if (!detach(&notifier.program, &error))
        reply_tell_user(run, arena_format(arena, "hooktally: notify: %s", error.message));
}

void notify(HookRun *run, const Notice *notice)
{
    Str command = json_string(run->arena, policy_setting(run->policy, "notify"));
    if (command.len)
        run_command(run, command, notice);
    /* A host announces its own prompts. */
    if (notice->event != NOTICE_WAITING)
        notify_desktop(run, notice->message);
}

void notify_of_prompt(HookRun *run)
{
    const Event *event = &run->event;
    bool is_unattended = host_can(event->host, HOST_ASKS) && !event->can_ask;
    if (is_unattended || !str_is(event->host_event, "PermissionRequest") ||
        approval_was_asked(run->session, run->arena,
                           call_input_digest(run->arena, run->home, &event->call)))
        return;
    Str what = excerpt_subject(run->arena, event->call.tool, event->call.input);
    notify(run, &(Notice){.event = NOTICE_WAITING,
                          .message = arena_format(run->arena, "A prompt is waiting: %.*s",
                                                  STR_ARG(what.len ? what : event->call.tool)),
                          .what = what});
}

void notify_of_failure(HookRun *run, Str detail)
{
    Str why = detail.len ? detail : run->event.cause;
    notify(run, &(Notice){.event = NOTICE_FAILED,
                          .message = arena_format(run->arena, "The run failed%s%.*s",
                                                  why.len ? ": " : "", STR_ARG(why)),
                          .reason = run->event.cause,
                          .what = detail});
}

static void add_paragraph(Arena *arena, Str *text, Str more)
{
    *text = text->len ? arena_format(arena, "%.*s\n%.*s", STR_ARG(*text), STR_ARG(more)) : more;
}

void reply_tell_user(HookRun *run, Str line)
{
    add_paragraph(run->arena, &run->reply.notice, line);
}

void reply_tell_agent(HookRun *run, Str text)
{
    add_paragraph(run->arena, &run->reply.context, text);
}
