#include "ledger/pause.h"

#include "base/system/clock.h"
#include "ledger/seals.h"

#define PAUSE_FILE "pause"

int64_t pause_end_ms(const Home *home, int64_t now_ms)
{
    Str text;
    Json span;
    if (!file_read(home->arena, home_path(home, home->arena, PAUSE_FILE).ptr, 200, &text, NULL) ||
        !json_parse(text, &span, NULL))
        return 0;
    int64_t until_ms = json_int(json_get(span, "until"), 0);
    /* A clock that was set back does not stretch a pause. */
    bool begun = now_ms + MINUTE_MS > json_int(json_get(span, "from"), INT64_MAX);
    return begun && now_ms < until_ms ? until_ms : 0;
}

bool pause_set(Home *home, Draft *act, int64_t now_ms, int64_t until_ms, Error *error)
{
    Str path = home_path(home, act->arena, PAUSE_FILE);
    json_put_text(&act->head, "until", timestamp_format(until_ms).text);
    if (until_ms <= now_ms)
        return folder_remove(path.ptr, error) && seals_record_act(home, act, error);
    Buf span = buf_new(act->arena);
    json_open_object(&span, NULL);
    json_put_int(&span, "from", now_ms);
    json_put_int(&span, "until", until_ms);
    json_close_object(&span);
    return seals_record_act(home, act, error) &&
           file_replace(path.ptr, buf_str(&span), 0600, SYNC_DATA, error);
}
