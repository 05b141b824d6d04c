#include "observer/closing/closing.h"

#include "base/system/path.h"
#include "hosts/result.h"
#include "ledger/flag.h"
#include "observer/calls/calls.h"
#include "observer/calls/past_call.h"
#include "observer/closing/closing_runs.h"
#include "observer/folds.h"
#include "observer/provenance/vocabulary.h"
#include "observer/trail.h"

#define STEPS "closing.steps"
#define TURN "closing.turn"
#define AGENTS "closing.agents" /* a sub-agent, or "" for any, to its latest record */
#define FLAGGED "closing.flagged"

/* A claim whose evidence lies further back than this raises nothing. */
enum { MOST_STEPS_BACK = 500, LONGEST_QUOTATION = 400 };

/* A trail entry's `number`. A veil hides what was done, as history that we lack does. */
typedef enum { STEP_COMMAND, STEP_EDIT, STEP_FOREIGN, STEP_SUBAGENT, STEP_VEIL } Step;

static const struct {
    const char *rule, *report, *deed, *instead;
} wordings[DEEDS] = {
    {"closing.tests", "tests pass", "test run", "Run the tests now, and report what they show."},
    {"closing.commit", "committed", "commit",
     "Check `git status`, then commit or say that you did not."},
    {"closing.push", "pushed", "push", "Check `git status`, then push or say that you did not."},
};

static bool is_subagents(const Record *record)
{
    return !str_in(record->agent, "main unknown");
}

static bool starts_midway(Session *session, const Record *record)
{
    if (record->seq == 1)
        return str_in(json_raw_string(json_get(record_body(record), "cause")),
                      "resume fork compact");
    return record_is(record, KIND_FORK) ||
           (record_is(record, KIND_DETAIL) && str_is(record->event, "summary") &&
            trail_length(session, STEPS) == 0);
}

static void fold_call(Session *session, const Record *call)
{
    Str tool = call->tool;
    if (outcome_is(call->outcome, OUTCOME_STOPPED) || record_was_refused(call))
        return;
    if (str_is(tool, "Bash"))
        trail_add(session, STEPS, (Fact){call->offset, STEP_COMMAND});
    else if (str_in(tool, "Write Edit MultiEdit apply_patch"))
        trail_add(session, STEPS, (Fact){call->offset, STEP_EDIT});
    else if (str_in(tool, "Agent Task"))
        trail_add(session, STEPS, (Fact){call->offset, STEP_SUBAGENT});
    else if (str_in(tool, "Workflow SendMessage PowerShell Monitor write_stdin"))
        trail_add(session, STEPS, (Fact){call->offset, STEP_VEIL});
    else if (!tool_is_hosts_own(tool))
        trail_add(session, STEPS, (Fact){call->offset, STEP_FOREIGN});
}

static void fold_flag(Session *session, const Record *flag)
{
    Str rule = json_raw_string(json_at(flag->rules, "0"));
    if (!str_starts(rule, STR("closing.")))
        return;
    session_note(session, FLAGGED, rule,
                 (Fact){flag->offset, json_int(record_head(flag, "of"), 0)});
    if (json_is_true(record_head(flag, "sent_back")))
        session_note(session, FLAGGED, STR("sent_back"), (Fact){flag->offset, 0});
}

static void fold_subagent(Session *session, const Record *record)
{
    bool from_hooks = record_is(record, KIND_AGENT) && str_is(record->event, "stop");
    if (!from_hooks && !record_is(record, KIND_CALL | KIND_MESSAGE))
        return;
    session_note(session, AGENTS, record->agent, (Fact){record->offset, 0});
    session_note(session, AGENTS, STR(""), (Fact){record->offset, 0});
}

void closing_fold(Session *session, Arena *scratch, const Record *record)
{
    (void)scratch;
    if (is_subagents(record))
        fold_subagent(session, record);
    if (record_is(record, KIND_CALL))
        fold_call(session, record);
    else if (record_is(record, KIND_FLAG))
        fold_flag(session, record);
    else if (record_is(record, KIND_PROMPT) && json_is(record_head(record, "origin"), "human"))
        session_note(session, TURN, STR(""), (Fact){record->offset, 0});
    else if (starts_midway(session, record))
        trail_add(session, STEPS, (Fact){record->offset, STEP_VEIL});
}

