#include "observer/calls/deliveries.h"

#include <stdlib.h>

#include "base/system/clock.h"
#include "base/system/places.h"
#include "observer/calls/calls.h"
#include "observer/folds.h"

enum { BORROWED_WITHIN_MS = 3000 };

static bool delivers_twice(Host host)
{
    return host && host->borrows;
}

static Str identity(Arena *arena, Str kind, Str event, Str agent, Str tool, Str input_digest)
{
    return arena_format(arena, "%.*s %.*s %.*s %.*s %.*s", STR_ARG(kind), STR_ARG(event),
                        STR_ARG(agent), STR_ARG(tool), STR_ARG(input_digest));
}

void deliveries_fold(Session *session, Arena *scratch, const Record *record)
{
    if (!str_is(record->source, "hook") || !delivers_twice(host_from_name(record->host)))
        return;
    Str digest = json_raw_string(json_get(record_body(record), "input_digest"));
    Str key = identity(scratch, record->kind, record->event, record->agent, record->tool, digest);
    session_note(session, "twin", key, (Fact){.offset = record->offset});
}

static int64_t time_sent(const Event *event)
{
    return event->sent_ms ? event->sent_ms : clock_now_ms();
}

static bool find_borrowed(Session *session, const Event *event, const Draft *draft,
                          Str input_digest, Record *earlier)
{
    if (!delivers_twice(event->host))
        return false;
    Arena *arena = draft->arena;
    Str key =
        identity(arena, kind_name(draft->kind), str_from(draft->event),
                 record_name(arena, draft->agent), record_name(arena, draft->tool), input_digest);
    if (!session_fact_record(session, arena, "twin", key, earlier))
        return false;
    if (event->call.id.len && earlier->call.len)
        return str_eq(earlier->call, record_name(arena, event->call.id));
    int64_t apart = llabs(json_int(record_head(earlier, "sent"), 0) - time_sent(event));
    bool borrowed = json_is_true(record_head(earlier, "borrowed"));
    if (event->sent_ms) /* both deliveries carry the same time */
        return apart == 0 && (borrowed || event->borrowed);
    return borrowed != event->borrowed && apart <= BORROWED_WITHIN_MS;
}

/* Tells apart the entries, in settings or a plugin, by which a host runs this hook. */
static int64_t registration(const Event *event, Str program)
{
    const char *plugin = event->host->variables.plugin;
    return (int64_t)((str_hash(program) ^ str_hash(plugin ? environment(plugin) : STR(""))) >> 32);
}

FirstDelivery delivery_find(Session *session, const Event *event, const Draft *draft,
                            Str input_digest, Str program)
{
    Record first;
    if (find_borrowed(session, event, draft, input_digest, &first))
        return (FirstDelivery){first, .borrowed = true, .shares = true};
    if (draft->kind != KIND_CALL ||
        !calls_find_unanswered(session, draft->arena, event->call.id, input_digest, &first))
        return (FirstDelivery){0};
    int64_t own = registration(event, program);
    return (FirstDelivery){first,
                           .shares = json_int(record_head(&first, "registration"), own) != own};
}

void delivery_mark_spending(const Event *event, Draft *call, Str program)
{
    json_put_int(&call->head, "registration", registration(event, program));
}

void delivery_mark(const Event *event, Draft *draft)
{
    if (!delivers_twice(event->host))
        return;
    json_put_int(&draft->head, "sent", time_sent(event));
    if (event->borrowed)
        json_put_bool(&draft->head, "borrowed", true);
}
