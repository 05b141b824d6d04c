/* hooktally undo: puts back what calls changed. */
#include <stdio.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/repo.h"
#include "base/text/text.h"
#include "cli/context.h"
#include "cli/keep/history.h"
#include "cli/keep/late.h"
#include "cli/terminal/words.h"
#include "cli/views/view.h"
#include "keep/undo.h"
#include "observer/calls/changes.h"

typedef struct {
    const Invocation *invocation;
    Arena *arena;
    Home *home;
    Kept *kept;
    ChangeHistory history;
    Undo undo;
} Reversal;

/* An undo is reversed only when it is asked for by its number. */
static bool is_chosen(const Reversal *reversal, const Deed *deed)
{
    return deed->is_chosen && (!deed->is_undo || option_given(reversal->invocation, "record"));
}

static bool is_chosen_call(const Reversal *reversal, CallName name)
{
    const ChangeHistory *history = &reversal->history;
    for (size_t i = 0; i < history->deeds.count; i++)
        if (str_eq(history->deeds.items[i]->id, name.id))
            return history->deeds.items[i]->is_chosen;
    return false;
}

/* Empty if whoever else may have made the record's unsure changes is being undone too. */
static Str rival_of(const Reversal *reversal, const ChangeRecord *record)
{
    for (size_t i = 0; i < record->rivals.count; i++) {
        CallName rival = record->rivals.items[i];
        if (!str_eq(rival.session, reversal->history.session.id))
            return arena_format(reversal->arena,
                                "session %s was running too, and may have changed it",
                                rival.session.ptr);
        if (!str_eq(rival.agent, record->deed->agent) && !is_chosen_call(reversal, rival))
            return arena_format(reversal->arena,
                                "agent %s was running too, and may have changed it",
                                rival.agent.ptr);
    }
    return STR("");
}

static bool is_wanted(const Reversal *reversal, const Change *change)
{
    return history_has_path(&reversal->history, change->path) &&
           (change->discarded || !option_given(reversal->invocation, "discarded"));
}

/* The wanted paths, each with its latest wanted change, and the folders above them. */
static Map wanted_paths(const Reversal *reversal)
{
    Map wanted = map_new(reversal->arena);
    for (size_t i = 0; i < reversal->history.records.count; i++) {
        const ChangeRecord *record = &reversal->history.records.items[i];
        for (size_t j = 0; is_chosen(reversal, record->deed) && j < record->changes.count; j++) {
            Change *change = &record->changes.items[j];
            if (!is_wanted(reversal, change))
                continue;
            map_put(&wanted, change->path)->value = change;
            for (Str above = path_parent(change->path); change->before.mode && above.len > 1;
                 above = path_parent(above))
                map_put(&wanted, above);
        }
    }
    return wanted;
}

/* Bringing back a file that is gone harms nobody's work, and nor does bringing back lost work. */
static Str doubt_about(const Reversal *reversal, const Change *change, Str rival)
{
    if (option_given(reversal->invocation, "discarded") || !change->doubt)
        return STR("");
    if (change->doubt == DOUBT_OVERLAP)
        return rival;
    return change->after.mode ? STR("it changed while a person may have been at work") : STR("");
}

/* Each path that the chosen calls changed, with 1 if the last of them deleted it. */
static Map deleted_in_the_end(const Reversal *reversal)
{
    Map paths = map_new(reversal->arena);
    for (size_t i = 0; i < reversal->history.records.count; i++) {
        const ChangeRecord *record = &reversal->history.records.items[i];
        for (size_t j = 0; is_chosen(reversal, record->deed) && j < record->changes.count; j++)
            map_put(&paths, record->changes.items[j].path)->number =
                !record->changes.items[j].after.mode;
    }
    return paths;
}

/* Lost work also comes back through what followed, if the session then deleted the file. */
static bool is_part_of_loss(MapEntry *wanted, const Change *change, const Map *deleted)
{
    wanted->number |= wanted->value == change;
    return wanted->value == change || (wanted->number && map_find(deleted, change->path)->number);
}