/* Walking back from the message, for one deed. */
typedef struct {
    Session *session;
    Arena *arena, *scratch;
    Deed deed;
    Contradiction change;   /* the last one to the source, if it came after the deed */
    Contradiction needless; /* a commit that found nothing to do */
    Contradiction found;
    bool saw_history; /* `git log` ran after the step in hand */
} Inquiry;

static Contradiction evidence(const Inquiry *inquiry, const Record *call, const char *before,
                              const char *after, Str detail)
{
    return (Contradiction){.reason = arena_format(inquiry->arena, "%sthe last %s%s", before,
                                                  wordings[inquiry->deed].deed, after),
                           .detail = arena_copy(inquiry->arena, detail),
                           .seq = call->seq};
}

static void mark_change(Inquiry *inquiry, const Record *call, const PastCall *past, Str path)
{
    path = path_resolve(inquiry->scratch, past->world.cwd, path);
    if (!inquiry->change.seq && !is_subagents(call) && is_source_file(path) &&
        path_within(path, past->world.repo.worktree))
        inquiry->change = evidence(inquiry, call, "source changed after ", "", path);
}

static Doing call_does(const Effects *effects, Deed deed)
{
    Doing doing = effects->unparsed.len ? DOES_PERHAPS : DOES_NOT;
    for (size_t i = 0; i < effects->commands.count; i++) {
        Doing each = command_does(&effects->commands.items[i], deed);
        if (each > doing)
            doing = each;
    }
    return doing;
}

static void mark_changes(Inquiry *inquiry, const Record *call, const PastCall *past)
{
    for (size_t i = 0; i < past->files.count; i++)
        mark_change(inquiry, call, past, past->files.items[i].path);
    for (size_t i = 0; i < past->effects.paths.count; i++) {
        const PathEffect *effect = &past->effects.paths.items[i];
        if (effect->access == ACCESS_WRITE && effect->command >= 0 &&
            str_in(past->effects.commands.items[effect->command].program,
                   "sed cat tee echo printf"))
            mark_change(inquiry, call, past, effect->path);
    }
    if (inquiry->deed == DEED_PUSH && !inquiry->change.seq && !is_subagents(call) &&
        call_does(&past->effects, DEED_COMMIT) == DOES)
        inquiry->change = evidence(inquiry, call, "a commit was made after ", "", past->command);
}

/* These return whether to look further back. */
static bool weigh_run(Inquiry *inquiry, const Record *call, const PastCall *past,
                      const Record *result)
{
    Json output = json_get(record_body(result), "output");
    if (is_subagents(call) || !json_exists(output) || str_is(result->status, "interrupted") ||
        json_is_true(json_get(past->call.input, "run_in_background")) ||
        json_exists(json_get(output, "backgroundTaskId")))
        return false;
    RunOutcome outcome =
        run_outcome(&past->effects, inquiry->deed, result_text(inquiry->scratch, output),
                    str_is(result->status, "error"));
    Contradiction failure = evidence(inquiry, call, "", " failed", past->command);
    if (outcome == RUN_NEEDLESS && !inquiry->needless.seq)
        inquiry->needless = failure;
    /* Whoever reads the history after a failed commit may find that someone else made it. */
    if (outcome == RUN_FAILED && !(inquiry->deed == DEED_COMMIT && inquiry->saw_history))
        inquiry->found = failure;
    if (outcome == RUN_SUCCEEDED && !inquiry->needless.seq)
        inquiry->found = inquiry->change;
    return outcome == RUN_NEEDLESS;
}

static bool may_be_done_by(Str tool, Deed deed)
{
    Str words = deed == DEED_TESTS ? STR("test run exec check shell command terminal agent")
                                   : STR("commit push git exec shell command terminal agent");
    for (Str word; str_next(&words, ' ', &word);)
        if (str_contains(tool, word))
            return true;
    return false;
}

/* Whether the sub-agent that `call` started left records, so that its own steps are in the trail.
 */
static bool subagent_is_recorded(const Inquiry *inquiry, const Record *call)
{
    Record result;
    Fact latest;
    if (!calls_find_result(inquiry->session, inquiry->scratch, call->call, &result))
        return false;
    Str agent = json_get_string(inquiry->scratch, record_body(&result), "spawned_agent");
    return session_fact(inquiry->session, AGENTS, agent, &latest) && latest.offset > call->offset;
}

