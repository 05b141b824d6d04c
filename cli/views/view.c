#include "cli/views/view.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/terminal/columns.h"
#include "cli/views/spending.h"
#include "ledger/excerpt.h"
#include "ledger/reader.h"

enum { AGENT_SHOWN = 8 };

static bool visit_all(const StoredSession *session, Visitor *visit, void *context,
                      int64_t *unreadable, Error *error)
{
    RecordReader reader;
    if (!reader_open(&reader, session->path.ptr, session->start, session->end, error))
        return false;
    Arena scratch = {0};
    for (Record record; reader_next(&reader, &record); arena_reset(&scratch))
        visit(context, &record, &scratch);
    int failure = reader.lines.failure;
    *unreadable = reader.unreadable;
    reader_close(&reader);
    arena_free(&scratch);
    errno = failure;
    return !failure || fail_errno(error, "cannot read %s", session->path.ptr);
}

bool view_records(const StoredSession *session, Visitor *visit, void *context, Error *error)
{
    int64_t unreadable = 0;
    return visit_all(session, visit, context, &unreadable, error);
}

bool view_records_warning(const StoredSession *session, Visitor *visit, void *context, Error *error)
{
    int64_t unreadable = 0;
    bool read = visit_all(session, visit, context, &unreadable, error);
    view_warn_of_damage(session, unreadable);
    return read;
}

Json view_keep(Arena *arena, Json value)
{
    Str copy = arena_copy(arena, json_source(value));
    return (Json){copy.ptr, copy.len};
}

void view_begin(const Invocation *invocation, int status)
{
    terminal_on_closed_pipe(status);
    if (!option_given(invocation, "json"))
        terminal_page();
}

int view_status(const Selection *selection, int status)
{
    return selection->unreadable ? EXIT_TROUBLE : status;
}

void view_warn_of_damage(const StoredSession *session, int64_t lines)
{
    if (lines)
        trouble_saying("%" PRId64
                       " line%s of session %s could not be read; `hooktally verify` says why",
                       lines, lines == 1 ? "" : "s", session->id.ptr);
}

void view_print_empty(const Invocation *invocation, const Selection *selection, const char *nothing)
{
    Arena *arena = invocation->arena;
    if (option_given(invocation, "json"))
        return;
    if (selection->stored || option_given(invocation, "from")) {
        puts(selection->sessions.count ? nothing : "No session matches.");
        return;
    }
    printf("No sessions are recorded yet.\n\n"
           "  %s   gate and record your agent's next session\n"
           "  %s    read its past sessions, and see what would have been stopped\n"
           "  %s    everything else\n",
           styled(arena, STYLE_NAME, STR("hooktally install")),
           styled(arena, STYLE_NAME, STR("hooktally import")),
           styled(arena, STYLE_NAME, STR("hooktally --help")));
}

void view_print_line(size_t indent, Style style, Str text)
{
    Arena scratch = {0};
    size_t room = terminal_width() > indent ? terminal_width() - indent : 1;
    Str line = columns_fit(&scratch, text_line(&scratch, text, EXCERPT_SUMMARY_LIMIT), room);
    printf("%*s%s\n", (int)indent, "", styled(&scratch, style, line));
    arena_free(&scratch);
}

Str view_command(const Invocation *invocation, const char *verb, const Summary *session, Str more)
{
    Arena *arena = invocation->arena;
    Str label = select_label(session);
    Str archive = option_given(invocation, "from") ? option_value(invocation, "from")
                                                   : session->stored.archive->path;
    Buf command = buf_new(arena);
    buf_format(&command, "hooktally %s", verb);
    if (!str_eq(archive, select_home(invocation)))
        buf_format(&command, " --from %s", text_shell_quote(arena, archive).ptr);
    const char *gap = more.len ? " " : "", *name = text_shell_quote(arena, label).ptr;
    if (str_starts(label, STR("-")))
        buf_format(&command, "%s%.*s -- %s", gap, STR_ARG(more), name);
    else
        buf_format(&command, " %s%s%.*s", name, gap, STR_ARG(more));
    return text_visible(arena, buf_str(&command));
}

static void add_part(Buf *out, const char *separator, Str part)
{
    if (part.len && out->len)
        buf_add(out, str_from(separator));
    buf_add(out, part);
}

