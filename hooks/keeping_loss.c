/* Telling the agent and the user about discarded work. */
#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "hooks/keeping_sites.h"
#include "hooks/notify.h"
#include "ledger/flag.h"
#include "observer/calls/calls.h"
#include "observer/calls/changes.h"
#include "observer/calls/past_call.h"
#include "policy/rules/afterwards.h"

enum { MOST_NAMED = 3, LONGEST_NAME = 120, MOST_WEIGHED = 500 };

typedef struct {
    int64_t files, unkept;
    Buf names;
    Str first, first_unkept;
} Loss;

static Str short_name(const HookRun *run, Str path)
{
    Str root = run->world.repo.worktree;
    if (path.len > root.len && root.len > 1 && path_within(path, root))
        path = str_skip(path, root.len + 1);
    return text_line(run->arena, path, LONGEST_NAME);
}

static void add_loss(Keeping *keeping, Loss *loss, const Change *change)
{
    Str name = short_name(keeping->run, change->path);
    if (loss->files++ < MOST_NAMED)
        buf_format(&loss->names, "%s%s", loss->names.len ? ", " : "", name.ptr);
    loss->first = loss->first.len ? loss->first : change->path;
    if (!kept_holds(keeping->kept, change->repository, &change->before) && loss->unkept++ == 0)
        loss->first_unkept =
            arena_format(keeping->arena, "%s (%s)", name.ptr, version_excuse(&change->before));
}

static Loss measure(Keeping *keeping, const OpenCall *open, const Changes *changes)
{
    HookRun *run = keeping->run;
    Loss loss = {.names = buf_new(run->arena)};
    ToolCall call = {0};
    size_t weighed = 0;
    bool applies = true;
    for (size_t i = 0; i < changes->count; i++) {
        const Change *change = &changes->items[i];
        Record record;
        if (!change->discarded)
            continue;
        if (!weighed)
            call = calls_find(run->session, run->arena, open->name.id, &record)
                       ? past_tool_call(run->arena, &record)
                       : (ToolCall){.tool = open->tool, .input = JSON_LITERAL("{}")};
        if (weighed++ < MOST_WEIGHED)
            applies = afterwards_applies(run->policy, &run->world, &call, RULE_DISCARDED,
                                         change->path, clock_now_ms());
        if (applies)
            add_loss(keeping, &loss, change);
    }
    if (loss.files > MOST_NAMED)
        buf_format(&loss.names, " and %lld more", (long long)(loss.files - MOST_NAMED));
    return loss;
}

static Str undo_command(const HookRun *run, Str options)
{
    return arena_format(run->arena, "hooktally undo %s%s --discarded",
                        text_shell_quote(run->arena, run->session->id).ptr, options.ptr);
}

void keeping_flag_loss(Keeping *keeping, const OpenCall *call, const Changes *changes)
{
    HookRun *run = keeping->run;
    Arena *arena = run->arena;
    Loss loss = measure(keeping, call, changes);
    if (loss.files == 0)
        return;
    Buf reason = buf_new(arena);
    buf_format(
        &reason,
        "The call discarded work that git does not hold and that this session did not write: %s.",
        buf_str(&loss.names).ptr);
    if (loss.unkept)
        buf_format(&reason, " There is no copy of %s%s.", loss.first_unkept.ptr,
                   loss.unkept > 1
                       ? arena_format(arena, " or of %lld more", (long long)loss.unkept - 1).ptr
                       : "");
    Str command = undo_command(run, arena_format(arena, " --record %lld", (long long)call->seq));
    Str instead = loss.unkept == loss.files
                      ? STR("")
                      : arena_format(arena, "`%s` brings it back.", command.ptr);
    Draft flag = hook_draft(run, KIND_FLAG, NULL);
    flag.agent = call->name.agent;
    flag.tool = call->tool;
    flag.call = call->name.id;
    flag_describe(&flag, (Flag){.rule = STR(RULE_DISCARDED),
                                .reason = buf_str(&reason),
                                .instead = instead,
                                .subject = loss.first,
                                .detail = buf_str(&loss.names),
                                .of = call->seq});
    json_put_int(&flag.head, "files", loss.files);
    session_append(run->session, &flag);
    if (keeping->moment.occasion == AT_RESULT && !policy_observes(run->policy))
        reply_tell_agent(
            run, arena_format(arena,
                              "hooktally (" RULE_DISCARDED
                              "): %s If the user did not ask for that, stop and tell them. %s",
                              buf_str(&reason).ptr, instead.ptr));
    notify(run, &(Notice){.event = NOTICE_DISCARDED,
                          .message = arena_format(arena, "The agent discarded uncommitted work: %s",
                                                  buf_str(&loss.names).ptr),
                          .rule = STR(RULE_DISCARDED),
                          .reason = instead,
                          .what = loss.first});
}

void keeping_tell_user_of_loss(HookRun *run)
{
    Arena *arena = run->arena;
    UntoldLoss loss = changes_untold_loss(run->session, arena);
    if (loss.files == 0)
        return;
    Str names = json_string(arena, json_at(record_body(&loss.first), "findings.0.detail"));
    int64_t others = loss.files - json_int(record_head(&loss.first, "files"), 0);
    reply_tell_user(
        run,
        arena_format(
            arena, "hooktally: the agent discarded uncommitted work in %s%s. To bring it back: %s",
            text_line(arena, names, (size_t)(MOST_NAMED + 1) * LONGEST_NAME).ptr,
            others > 0 ? arena_format(arena, ", and in %lld more later", (long long)others).ptr
                       : "",
            undo_command(run, STR("")).ptr));
}