static void plan(Reversal *reversal)
{
    Map wanted = wanted_paths(reversal), deleted = deleted_in_the_end(reversal);
    bool latest_only = option_given(reversal->invocation, "discarded");
    for (size_t i = 0; i < reversal->history.records.count; i++) {
        const ChangeRecord *record = &reversal->history.records.items[i];
        Str rival = rival_of(reversal, record);
        for (size_t j = 0; is_chosen(reversal, record->deed) && j < record->changes.count; j++) {
            const Change *change = &record->changes.items[j];
            MapEntry *entry = map_find(&wanted, change->path);
            bool is_lost_folder = version_is_folder(&change->before) && !change->after.mode;
            if (entry && (entry->value ? !latest_only || is_part_of_loss(entry, change, &deleted)
                                       : is_lost_folder))
                undo_add(&reversal->undo, change, doubt_about(reversal, change, rival));
        }
    }
    undo_weigh(&reversal->undo);
}

static bool is_of_folder(const UndoStep *step)
{
    return !version_has_content(&step->target) && !version_has_content(&step->found);
}

static int64_t count_steps(const Reversal *reversal, StepState state, bool with_folders)
{
    int64_t count = 0;
    for (size_t i = 0; i < reversal->undo.steps.count; i++) {
        const UndoStep *step = &reversal->undo.steps.items[i];
        count += step->state == state && (with_folders || !is_of_folder(step));
    }
    return count;
}

static const char *shown(const Reversal *reversal, const UndoStep *step)
{
    return arena_format(reversal->arena, "%s%s",
                        history_show_path(reversal->arena, &reversal->history, step->path).ptr,
                        version_is_folder(step->target.mode ? &step->target : &step->found) ? "/"
                                                                                            : "")
        .ptr;
}

static void print_plan(const Reversal *reversal)
{
    Arena *arena = reversal->arena;
    printf("Session %s, in %s:\n", text_visible(arena, reversal->history.session.id).ptr,
           text_visible(arena, words_path(arena, reversal->history.folder, STR(""))).ptr);
    for (size_t i = 0; i < reversal->undo.steps.count; i++) {
        const UndoStep *step = &reversal->undo.steps.items[i];
        Str verb = !step->target.mode  ? STR("remove ")
                   : !step->found.mode ? STR("restore")
                                       : STR("revert ");
        if (step->state == STEP_READY)
            printf("  %s  %s\n", styled(arena, step->target.mode ? STYLE_GOOD : STYLE_BAD, verb),
                   shown(reversal, step));
    }
}

/* Each step is named once, so `told` remembers which have been. */
static void print_exceptions(const Reversal *reversal, bool *told)
{
    Arena *arena = reversal->arena;
    for (size_t i = 0; i < reversal->undo.steps.count; i++) {
        const UndoStep *step = &reversal->undo.steps.items[i];
        if (step->state < STEP_NOTED || told[i])
            continue;
        told[i] = true;
        Style style = step->state == STEP_FAILED ? STYLE_BAD
                      : step->state == STEP_LEFT ? STYLE_FLAG
                                                 : STYLE_DIM;
        printf("  %s  %s: %s\n",
               styled(arena, style, step->state == STEP_FAILED ? STR("cannot ") : STR("leave  ")),
               shown(reversal, step), text_visible(arena, step->why).ptr);
    }
}

static bool record(Reversal *reversal, const Changes *changes, int64_t *seq, Error *error)
{
    if (changes->count == 0)
        return true;
    Session *session =
        session_open(reversal->home, reversal->history.session.id, OPEN_PATIENTLY, error);
    if (!session)
        return false;
    *seq = *seq ? *seq : session->ledger.chain.tip.seq + 1;
    Draft pattern = context_draft(reversal->arena, KIND_CHANGE, "undo");
    json_put_int(&pattern.head, "of", *seq);
    changes_append(session, reversal->kept, &pattern, changes, NULL, UNDO_WRITER);
    bool committed =
        session_commit(session, session_has_ended(session) ? SEAL_CLOSED : SEAL_NOW, error);
    session_close(session);
    return committed;
}

