#include "cli/keep/late.h"

#include "base/system/clock.h"
#include "observer/calls/changes.h"

static bool is_open_in(const OpenCall *call, const Moment *moment)
{
    return str_eq(call->name.session, moment->name.session);
}

static void look_again(KeptTree *tree, const Moment *moment)
{
    Survey named = {.finished = true};
    bool scans = false;
    for (size_t i = 0; i < tree->index.calls.count; i++) {
        const OpenCall *call = tree->index.calls.items[i];
        if (!is_open_in(call, moment) || call->flags & CALL_IDLE)
            continue;
        scans |= call->flags & CALL_UNBOUNDED;
        for (size_t j = 0; j < call->named.count; j++)
            tree_survey_path(tree, call->named.items[j], true, SCAN_PLAIN, &named);
    }
    Survey all = scans ? tree_survey(tree, SCAN_PLAIN) : (Survey){0};
    if (!scans || !tree_update(tree, &all))
        tree_take_in(tree, &named);
    open_calls_take_sightings(tree, moment, false);
}

static bool record_in(Session *session, Kept *kept, Str name, Error *error)
{
    Moment moment = {AT_UNDO, {.session = session->id}, clock_now_ms()};
    KeptTree *tree = tree_open(kept, name, STR(""), error);
    if (!tree)
        return true;
    look_again(tree, &moment);
    bool has_news = false;
    for (size_t i = 0; i < tree->index.calls.count; i++) {
        OpenCall *call = tree->index.calls.items[i];
        Draft pattern = draft_new(kept->arena, KIND_CHANGE, "cli");
        if (is_open_in(call, &moment) && call->sightings.count)
            has_news |= changes_record_call(session, tree, call, &pattern).count > 0;
    }
    bool recorded =
        !has_news ||
        session_commit(session, session_has_ended(session) ? SEAL_CLOSED : SEAL_NOW, error);
    if (recorded)
        tree_save(tree, NULL);
    tree_close(tree);
    return recorded;
}

bool late_changes_record(Home *home, Kept *kept, Str id, Error *error)
{
    Session *session = session_open(home, id, OPEN_PATIENTLY, error);
    if (!session)
        return false;
    StrList names = changes_trees(session, kept->arena);
    bool recorded = true;
    for (size_t i = 0; recorded && i < names.count; i++)
        recorded = record_in(session, kept, names.items[i], error);
    session_close(session);
    return recorded;
}
