#include "cli/report/outline.h"

#include "cli/views/agents.h"
#include "cli/views/recap.h"

void outline_put_members(Buf *out, Json object, const char *left_out)
{
    for (JsonCursor at = json_each(object); json_kind(object) == JSON_OBJECT && json_next(&at);) {
        if (str_in(json_raw_string(at.key), left_out))
            continue;
        json_put_key(out, json_string(out->arena, at.key));
        json_put_raw(out, NULL, at.value);
    }
}

static void put_concern(Buf *out, const Invocation *invocation, const Concern *concern)
{
    Buf stored = buf_new(out->arena);
    concern_put(&stored, concern);
    json_open_object(out, NULL);
    outline_put_members(out, json_written(&stored), "session");
    json_put_str(out, "number", concern_number(out->arena, concern));
    json_put_str(out, "grade", concern_grade(concern));
    json_put_str(out, "fate", concern_fate(concern));
    json_put_int(out, "gravity", concern->gravity);
    json_put_bool(out, "grave", concern->gravity >= GRAVITY_HIGH);
    if ((concern_is_waiting(concern) || concern_is_discarded_work(concern)) &&
        view_is_at_home(invocation, concern->session))
        json_put_str(out, "command", concern_next_step(invocation, concern));
    json_close_object(out);
}

static void put_numbers(Buf *out, const char *key, const ConcernList *concerns)
{
    json_open_array(out, key);
    for (size_t i = 0; i < concerns->count; i++)
        json_put_str(out, NULL, concern_number(out->arena, &concerns->items[i]));
    json_close_array(out);
}

/* The calls that named a file to change, where no `change` record says what they did. */
static void put_named(Buf *out, const Story *story)
{
    json_open_array(out, "named");
    for (size_t i = 0; i < story->touches.count; i++) {
        const Touch *touch = &story->touches.items[i];
        if (touch->change || str_is(touch->access, "read") || !story_deed_ran(touch->deed))
            continue;
        json_open_object(out, NULL);
        json_put_str(out, "path", touch->path);
        json_put_int(out, "seq", touch->deed->seq);
        json_close_object(out);
    }
    json_close_array(out);
}

bool outline_put(Buf *out, const Invocation *invocation, const Summary *session, Error *error)
{
    AgentList agents;
    Recap recap;
    if (!recap_read(out->arena, session, &recap, error) ||
        !agents_read(out->arena, session, &agents, error))
        return false;
    recap_put(out, &recap);
    json_put_int(out, "gravity", recap_gravity(&recap));
    json_put_str(out, "folder", summary_folder(session));
    json_put_int(out, "prompt_seq", session->numbers.title_seq);
    json_put_int(out, "calls_emptied", session->numbers.calls_emptied);
    if (recap.changed.discarded && view_is_at_home(invocation, session))
        json_put_str(out, "restore", view_command(invocation, "undo", session, STR("--discarded")));
    put_named(out, &recap.story);
    json_open_array(out, "concerns");
    for (size_t i = 0; i < recap.concerns.count; i++)
        put_concern(out, invocation, &recap.concerns.items[i]);
    json_close_array(out);
    put_numbers(out, "noted", &recap.noted);
    put_numbers(out, "stopped", &recap.stopped);
    json_open_array(out, "tree");
    for (size_t i = 0; i < agents.count; i++)
        agent_put(out, session, agents.items[i]);
    json_close_array(out);
    return true;
}
