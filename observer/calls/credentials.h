/* Credentials that a session has met. The facts hold their markers' keyed digests, never a secret.
 */
#ifndef OBSERVER_CALLS_CREDENTIALS_H
#define OBSERVER_CALLS_CREDENTIALS_H

#include "observer/session.h"

#define RULE_CREDENTIAL_SHOWN "credentials.shown"
#define RULE_CREDENTIAL_TRACKED "credentials.tracked"

/* For redaction: the secrets that the session's records have lost so far. */
EarlierSecrets credentials_met(Session *session);

/* The markers of the live credentials in `output` that `result`, just appended, was the first to
 * hold. One that the user or the agent had already written is no news to the model. */
StrList credentials_shown(Session *session, Arena *arena, const Record *result, Json output);
/* The markers of the live credentials that `after` holds and `before` does not. */
StrList credentials_added(Home *home, Arena *arena, Str before, Str after);

/* These fill in a `flag` record. */
void credentials_describe_shown(Session *session, Draft *flag, const Record *result,
                                const StrList *markers);
void credentials_describe_tracked(Draft *flag, const Record *call, const StrList *markers,
                                  Str path);

#endif