/* The record comes first, so that what is replaced can be found again whenever we are stopped. */
static bool carry_out(Reversal *reversal, int64_t *seq, Error *error)
{
    Arena *arena = reversal->arena;
    if (!folder_make(kept_path(arena, reversal->kept, "cache", STR("")).ptr, 0700, error))
        return false;
    int lock = file_lock(kept_path(arena, reversal->kept, "cache", STR("undo.lock")).ptr,
                         VERB_LOCK_WAIT_MS, error);
    if (lock < 0)
        return false;
    Changes planned = undo_prepare(&reversal->undo);
    bool recorded =
        record(reversal, &planned, seq, error) || fail_within(error, "nothing was undone");
    if (recorded) {
        Changes failed = undo_apply(&reversal->undo);
        recorded = record(reversal, &failed, seq, error);
    }
    fd_close(&lock);
    return recorded;
}

static const char *quoted(Arena *arena, Str word)
{
    return text_visible(arena, text_shell_quote(arena, word)).ptr;
}

/* The files are back as they were, so the commands leave them alone. */
static void print_head_advice(const Reversal *reversal)
{
    Arena *arena = reversal->arena;
    const ChangeHistory *history = &reversal->history;
    const Deed *first = NULL;
    for (size_t i = 0; !first && i < history->deeds.count; i++)
        if (history->deeds.items[i]->is_chosen && history->deeds.items[i]->head.len)
            first = history->deeds.items[i];
    Repo repo = repo_find(arena, history->folder);
    Str head = repo_head(arena, &repo), branch = repo_branch(arena, &repo);
    if (!first || !head.len || history->paths.count ||
        option_given(reversal->invocation, "discarded") ||
        (str_eq(head, first->head) && str_eq(branch, first->branch)))
        return;
    Str git = path_within(path_current(arena), repo.worktree)
                  ? STR("git")
                  : arena_format(arena, "git -C %s", quoted(arena, repo.worktree));
    const char *commit = quoted(arena, first->head);
    printf("HEAD has moved since, and undo leaves it there. To put it back:\n  ");
    if (first->branch.len && !str_eq(branch, first->branch))
        printf("%s symbolic-ref HEAD %s && ", git.ptr,
               quoted(arena, arena_format(arena, "refs/heads/%s", first->branch.ptr)));
    else if (!first->branch.len && branch.len)
        printf("%s update-ref --no-deref HEAD %s && ", git.ptr, commit);
    printf("%s reset %s\n", git.ptr, commit);
}

static void print_outcome(const Reversal *reversal, int64_t seq)
{
    Arena *arena = reversal->arena;
    int64_t files = count_steps(reversal, STEP_DONE, false),
            all = count_steps(reversal, STEP_DONE, true);
    if (all)
        printf("Undid the changes to %s. To reverse this: hooktally undo %s --record %lld\n",
               words_count(arena, files ? files : all, files ? "file" : "folder").ptr,
               quoted(arena, reversal->history.session.id), (long long)seq);
    int64_t left = count_steps(reversal, STEP_LEFT, true),
            failed = count_steps(reversal, STEP_FAILED, true);
    if (left)
        printf("Left %s alone. --force overrules that, and keeps what it replaces where it can.\n",
               words_count(arena, left, "path").ptr);
    if (failed)
        printf("Could not put back %s.\n", words_count(arena, failed, "path").ptr);
}

