/* Whether the host's sandbox keeps an agent's commands out of the home, going by the record. */
#include "audit/verify/source.h"
#include "base/system/clock.h"
#include "cli/setup/checkup.h"
#include "hosts/transcript.h"
#include "ledger/reader.h"

enum { MOST_SESSIONS_READ = 20 };

#define PAIRING "hooks run outside it, and it keeps an agent's commands from changing the record"

static Str last_mode_of(Arena *arena, const StoredSession *session, Host *host)
{
    RecordReader reader;
    Str mode = {0};
    if (!reader_open(&reader, session->path.ptr, session->start, session->end, NULL))
        return mode;
    for (Record record; reader_next(&reader, &record);) {
        Json said = str_is(record.event, "span") ? record_head(&record, "sandbox") : (Json){0};
        if (json_exists(said)) {
            mode = arena_copy(arena, json_raw_string(said));
            *host = host_from_name(record.host);
        }
    }
    reader_close(&reader);
    return mode;
}

void checkup_sandbox(Checkup *checkup, const Home *home)
{
    Source source = {0};
    Host host = HOST_UNKNOWN;
    Str mode = {0};
    source_open_home(checkup->arena, home->path, &source, NULL);
    for (size_t i = 0; i < source.sessions.count && i < MOST_SESSIONS_READ && !mode.len; i++)
        if (clock_now_ms() - source.sessions.items[i].modified_ms < RECENT_DAYS * DAY_MS)
            mode = last_mode_of(checkup->arena, &source.sessions.items[i], &host);
    if (!mode.len)
        checkup_note(checkup, "sandbox", HEALTH_OK, NULL,
                     "not known from recent sessions; use the host's sandbox too: " PAIRING)
            ->is_advice = true;
    else if (sandbox_is_off(mode))
        checkup_note(checkup, "sandbox", HEALTH_WARN, "switch the host's sandbox on: " PAIRING,
                     "%s last ran commands without its sandbox", host_title(host));
    else
        checkup_note(checkup, "sandbox", HEALTH_OK, NULL,
                     "%s last ran commands in its sandbox (%s)", host_title(host), mode.ptr);
}
