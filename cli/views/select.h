/* Which sessions a verb is asked about.
 *
 * SESSION is an id, a unique prefix of one, `last` (this worktree's latest), or the path of a
 * bundle, a folder or S3 prefix of bundles, a home or a ledger file. Put whichever of the options
 * below you want in the verb's table; they are read here. Nothing is written but the home's cache.
 */
#ifndef CLI_VIEWS_SELECT_H
#define CLI_VIEWS_SELECT_H

#include "cli/verb.h"
#include "cli/views/summary.h"
#include "hosts/host.h"

/* clang-format off */
#define OPTION_FROM {"from", "WHERE", "read a bundle, or a folder or S3 prefix of them", 0}
#define OPTION_ALL {"all", NULL, "every session", 'a'}
#define OPTION_SINCE {"since", "WHEN", "from this age or UTC date on, such as 2h or 2026-12-25", 0}
#define OPTION_UNTIL {"until", "WHEN", "before this age or UTC date", 0}
#define OPTION_PROJECT {"project", "NAME", "in this project: its name, or a folder such as .", 0}
#define OPTION_USER {"user", "NAME", "run by this person: an account, or account@machine", 0}
#define OPTION_BRANCH {"branch", "NAME", "on this branch", 0}
#define OPTION_ON_HOST {"host", host_choices, "run in this coding agent", 0}
#define OPTIONS_FILTER \
    OPTION_SINCE, OPTION_UNTIL, OPTION_PROJECT, OPTION_USER, OPTION_BRANCH, OPTION_ON_HOST
/* clang-format on */

/* What naming no session means. */
typedef enum {
    UNNAMED_IS_ALL,
    /* This worktree's latest, else the latest of all. With a filter or --all, all that match. */
    UNNAMED_IS_LAST
} Unnamed;

typedef struct {
    SummaryList sessions;       /* in the order named, else the latest first; each once */
    int64_t since_ms, until_ms; /* 0 and INT64_MAX if not given */
    size_t stored;              /* how many there were to choose from */
    size_t unreadable;          /* bundles and ledgers that would not open, named on stderr */
} Selection;

/* The sessions that `names` (usually &invocation->operands; may be NULL) and the options choose.
 * A name that matches nothing fails; filters that match nothing give an empty list. */
bool select_sessions(const Invocation *invocation, const StrList *names, Unnamed unnamed,
                     Selection *selection, Error *error);
/* Exactly one session, without reading its ledger or writing anything. An empty `name` is as
 * UNNAMED_IS_LAST. To write to it, check first that session->archive->kind is ARCHIVE_HOME, and
 * offer no --from. A name that nothing has is ENOENT. */
bool select_one(const Invocation *invocation, Str name, StoredSession *session, Error *error);

/* Fails if writing to `path` would overwrite one of the sessions' files or part of the home. */
bool select_allows_output(const Invocation *invocation, Str path, const SummaryList *sessions,
                          Error *error);

/* Whether --all or a filter on sessions was given. */
bool select_asks_for_many(const Invocation *invocation);
/* Whether the session ran in the worktree that we are in. */
bool select_is_here(const Summary *summary);
/* The home's folder, as the policy has it. */
Str select_home(const Invocation *invocation);
/* The first 8 characters of a UUID, more of one that starts with its time, and any other id whole.
 * It is still to be made safe for a terminal. */
Str select_short_id(Str id);
/* What to call a session in text: on a terminal its short id if that is unique, else its id. */
Str select_label(const Summary *summary);

#endif
