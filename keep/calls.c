#include "keep/calls.h"

#include "base/system/clock.h"
#include "base/text/buf.h"

enum { MOST_RIVALS = 32, MOST_IDLE_CALLS = 64 };
/* A call this old with no result has most likely lost its session. */
#define LIKELY_DEAD_MS (15 * MINUTE_MS)
#define FORGOTTEN_MS DAY_MS

/* How good a call's claim on a change is. */
typedef enum {
    CLAIM_NONE,
    CLAIM_FAINT, /* it has been running for very long */
    CLAIM_BYSTANDER,
    CLAIM_LINGERING, /* it may have left something running, or ran unscanned */
    CLAIM_RUNNING,
    CLAIM_NAMED
} ClaimOnChange;

typedef struct {
    OpenCall *call;
    Map named, above; /* its paths, and the folders above them */
    ClaimOnChange claim;
} Claimant;

static bool is_same_call(CallName a, CallName b)
{
    return str_eq(a.id, b.id) && str_eq(a.session, b.session);
}

OpenCall *open_call_find(const KeptTree *tree, CallName name)
{
    for (size_t i = 0; i < tree->index.calls.count; i++) {
        OpenCall *call = tree->index.calls.items[i];
        if (is_same_call(call->name, name) && !(call->flags & CALL_CLOSED))
            return call;
    }
    return NULL;
}

/* Whether a later call of the same sort would be given every change that this one would. */
static bool is_dispensable(const OpenCall *call, CallName agent)
{
    return call->flags == CALL_UNBOUNDED && call->sightings.count == 0 &&
           str_eq(call->name.session, agent.session) && str_eq(call->name.agent, agent.agent);
}

/* An agent need not report results, and its calls must not pile up then. */
static void forget_stale_calls(KeptTree *tree, const OpenCall *newest)
{
    size_t idle = 0;
    for (size_t i = tree->index.calls.count; i-- > 0;) {
        OpenCall *call = tree->index.calls.items[i];
        if (call->began_ms < newest->began_ms - FORGOTTEN_MS ||
            (is_dispensable(call, newest->name) && ++idle > MOST_IDLE_CALLS)) {
            call->flags |= CALL_CLOSED;
            call->changed = true;
        }
    }
}

OpenCall *open_call_add(KeptTree *tree, CallName name)
{
    OpenCall *call = ARENA_NEW(tree->arena, OpenCall);
    *call = (OpenCall){.name = name, .began_ms = clock_now_ms(), .changed = true};
    forget_stale_calls(tree, call);
    *LIST_PUSH(tree->arena, &tree->index.calls) = call;
    return call;
}

bool open_call_is_scanned(const OpenCall *call)
{
    return (call->flags & (CALL_UNBOUNDED | CALL_PARTIAL)) == CALL_UNBOUNDED;
}

static bool lingers(const OpenCall *call)
{
    return call->flags & CALL_UNBOUNDED && call->flags & (CALL_BACKGROUND | CALL_PARTIAL);
}

/* A sub-agent may work on after the main agent's turn has ended. */
static bool is_of_turn(const OpenCall *call, const Moment *moment)
{
    return str_eq(call->name.session, moment->name.session) &&
           str_eq(call->name.agent, moment->name.agent);
}

bool open_call_ends(const OpenCall *call, const Moment *moment)
{
    if (!str_eq(call->name.session, moment->name.session) || call->began_ms > moment->time_ms)
        return false;
    switch (moment->occasion) {
    case AT_RESULT: return is_same_call(call->name, moment->name) && !lingers(call);
    case AT_STOP:
        return is_of_turn(call, moment) && !(lingers(call) && call->flags & CALL_BACKGROUND);
    case AT_PROMPT: return is_of_turn(call, moment) || call->flags & CALL_IDLE;
    case AT_END: return true;
    default: return false;
    }
}

static Str folder_of(Str path)
{
    size_t slash = str_find_last_char(path, '/');
    return str_take(path, slash == STR_NOT_FOUND ? 0 : slash);
}

static Claimant claimant_for(Arena *arena, OpenCall *call)
{
    Claimant claimant = {.call = call, .named = map_new(arena), .above = map_new(arena)};
    for (size_t i = 0; i < call->named.count; i++) {
        map_put(&claimant.named, call->named.items[i]);
        for (Str path = call->named.items[i]; (path = folder_of(path)).len;)
            map_put(&claimant.above, path);
    }
    return claimant;
}

