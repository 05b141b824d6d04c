/* The policy in force: the built-in packs and the managed, user and project files, merged. */
#ifndef POLICY_LOAD_POLICY_H
#define POLICY_LOAD_POLICY_H

#include "base/json/json.h"
#include "policy/ruling.h"
#include "shell/world.h"

typedef struct Policy Policy;

typedef struct {
    Str cwd;      /* where the search for a project file starts; empty for none */
    Str worktree; /* where that search ends; may be empty */
    Str start;    /* where the session started, if the search from `cwd` does not pass there */
    bool away;    /* `cwd` is outside the session's project, so files found from it only tighten */
    bool outside_repo; /* it is known that no folder on the way has a .git */
    Str user_file;     /* stands in for the user's file, as in `replay --policy`; may be empty */
    bool no_disk;      /* a past call's folder means nothing today: no project file */
    bool bulk;         /* many calls will be decided */
    bool read_only;    /* leave caches and last good versions as they are */
    bool keep_managed; /* all the same, write the managed file's if this user may */
} PolicyRequest;

/* The request for a call in this live World. */
PolicyRequest policy_request_in(const World *world);
/* Never fails: a file that does not load is reported by policy_problem(), and its last good
 * version stands in, or else every call goes to review. */
Policy *policy_load(Arena *arena, const PolicyRequest *request);
/* Text that came from the policy, as in findings and settings, ends here too. */
void policy_release(Policy *policy);
/* One line for the user, naming file, line and key; empty if all is well. */
Str policy_problem(const Policy *policy);

/* False if the managed file had to be parsed, for want of a current compiled form beside it. */
bool policy_managed_is_kept(const Policy *policy);

/* hooktally's home, which the managed layer may fix. NUL-terminated; empty if unknown. */
Str policy_state_folder(const Policy *policy);
bool policy_observes(const Policy *policy);
/* Whether the managed layer fixes the mode, so that nobody else may observe or pause. */
bool policy_locks_mode(const Policy *policy);
/* What becomes of a call that cannot be recorded. */
Decision policy_unrecorded(const Policy *policy);

/* The value in force of a key outside the rules, such as "claims.profile"; missing if no layer that
 * may set it does. It has the type that its table in policy/keys*.c gives it. */
Json policy_setting(const Policy *policy, const char *path);

/* The managed file's own `redact.patterns`, which may be none; missing if there is no such file. */
Json policy_managed_redaction(const Policy *policy);

/* The most authoritative layer that sets the key: managed, user, project, else built-in. */
Layer policy_setting_layer(const Policy *policy, const char *path);
/* Whether the pattern at `path`, such as "claims.require", matches the whole of `name`. False if
 * there is none; true if matching ran into a limit. A list of plain names compiles nothing. */
bool policy_names(const Policy *policy, const char *path, Str name);

/* The SHA-256, in hex, of policy_snapshot(). Cheap: it does not build the snapshot. */
Str policy_digest(const Policy *policy);
/* Everything that a decision rests on, as text for policies/<digest>; see policy/load/mask.h. */
Str policy_snapshot(Arena *arena, const Policy *policy);

#endif
