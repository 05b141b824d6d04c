#include "cli/gate/always.h"

#include <errno.h>
#include <stdio.h>

#include "base/system/account.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/repo.h"
#include "base/system/temporary.h"
#include "base/text/text.h"
#include "cli/gate/exceptions.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "policy/rules/pattern.h"

enum { LARGEST_POLICY = 16 << 20 };

typedef struct {
    Arena *arena;
    Str draft_file; /* where an edit is tried out */
    Str terms;      /* that every exception ends with */
    PolicyEdit *edit;
} Planner;

static bool read_policy(Arena *arena, Str file, Str *text, Error *error)
{
    *text = STR("");
    return file_read(arena, file.ptr, LARGEST_POLICY, text, error) || error->code == ENOENT;
}

/* The policy in the ticket's folder, with `text` for the user's file. */
static const Policy *load_draft(const Planner *planner, const Ticket *ticket, Str text,
                                Error *error)
{
    if (!file_replace(planner->draft_file.ptr, text, 0600, SYNC_NONE, error))
        return NULL;
    PolicyRequest request = {.cwd = ticket->cwd,
                             .worktree = repo_find(planner->arena, ticket->cwd).worktree,
                             .user_file = planner->draft_file,
                             .read_only = true};
    const Policy *policy = policy_load(planner->arena, &request);
    if (policy_problem(policy).len == 0)
        return policy;
    error_set(error,
              "%s would not load with the exception in it; `hooktally check` prints one to "
              "paste",
              planner->edit->file.ptr);
    return NULL;
}

/* The main checkout and the worktree that the call was made in, or else its folder. */
static Str project_term(Arena *arena, Str cwd)
{
    Repo repo = repo_find(arena, cwd);
    Str folders = pattern_escape(arena, repo.project.len ? repo.project : cwd);
    if (repo.project.len && !path_within(repo.worktree, repo.project))
        folders =
            arena_format(arena, "(%s|%s)", folders.ptr, pattern_escape(arena, repo.worktree).ptr);
    return exception_term(arena, "cwd", arena_format(arena, "^%s(/|$)", folders.ptr));
}

/* Takes the exceptions into the edit if the ticket's call then passes. */
static bool try_exceptions(const Planner *planner, const Policy *policy, const Ticket *ticket,
                           Str terms, Error *error)
{
    Arena *arena = planner->arena;
    PolicyEdit *edit = planner->edit;
    Subject subject;
    Ruling ruling;
    StrList exceptions = {0};
    Str text = edit->after;
    if (ticket_judge(arena, policy, ticket, &subject, &ruling))
        for (size_t i = 0; i < ruling.findings.count; i++)
            if (ruling.findings.items[i].action == DECISION_HOLD)
                exceptions_suggest(policy, subject, ruling.findings.items[i], terms, &exceptions);
    if (exceptions.count && (!exceptions_insert(arena, edit->file, &text, &exceptions, error) ||
                             !(policy = load_draft(planner, ticket, text, error))))
        return false;
    if (!ticket_is_excepted(policy, ticket))
        return fail(error,
                    "no exception in your policy can let ticket %.*s through; approve it without "
                    "--always",
                    STR_ARG(ticket->ticket));
    edit->after = text;
    for (size_t i = 0; i < exceptions.count; i++)
        str_list_add(arena, &edit->exceptions, exceptions.items[i]);
    return true;
}

static bool plan_ticket(const Planner *planner, const Ticket *ticket, Error *error)
{
    Arena *arena = planner->arena;
    if (ticket->cut || json_exists(json_get(record_body(&ticket->call), "redacted")))
        return fail(error,
                    "ticket %.*s holds a secret or is too long, so the record cannot give its "
                    "exact text; approve it without --always",
                    STR_ARG(ticket->ticket));
    Str in_project =
        arena_format(arena, "%s%s", project_term(arena, ticket->cwd).ptr, planner->terms.ptr);
    const Policy *policy = planner->edit->exceptions.count
                               ? load_draft(planner, ticket, planner->edit->after, error)
                               : context_open(arena, ticket->cwd).policy;
    /* A command that first leaves the project is not covered by an exception for the project. */
    return policy && (try_exceptions(planner, policy, ticket, in_project, error) ||
                      try_exceptions(planner, policy, ticket, planner->terms, error));
}

static bool read_terms(const Invocation *invocation, Str *terms, Error *error)
{
    Arena *arena = invocation->arena;
    int64_t now_ms = clock_now_ms(), lifetime_ms = 0;
    if (!option_duration(invocation, "for", &lifetime_ms, error))
        return false;
    Timestamp until = timestamp_format(now_ms + lifetime_ms);
    Str reason = option_value(invocation, "reason");
    if (reason.len == 0)
        reason = arena_format(arena, "Approved by %s on %s.", account_name(arena).ptr,
                              words_date(arena, now_ms).ptr);
    *terms = arena_format(
        arena, "%s%s", lifetime_ms ? exception_term(arena, "until", str_from(until.text)).ptr : "",
        exception_term(arena, "reason", reason).ptr);
    return true;
}

bool always_plan(const Invocation *invocation, const TicketList *tickets, PolicyEdit *edit,
                 Error *error)
{
    Arena *arena = invocation->arena;
    Planner planner = {.arena = arena, .edit = edit};
    Str file = place_user_policy(arena), folder;
    if (file.len == 0)
        return fail(error, "your policy file has no place; set HOME or HOOKTALLY_POLICY");
    *edit = (PolicyEdit){.file = path_real(arena, path_resolve(arena, path_current(arena), file))};
    if (!read_policy(arena, edit->file, &edit->before, error) ||
        !read_terms(invocation, &planner.terms, error) || !temporary_folder(arena, &folder, error))
        return false;
    edit->after = edit->before;
    planner.draft_file = path_join(arena, folder, STR("policy.yaml"));
    for (size_t i = 0; i < tickets->count; i++)
        if (!plan_ticket(&planner, &tickets->items[i], error))
            return false;
    return true;
}

void always_print(Arena *arena, const PolicyEdit *edit)
{
    if (edit->exceptions.count)
        printf("To be added under `except` in %s:\n",
               text_visible(arena, words_path(arena, edit->file, STR(""))).ptr);
    for (size_t i = 0; i < edit->exceptions.count; i++)
        printf("  - %s\n",
               styled(arena, STYLE_BOLD, text_visible(arena, edit->exceptions.items[i])));
}

bool always_write(Arena *arena, const PolicyEdit *edit, Error *error)
{
    Str current;
    struct stat status;
    if (edit->exceptions.count == 0)
        return true;
    if (!read_policy(arena, edit->file, &current, error))
        return false;
    if (!str_eq(current, edit->before))
        return fail(error, "%s has changed meanwhile; run this again", edit->file.ptr);
    mode_t mode = stat(edit->file.ptr, &status) == 0 ? status.st_mode & 0777 : 0600;
    return folder_make(arena_cstr(arena, path_parent(edit->file)), 0700, error) &&
           file_replace(edit->file.ptr, edit->after, mode, SYNC_DATA, error);
}
