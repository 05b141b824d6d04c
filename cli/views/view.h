/* What the reading verbs share: a pass over a session, and the wording around their output. */
#ifndef CLI_VIEWS_VIEW_H
#define CLI_VIEWS_VIEW_H

#include "base/json/json_write.h"
#include "cli/terminal/terminal.h"
#include "cli/views/select.h"

/* The record and `scratch` last until the visitor returns. */
typedef void Visitor(void *context, const Record *record, Arena *scratch);
bool view_records(const StoredSession *session, Visitor *visit, void *context, Error *error);

/* The same, followed by view_warn_of_damage(). */
bool view_records_warning(const StoredSession *session, Visitor *visit, void *context,
                          Error *error);

/* A copy of part of a record, to last beyond the visit. */
Json view_keep(Arena *arena, Json value);

/* Starts the output: paged unless it is JSON, and ending with `status` if the reader leaves. */
void view_begin(const Invocation *invocation, int status);
/* `status`, or EXIT_TROUBLE if some of what was asked for would not open. */
int view_status(const Selection *selection, int status);
/* Says on stderr that this many lines were passed over, if any were. */
void view_warn_of_damage(const StoredSession *session, int64_t lines);
/* Says that nothing is recorded yet and what to do about it, or else that `nothing`. */
void view_print_empty(const Invocation *invocation, const Selection *selection,
                      const char *nothing);

/* One safe line, cut to the terminal. */
void view_print_line(size_t indent, Style style, Str text);
/* A command that can be pasted: "hooktally VERB SESSION MORE", with --from if it needs one. */
Str view_command(const Invocation *invocation, const char *verb, const Summary *session, Str more);
/* "project on main · ana@laptop · claude" */
Str view_origin(Arena *arena, const Summary *session);
/* `text` with the session's folder taken off the front, where it is a path inside it. */
Str view_relative(const Summary *session, Str text);
/* Whether the session is in our own home, so that a verb can act on it. */
bool view_is_at_home(const Invocation *invocation, const Summary *session);
/* A record's decision for people: "denied", "held" or "flagged". A stop that was not enforced is
 * "flagged", since the call ran. */
Str view_decision(Str decision, Str outcome);
/* What goes beside that, such as "at the prompt" or "would be denied"; often empty. */
Str view_outcome(Str decision, Str outcome);
/* What stands for a record's text where its body is gone. */
Str view_missing_body(const Summary *session);
/* A sub-agent's id, short enough for a column. */
Str view_agent(Str id);

/* Leaves the member out if the time is 0. */
void view_put_time(Buf *out, const char *key, int64_t time_ms);
/* Closes the object that `out` holds, and prints it as one line. */
void view_print_object(Buf *out);
/* Adds a session's members, as `sessions --json` prints them. */
void view_put_summary(Buf *out, const Summary *session);

#endif
