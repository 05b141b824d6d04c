#include "cli/audit/times.h"

#include <stdlib.h>

#include "base/json/json_write.h"
#include "base/system/clock.h"
#include "cli/terminal/words.h"

enum { SESSIONS_SHOWN = 10 };

static const struct {
    const char *name, *words;
} witnesses[] = {[WITNESS_WRITER] = {"writer", "nobody but the writer"},
                 [WITNESS_S3] = {"s3", "the S3 server"},
                 [WITNESS_AUTHORITY] = {"authority", "a timestamp authority"}};

#define SAY(...) str_list_add(arena, sentences, arena_format(arena, __VA_ARGS__))

Str timing_words(Arena *arena, const Timing *timing)
{
    const char *lag = words_duration(arena, timing->lag_ms).ptr;
    if (!timing->first_anchor_ms)
        return arena_format(arena, "no anchor counts for it yet; lag %s so far", lag);
    Buf words = buf_new(arena);
    buf_format(&words, "first anchored at %s", timestamp_format(timing->first_anchor_ms).text);
    if (timing->first_witness != timing->witness)
        buf_format(&words, ", vouched for by %s", witnesses[timing->first_witness].words);
    buf_format(&words, "; lag %s%s, vouched for by %s", lag, timing->waiting ? " so far" : "",
               witnesses[timing->witness].words);
    return buf_str(&words);
}

void timing_say_doubts(Arena *arena, const Timing *timing, StrList *sentences)
{
    if (timing->misdated)
        SAY("%s dated before an earlier anchor: backdated, unless the anchor was copied or stored "
            "late.",
            words_count(arena, timing->misdated, "seal is|seals are").ptr);
    if (timing->unproven)
        SAY("The bundle's proof does not reach the first anchor over %s, so a rewrite there would "
            "not show. Ask for one made with `hooktally bundle --all-seals`.",
            words_count(arena, timing->unproven, "seal").ptr);
}

static int compare_longest_first(const void *first, const void *second)
{
    int64_t a = (*(const Timing *const *)first)->lag_ms,
            b = (*(const Timing *const *)second)->lag_ms;
    return (a < b) - (a > b);
}

static void say_sessions(const Audit *audit, StrList *sentences)
{
    Arena *arena = audit->arena;
    size_t count = audit->sessions.count;
    const Timing **order = arena_array(arena, count, sizeof(const Timing *));
    for (size_t i = 0; i < count; i++)
        order[i] = &audit->timings[i];
    if (count > 1)
        qsort(order, count, sizeof(const Timing *), compare_longest_first);
    for (size_t i = 0; i < count && i < SESSIONS_SHOWN; i++)
        SAY("Session %s: %s.", audit->sessions.items[order[i] - audit->timings].id.ptr,
            timing_words(arena, order[i]).ptr);
    if (count > SESSIONS_SHOWN)
        SAY("No other session's lag is longer; --json lists them all.");
}

static void say_authorities(const Audit *audit, const AnchorSet *anchors, StrList *sentences)
{
    Arena *arena = audit->arena;
    Map said = map_new(arena);
    for (size_t i = 0; i < anchors->anchors.count && said.entries.count < SESSIONS_SHOWN; i++) {
        const Anchor *anchor = &anchors->anchors.items[i];
        if (!anchor->authority.len ||
            map_put(&said, arena_format(arena, "%s %zu", anchor->authority.ptr, anchor->doubt.len))
                ->number++)
            continue;
        if (anchor->doubt.len)
            SAY("Timestamps by %s were not counted, since it is not trusted (%s). Give its "
                "certificate with --tsa-ca.",
                anchor->authority.ptr, anchor->doubt.ptr);
        else
            SAY("The timestamp authority is %s.", anchor->authority.ptr);
    }
    if (audit->anchors.held && audit->anchors.timestamps == audit->anchors.held)
        SAY("A timestamp shows that the records existed by then, not that there were no others.");
}

void times_say(const Audit *audit, const AnchorSet *anchors, StrList *sentences)
{
    Arena *arena = audit->arena;
    if (audit->anchors.held && audit->problems.count == 0) {
        say_sessions(audit, sentences);
        if (audit->timing.first_anchor_ms && audit->timing.witness == WITNESS_WRITER)
            SAY("A file's time and a git commit's date are the writer's own word. For proof of "
                "time, anchor in S3 or with a timestamp authority.");
    }
    say_authorities(audit, anchors, sentences);
    timing_say_doubts(arena, &audit->timing, sentences);
    if (audit->anchors.uncompared)
        SAY("%s at seals that this bundle does not show, and could not be held against it.",
            words_count(arena, audit->anchors.uncompared, "anchor ends|anchors end").ptr);
    if (audit->anchors.acknowledged)
        SAY("%s set aside as junk that the roster acknowledges.",
            words_count(arena, audit->anchors.acknowledged, "object was|objects were").ptr);
    if (anchors->unversioned)
        SAY(UNVERSIONED_WORDS);
}

void timing_put(Buf *out, const Timing *timing)
{
    if (timing->first_anchor_ms) {
        json_put_text(out, "first_anchor", timestamp_format(timing->first_anchor_ms).text);
        json_put_text(out, "first_anchor_vouched_by", witnesses[timing->first_witness].name);
        json_put_text(out, "lag_vouched_by", witnesses[timing->witness].name);
    }
    json_put_int(out, "lag_ms", timing->lag_ms);
    json_put_bool(out, "awaits_anchor", timing->waiting);
    json_put_int(out, "seals_misdated", timing->misdated);
    json_put_int(out, "seals_unproven", timing->unproven);
}

void timing_put_session(Buf *out, Str session, const Timing *timing)
{
    json_open_object(out, NULL);
    json_put_str(out, "session", session);
    timing_put(out, timing);
    json_close_object(out);
}