static int reverse(Reversal *reversal)
{
    const Invocation *invocation = reversal->invocation;
    Arena *arena = reversal->arena;
    Error error;
    plan(reversal);
    bool *told = arena_array(arena, reversal->undo.steps.count + 1, sizeof *told);
    int64_t ready = count_steps(reversal, STEP_READY, true), seq = 0;
    if (count_steps(reversal, STEP_NEEDLESS, true) < (int64_t)reversal->undo.steps.count)
        print_plan(reversal);
    else
        printf("Session %s has nothing%s to undo.\n",
               text_visible(arena, reversal->history.session.id).ptr,
               invocation->options.count > (size_t)option_given(invocation, "yes") ? " of that kind"
                                                                                   : "");
    print_exceptions(reversal, told);
    history_print_gaps(arena, &reversal->history);
    if (ready && !option_given(invocation, "dry-run") &&
        (!terminal_confirm(invocation, STR("Undo these?"), &error) ||
         !carry_out(reversal, &seq, &error)))
        return trouble(&error);
    print_exceptions(reversal, told);
    print_outcome(reversal, seq);
    print_head_advice(reversal);
    bool is_whole =
        !count_steps(reversal, STEP_LEFT, true) && !count_steps(reversal, STEP_FAILED, true);
    return is_whole && !reversal->history.erased ? EXIT_FINE : EXIT_FOUND;
}

static bool has_unanswered(const ChangeHistory *history)
{
    for (size_t i = 0; i < history->deeds.count; i++)
        if (!history->deeds.items[i]->has_result)
            return true;
    return false;
}

/* The policy is that of the session's folder, so that files are looked at as the hooks did. */
static bool read_session(Reversal *reversal, Error *error)
{
    const Invocation *invocation = reversal->invocation;
    ChangeHistory *history = &reversal->history;
    StoredSession session;
    if (!select_one(invocation,
                    invocation->operands.count ? invocation->operands.items[0] : STR(""), &session,
                    error))
        return false;
    if (!str_eq(session.archive->path, reversal->home->path))
        return fail(error, "only a session in this machine's home can be undone");
    if (!history_read(invocation, reversal->kept, &session, history, error))
        return false;
    Context context = context_open(reversal->arena,
                                   path_is_absolute(history->folder) ? history->folder : STR("/"));
    reversal->kept->settings =
        keep_settings(reversal->arena, policy_setting(context.policy, "keep"));
    if (!has_unanswered(history) || option_given(invocation, "dry-run"))
        return true;
    if (!late_changes_record(reversal->home, reversal->kept, session.id, error) ||
        !select_one(invocation, session.id, &session, error) ||
        !history_read(invocation, reversal->kept, &session, history, error))
        return false;
    for (size_t i = 0; i < history->deeds.count; i++)
        history->deeds.items[i]->has_result = true;
    return true;
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Reversal reversal = {
        .invocation = invocation, .arena = arena, .home = context_open(arena, STR("")).home};
    reversal.kept = kept_open(arena, reversal.home->path);
    history_wait(reversal.kept);
    Error error;
    bool is_read = read_session(&reversal, &error);
    reversal.undo = undo_new(reversal.kept, option_given(invocation, "force"));
    int status = is_read ? reverse(&reversal) : trouble(&error);
    undo_close(&reversal.undo);
    kept_close(reversal.kept);
    return status;
}

const Verb verb_undo = {
    .name = "undo",
    .group = GROUP_GATE,
    .operands = "[SESSION]",
    .summary = "put back the files that a session changed",
    .description =
        "Shows its plan and asks. It touches only the paths that the chosen calls changed, "
        "and leaves alone a file that has changed again since; the exit status is then 1. "
        "It keeps what it replaces and is recorded, so it can be undone in turn. It never "
        "moves a branch or changes git's index.",
    .options = (const Option[]){OPTION_RECORD,
                                OPTION_PATH,
                                {"discarded", NULL, "only bring back discarded work", 0},
                                {"dry-run", NULL, "show the plan and change nothing", 'n'},
                                {"force", NULL, "also replace files that have changed since", 'f'},
                                OPTION_YES,
                                {0}},
    .examples =
        (const Example[]){{"hooktally undo --dry-run", "what undoing the latest session would do"},
                          {"hooktally undo --discarded", "bring back the work that it threw away"},
                          {0}},
    .run = run};