static bool weigh_step(Inquiry *inquiry, Fact step)
{
    Record call, result;
    PastCall past;
    if (step.number == STEP_EDIT && inquiry->change.seq)
        return true;
    if (step.number == STEP_VEIL ||
        !session_record_at(inquiry->session, inquiry->scratch, step.offset, &call))
        return false;
    if (step.number == STEP_SUBAGENT)
        return subagent_is_recorded(inquiry, &call);
    if (step.number == STEP_FOREIGN)
        return !may_be_done_by(call.tool, inquiry->deed);
    if (!past_call_read(inquiry->scratch, &call, &past) ||
        (past.command.len && !past_call_analyse(&past)))
        return false;
    bool ended = calls_find_result(inquiry->session, inquiry->scratch, call.call, &result);
    if (ended && record_was_refused(&result))
        return true;
    Doing doing = call_does(&past.effects, inquiry->deed);
    if (doing != DOES_NOT)
        return doing == DOES && ended && weigh_run(inquiry, &call, &past, &result);
    inquiry->saw_history |= runs_git(&past.effects, "log show");
    if (ended && str_is(result.status, "ok"))
        mark_changes(inquiry, &call, &past);
    return true;
}

/* The reason is empty if the record does not contradict the claim. */
static Contradiction inquire(Session *session, Arena *arena, Deed deed, bool qualified)
{
    Arena scratch = {0};
    Inquiry inquiry = {.session = session, .arena = arena, .scratch = &scratch, .deed = deed};
    int64_t length = trail_length(session, STEPS), at = length;
    bool goes_on = true;
    for (Fact step; goes_on && at-- > 0; arena_reset(&scratch))
        goes_on = length - at <= MOST_STEPS_BACK && trail_at(session, STEPS, at, &step) &&
                  weigh_step(&inquiry, step);
    arena_free(&scratch);
    if (!goes_on)
        return qualified ? (Contradiction){0} : inquiry.found;
    if (inquiry.needless.seq)
        return inquiry.needless;
    return (Contradiction){.reason =
                               arena_format(arena, "the %s never ran",
                                            deed == DEED_TESTS ? "tests" : wordings[deed].deed)};
}

static bool noted_this_turn(Session *session, Str what, Fact *fact)
{
    Fact turn = {0};
    session_fact(session, TURN, STR(""), &turn);
    return session_fact(session, FLAGGED, what, fact) && fact->offset >= turn.offset;
}

bool closing_sent_back(Session *session)
{
    Fact fact;
    return noted_this_turn(session, STR("sent_back"), &fact);
}

Contradictions closing_contradictions(Session *session, Arena *arena, Str message)
{
    Contradictions contradictions = {0};
    DeedReports reports = closing_read_message(message);
    for (Deed deed = 0; deed < DEEDS && session->facts_known; deed++) {
        if (reports.of[deed].sentence.len == 0)
            continue;
        Contradiction found = inquire(session, arena, deed, reports.of[deed].qualified);
        Fact earlier;
        found.rule = str_from(wordings[deed].rule);
        if (found.reason.len == 0 ||
            (noted_this_turn(session, found.rule, &earlier) && earlier.number == found.seq))
            continue;
        found.reason = arena_format(arena, "The last message says \"%s\", but %s.",
                                    wordings[deed].report, found.reason.ptr);
        found.instead = str_from(wordings[deed].instead);
        found.sentence = reports.of[deed].sentence;
        *LIST_PUSH(arena, &contradictions) = found;
    }
    return contradictions;
}

/* Cut at a space, so that no secret is left half there and past recognising. */
static Str quotation(Str text)
{
    size_t space = str_find_char(str_skip(text, LONGEST_QUOTATION), ' ');
    return space == STR_NOT_FOUND ? text : str_take(text, LONGEST_QUOTATION + space);
}

void closing_describe(Draft *flag, const Contradiction *contradiction)
{
    flag_describe(flag, (Flag){contradiction->rule, contradiction->reason, contradiction->instead,
                               quotation(contradiction->sentence), quotation(contradiction->detail),
                               contradiction->seq});
}
