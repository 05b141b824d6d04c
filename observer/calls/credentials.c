#include "observer/calls/credentials.h"

#include "ledger/excerpt.h"
#include "ledger/flag.h"
#include "observer/calls/calls.h"
#include "observer/folds.h"

#define FACT_SECRET "secret" /* a digest, to its first record; "" if any is to be followed */

/* A body's list of markers is its last member, so most bodies are passed over unread. */
static Json markers_of(const Record *record)
{
    return str_ends(record->body, STR("]\"]}")) ? json_get(record_body(record), "redacted")
                                                : (Json){0};
}

void credentials_fold(Session *session, Arena *scratch, const Record *record)
{
    (void)scratch;
    for (JsonCursor at = json_each(markers_of(record)); json_next(&at);) {
        Str marker = json_raw_string(at.value), digest = redaction_marker_digest(marker);
        if (!digest.len || session_fact(session, FACT_SECRET, digest, NULL))
            continue;
        /* An issuer's token is found by its shape anywhere. A pattern's match is the user's to say.
         */
        bool is_followed = str_in(redaction_marker_kind(marker), "secret password");
        session_note(session, FACT_SECRET, digest, (Fact){record->offset, is_followed});
        if (is_followed)
            session_note(session, FACT_SECRET, STR(""), (Fact){0});
    }
}

static bool was_met(void *session, Str digest)
{
    Fact fact;
    return session_fact(session, FACT_SECRET, digest, &fact) && fact.number;
}

EarlierSecrets credentials_met(Session *session)
{
    bool any = session_fact(session, FACT_SECRET, STR(""), NULL);
    return (EarlierSecrets){any ? was_met : NULL, session};
}

StrList credentials_shown(Session *session, Arena *arena, const Record *result, Json output)
{
    Redacted found = {0};
    StrList news = {0};
    if (json_exists(markers_of(result)))
        redact_value(session->home, arena, output, &found);
    for (size_t i = 0; i < found.live.count; i++) {
        Fact first;
        if (!session_fact(session, FACT_SECRET, redaction_marker_digest(found.live.items[i]),
                          &first) ||
            first.offset == result->offset)
            str_list_add(arena, &news, found.live.items[i]);
    }
    return news;
}

StrList credentials_added(Home *home, Arena *arena, Str before, Str after)
{
    Redacted now = {0}, earlier = {0};
    StrList added = {0};
    redact(home, arena, STR(""), after, &now);
    if (now.live.count)
        redact(home, arena, STR(""), before, &earlier);
    for (size_t i = 0; i < now.live.count; i++)
        if (!str_list_has(&earlier.live, now.live.items[i]))
            str_list_add(arena, &added, now.live.items[i]);
    return added;
}

/* "github, password". */
static Str kinds_of(Arena *arena, const StrList *markers)
{
    StrList kinds = {0};
    Buf text = buf_new(arena);
    for (size_t i = 0; i < markers->count; i++) {
        Str kind = redaction_marker_kind(markers->items[i]);
        if (str_list_has(&kinds, kind))
            continue;
        buf_format(&text, "%s%.*s", kinds.count ? ", " : "", STR_ARG(kind));
        str_list_add(arena, &kinds, kind);
    }
    return buf_str(&text);
}

void credentials_describe_shown(Session *session, Draft *flag, const Record *result,
                                const StrList *markers)
{
    Arena *arena = flag->arena;
    Record call = *result;
    calls_find(session, arena, result->call, &call);
    flag->tool = result->tool;
    flag->call = result->call;
    flag_describe(flag, (Flag){STR(RULE_CREDENTIAL_SHOWN),
                               arena_format(arena, "The result showed the model a credential (%s).",
                                            kinds_of(arena, markers).ptr),
                               STR("Rotate it."), excerpt_summary(arena, &call), markers->items[0],
                               call.seq});
}

void credentials_describe_tracked(Draft *flag, const Record *call, const StrList *markers, Str path)
{
    Arena *arena = flag->arena;
    flag->agent = call->agent;
    flag->tool = call->tool;
    flag->call = call->call;
    flag_describe(
        flag,
        (Flag){STR(RULE_CREDENTIAL_TRACKED),
               arena_format(arena, "A credential (%s) was written into a file that git tracks.",
                            kinds_of(arena, markers).ptr),
               STR("Take it out before the file is committed."), path, markers->items[0],
               call->seq});
}
