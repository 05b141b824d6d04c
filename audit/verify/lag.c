#include "audit/verify/lag.h"

#include <stdlib.h>

#include "base/system/clock.h"

/* Anchors this close in time are one sending to several stores, so the better witness counts. */
enum { ONE_SENDING_MS = 60 * 1000 };

/* What the anchors say of a seal that one anchor is the smallest to cover. */
typedef struct {
    int64_t size;
    bool unproven;                      /* that anchor was not compared */
    const Cover *first, *first_vouched; /* the earliest stored, of it and the larger ones */
    int64_t earlier_ms;                 /* when the last of the smaller ones was stored */
} Step;

struct Timeline {
    Step *steps; /* one more than there are anchors, for the seals past them all */
    size_t count;
    bool vouched_only;
};

static int compare_covers(const void *first, const void *second)
{
    const Cover *a = first, *b = second;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->time_ms > b->time_ms) - (a->time_ms < b->time_ms);
}

static const Cover *earlier_of(const Cover *a, const Cover *b)
{
    return b && b->time_ms < a->time_ms ? b : a;
}

Timeline *timeline_new(Arena *arena, CoverList *covers, bool vouched_only)
{
    if (covers->count > 1)
        qsort(covers->items, covers->count, sizeof(Cover), compare_covers);
    Step *steps = arena_array(arena, covers->count + 1, sizeof(Step));
    for (size_t i = covers->count; i-- > 0;) {
        const Cover *cover = &covers->items[i];
        steps[i] = steps[i + 1];
        steps[i].size = cover->size;
        steps[i].unproven = !cover->compared;
        if (cover->compared)
            steps[i].first = earlier_of(cover, steps[i].first);
        if (cover->compared && cover->witness != WITNESS_WRITER)
            steps[i].first_vouched = earlier_of(cover, steps[i].first_vouched);
    }
    for (size_t i = 0; i < covers->count; i++) {
        const Cover *cover = &covers->items[i];
        bool is_copy = i > 0 && cover[-1].size == cover->size;
        steps[i + 1].earlier_ms =
            !is_copy && cover->time_ms > steps[i].earlier_ms ? cover->time_ms : steps[i].earlier_ms;
    }
    Timeline *timeline = ARENA_NEW(arena, Timeline);
    *timeline = (Timeline){steps, covers->count, vouched_only};
    return timeline;
}

static const Step *step_of(const Timeline *timeline, int64_t seal)
{
    size_t low = 0, high = timeline->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (timeline->steps[middle].size < seal)
            low = middle + 1;
        else
            high = middle;
    }
    return &timeline->steps[low];
}

static const Cover *first_anchor(const Timeline *timeline, const Step *step)
{
    const Cover *vouched = step->first_vouched;
    bool as_early = vouched && vouched->time_ms - step->first->time_ms < ONE_SENDING_MS;
    return timeline->vouched_only || as_early ? vouched : step->first;
}

static void add_wait(Timing *timing, int64_t recorded_ms, const Cover *anchor)
{
    int64_t until_ms = anchor ? anchor->time_ms : clock_now_ms();
    recorded_ms = recorded_ms > 0 ? recorded_ms : 0;
    timing_add(timing, &(Timing){.first_anchor_ms = anchor ? anchor->time_ms : 0,
                                 .first_witness = anchor ? anchor->witness : WITNESS_WRITER,
                                 .lag_ms = recorded_ms < until_ms ? until_ms - recorded_ms : 0,
                                 .witness = anchor ? anchor->witness : WITNESS_WRITER,
                                 .waiting = !anchor});
}

Timing timeline_measure(const Timeline *timeline, const Batches *batches, SealList seals)
{
    Timing timing = {0};
    for (size_t i = 0; i < batches->sealed.count; i++) {
        const Batch *batch = &batches->sealed.items[i];
        add_wait(&timing, batch->recorded_ms,
                 first_anchor(timeline, step_of(timeline, batch->seal)));
    }
    if (batches->has_unsealed)
        add_wait(&timing, batches->unsealed_ms, NULL);
    for (size_t i = 0; i < seals.count; i++) {
        const Seal *seal = &seals.items[i];
        const Step *step = step_of(timeline, seal->seq);
        bool misdated = seal->time_ms < step->earlier_ms - REMOTE_SKEW_MS;
        timing.unproven += step->unproven;
        timing.misdated += misdated;
        /* Copying a store moves its anchors' times too, but it never moves a seal's. */
        if (misdated && !timing.backdated && seal->time_ms < seal->earlier_ms - REMOTE_SKEW_MS)
            timing.backdated = seal->seq;
    }
    return timing;
}

void timing_add(Timing *total, const Timing *timing)
{
    if (timing->first_anchor_ms) {
        if (!total->first_anchor_ms || timing->witness < total->witness)
            total->witness = timing->witness;
        if (!total->first_anchor_ms || timing->first_anchor_ms < total->first_anchor_ms) {
            total->first_anchor_ms = timing->first_anchor_ms;
            total->first_witness = timing->first_witness;
        }
    }
    total->lag_ms = timing->lag_ms > total->lag_ms ? timing->lag_ms : total->lag_ms;
    total->waiting |= timing->waiting;
    total->unproven += timing->unproven;
    total->misdated += timing->misdated;
}
