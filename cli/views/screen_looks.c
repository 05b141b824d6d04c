#include <inttypes.h>

#include "cli/views/screens.h"

Str concern_gist(const Concern *concern)
{
    return concern->finding && concern->reason.len
               ? concern->reason
               : view_relative(concern->session, concern->subject);
}

Map concerns_alike(Arena *arena, const ConcernList *concerns)
{
    Map rows = map_new(arena);
    for (size_t i = 0; i < concerns->count; i++) {
        Concern *concern = &concerns->items[i];
        MapEntry *row = map_put(
            &rows, arena_format(arena, "%d %.*s %.*s %.*s", (int)concern->gravity,
                                STR_ARG(concern_rule(concern)), STR_ARG(concern_fate(concern)),
                                STR_ARG(concern_gist(concern))));
        row->value = row->value ? row->value : concern;
        row->number++;
    }
    return rows;
}

static Look look_at_concern(const Invocation *invocation, const MapEntry *alike)
{
    const Concern *concern = alike->value;
    Buf text = buf_new(invocation->arena);
    buf_add(&text, concern_rule(concern));
    if (concern->finding)
        buf_add(&text, STR(" (reviewer)"));
    else if (concern_fate(concern).len)
        buf_format(&text, " (%.*s)", STR_ARG(concern_fate(concern)));
    if (alike->number > 1)
        buf_format(&text, " ×%" PRId64, alike->number);
    buf_format(&text, ": %.*s", STR_ARG(concern_gist(concern)));
    return (Look){concern_grade(concern), buf_str(&text), concern_style(concern),
                  concern_next_step(invocation, concern)};
}

LookList looks_of(const Invocation *invocation, const RunStatus *run)
{
    Arena *arena = invocation->arena;
    const Recap *recap = &run->recap;
    LookList looks = {0};
    if (run->check.state != CHAIN_INTACT)
        *LIST_PUSH(arena, &looks) =
            (Look){STR("record"), verify_summary(arena, &run->check), STYLE_BAD,
                   view_command(invocation, "verify", recap->session, STR(""))};
    Map noted = concerns_alike(arena, &recap->noted);
    size_t taken = 0;
    while (taken < noted.entries.count &&
           ((const Concern *)noted.entries.items[taken].value)->gravity >= GRAVITY_HIGH)
        *LIST_PUSH(arena, &looks) = look_at_concern(invocation, &noted.entries.items[taken++]);
    for (size_t i = 0; i < recap->setbacks.count; i++) {
        const Setback *setback = &recap->setbacks.items[i];
        *LIST_PUSH(arena, &looks) =
            (Look){setback_label(setback), setback->text, setback_style(setback),
                   setback_next_step(invocation, recap, setback)};
    }
    while (taken < noted.entries.count)
        *LIST_PUSH(arena, &looks) = look_at_concern(invocation, &noted.entries.items[taken++]);
    return looks;
}