/* In a folder that was not wholly seen beforehand, only a file's going is sure to be new. */
static bool names(const Claimant *claimant, const Sighting *sighting)
{
    bool is_folder =
        version_is_folder(&sighting->before.version) || version_is_folder(&sighting->after);
    if (map_find(&claimant->named, sighting->path) ||
        (is_folder && map_find(&claimant->above, sighting->path)))
        return true;
    if (claimant->call->flags & CALL_PARTIAL && sighting->after.mode)
        return false;
    for (Str path = sighting->path; path.len;)
        if (map_find(&claimant->named, path = folder_of(path)))
            return true;
    return false;
}

static ClaimOnChange claim_of(const Claimant *claimant, const Sighting *sighting,
                              const Moment *moment)
{
    const OpenCall *call = claimant->call;
    bool is_running = !(call->flags & CALL_ANSWERED),
         is_named = is_running && names(claimant, sighting);
    if (call->flags & CALL_CLOSED || (!is_named && !(call->flags & CALL_UNBOUNDED)))
        return CLAIM_NONE;
    if (!is_named && call->flags & CALL_BYSTANDER)
        return is_running && !(call->flags & CALL_PARTIAL) ? CLAIM_BYSTANDER : CLAIM_NONE;
    if (!is_named && (!is_running || call->flags & CALL_PARTIAL))
        return CLAIM_LINGERING;
    if (call->began_ms < moment->time_ms - LIKELY_DEAD_MS &&
        !is_same_call(call->name, moment->name))
        return CLAIM_FAINT;
    return is_named ? CLAIM_NAMED : CLAIM_RUNNING;
}

/* Between turns people work too, and so they may have while no scan was finished. */
static bool may_be_a_person(const Claimant *claimant, const Moment *moment, bool was_behind)
{
    const OpenCall *call = claimant->call;
    bool lingers_on = claimant->claim == CLAIM_LINGERING;
    if (claimant->claim == CLAIM_FAINT || call->flags & CALL_IDLE || (lingers_on && was_behind))
        return true;
    switch (moment->occasion) {
    case AT_PROMPT: return is_of_turn(call, moment);
    case AT_END: return is_of_turn(call, moment) && !lingers_on;
    case AT_UNDO: return str_eq(call->name.session, moment->name.session);
    default: return false;
    }
}

static void note_rival(Arena *arena, OpenCall *call, CallName rival)
{
    for (size_t i = 0; i < call->rivals.count; i++)
        if (is_same_call(call->rivals.items[i], rival))
            return;
    if (call->rivals.count < MOST_RIVALS)
        *LIST_PUSH(arena, &call->rivals) = rival;
}

/* Of one session's calls, the one whose result this is takes the change, or else the latest. */
static bool yields_to(const Claimant *claimant, const Claimant *other, const Moment *moment)
{
    return str_eq(claimant->call->name.session, other->call->name.session) &&
           !is_same_call(claimant->call->name, moment->name) &&
           (other > claimant || is_same_call(other->call->name, moment->name));
}

static void offer(KeptTree *tree, const Claimant *claimant, const Claimant *all, Sighting sighting,
                  const Moment *moment)
{
    const Claimant *end = all + tree->index.calls.count;
    for (const Claimant *other = all; other < end; other++)
        if (other != claimant && other->claim == claimant->claim &&
            yields_to(claimant, other, moment))
            return;
    for (const Claimant *other = all; other < end; other++) {
        if (other == claimant || other->claim != claimant->claim)
            continue;
        note_rival(tree->arena, claimant->call, other->call->name);
        sighting.doubt = sighting.doubt ? sighting.doubt : DOUBT_OVERLAP;
    }
    *LIST_PUSH(tree->arena, &claimant->call->sightings) = sighting;
    claimant->call->changed = true;
}

void open_calls_take_sightings(KeptTree *tree, const Moment *moment, bool was_behind)
{
    size_t count = tree->sightings.count ? tree->index.calls.count : 0;
    Claimant *claimants = arena_array(tree->arena, count + 1, sizeof *claimants);
    for (size_t i = 0; i < count; i++)
        claimants[i] = claimant_for(tree->arena, tree->index.calls.items[i]);
    for (size_t at = 0; count && at < tree->sightings.count; at++) {
        Sighting sighting = tree->sightings.items[at];
        ClaimOnChange best = CLAIM_NONE;
        for (size_t i = 0; i < count; i++) {
            claimants[i].claim = claim_of(&claimants[i], &sighting, moment);
            best = claimants[i].claim > best ? claimants[i].claim : best;
        }
        for (size_t i = 0; best && i < count; i++) {
            if (claimants[i].claim != best)
                continue;
            sighting.doubt =
                may_be_a_person(&claimants[i], moment, was_behind) ? DOUBT_PERSON : DOUBT_NONE;
            offer(tree, &claimants[i], claimants, sighting, moment);
        }
    }
    tree->sightings.count = 0;
}