Str view_origin(Arena *arena, const Summary *session)
{
    Buf out = buf_new(arena);
    add_part(&out, "",
             summary_project(session).len ? path_name(summary_project(session)) : STR(""));
    add_part(&out, " on ", summary_branch(session));
    add_part(&out, " · ", session->user);
    add_part(&out, session->user.len ? "@" : " · ", session->machine);
    add_part(&out, " ", session->stored.archive->unlisted ? STR("(unlisted)") : STR(""));
    add_part(&out, " · ", session->host);
    return buf_str(&out);
}

Str view_relative(const Summary *session, Str text)
{
    Str folder = summary_folder(session), rest = text;
    bool inside = folder.len > 1 && str_eat(&rest, folder) && str_eat(&rest, STR("/")) && rest.len;
    return inside ? rest : text;
}

bool view_is_at_home(const Invocation *invocation, const Summary *session)
{
    return str_eq(session->stored.archive->path, select_home(invocation));
}

static bool ran_unchecked(Str outcome)
{
    return outcome_is(outcome, OUTCOME_OBSERVED | OUTCOME_UNGATED);
}

Str view_decision(Str decision, Str outcome)
{
    if (!str_in(decision, "flag review deny"))
        return decision;
    if (str_is(decision, "flag") || ran_unchecked(outcome))
        return STR("flagged");
    return str_is(decision, "deny") ? STR("denied") : STR("held");
}

Str view_outcome(Str decision, Str outcome)
{
    bool held = str_is(decision, "review");
    if (ran_unchecked(outcome) && (held || str_is(decision, "deny")))
        return held ? STR("would be held") : STR("would be denied");
    if (outcome_is(outcome, OUTCOME_BLOCKED))
        return held ? STR("rejected") : STR("");
    return outcome_is(outcome, OUTCOME_QUEUED)     ? STR("as a ticket")
           : outcome_is(outcome, OUTCOME_ASKED)    ? STR("at the prompt")
           : outcome_is(outcome, OUTCOME_APPROVED) ? STR("approved")
                                                   : STR("");
}

Str view_missing_body(const Summary *session)
{
    return session->stored.digests_only ? STR("(left out)") : STR("(erased)");
}

Str view_agent(Str id)
{
    Str short_id = select_short_id(id);
    return short_id.len < id.len ? short_id : utf8_take(id, AGENT_SHOWN);
}

void view_put_time(Buf *out, const char *key, int64_t time_ms)
{
    Timestamp time = timestamp_format(time_ms);
    if (time_ms)
        json_put_text(out, key, time.text);
}

void view_print_object(Buf *out)
{
    json_close_object(out);
    print_json_line(buf_str(out));
}

void view_put_summary(Buf *out, const Summary *session)
{
    const SummaryNumbers *numbers = &session->numbers;
    json_put_str(out, "session", session->stored.id);
    view_put_time(out, "started", numbers->started_ms);
    view_put_time(out, "ended", numbers->ended_ms);
    json_put_bool(out, "closed", numbers->closed);
    json_put_text(out, "ending", ending_name(summary_ending(session)));
    json_put_some(out, "host", session->host);
    json_put_some(out, "model", session->model);
    json_put_some(out, "user", session->user);
    json_put_some(out, "machine", session->machine);
    if (session->stored.archive->unlisted)
        json_put_bool(out, "unlisted", true);
    json_put_some(out, "project", summary_project(session));
    json_put_some(out, "worktree", session->worktree);
    json_put_some(out, "repository", session->repository);
    json_put_some(out, "branch", summary_branch(session));
    json_put_some(out, "prompt", session->title);
    json_put_int(out, "records", numbers->records);
    json_put_int(out, "calls", numbers->calls);
    json_put_int(out, "agents", numbers->agents);
    json_put_int(out, "denied", numbers->denied);
    json_put_int(out, "held", numbers->held);
    json_put_int(out, "flagged", numbers->flagged);
    json_put_int(out, "findings", numbers->findings);
    json_put_int(out, "dismissed", numbers->dismissed);
    Arena scratch = {0};
    Spending spending = spending_of(&scratch, session->usage);
    spending_put(out, &spending);
    arena_free(&scratch);
}
