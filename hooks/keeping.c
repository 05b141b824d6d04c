/* After a call and between turns: finding what has changed, and recording whose doing it was. */
#include <errno.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/detach.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "hooks/credentials.h"
#include "hooks/keeping_sites.h"
#include "keep/pending.h"
#include "keep/trim.h"
#include "observer/calls/calls.h"
#include "observer/calls/changes.h"
#include "shell/project.h"

/* Folders that belong to everybody, where a session may happen to start. */
#define SHARED_FOLDERS                                                                             \
    "/ /tmp /var /var/tmp /private /private/tmp /private/var /dev /dev/shm /proc /sys /run /etc "  \
    "/usr /usr/local /opt /home /Users /mnt /media /Volumes"

enum { QUICK_TRIM_MS = 30 };

Keeping *keeping_new(HookRun *run, Occasion occasion)
{
    Arena *arena = run->arena;
    KeepSettings settings = keep_settings(arena, policy_setting(run->policy, "keep"));
    if (!settings.enabled || !run->session)
        return NULL;
    Keeping *keeping = ARENA_NEW(arena, Keeping);
    *keeping = (Keeping){.run = run, .arena = arena, .kept = kept_open(arena, run->home->path)};
    keeping->kept->settings = settings;
    keeping->kept->projects = project_roots(&run->world);
    keeping->kept->deadline_ms = clock_steady_ms() + tree_budget_ms(&settings);
    CallName name = {arena_copy(arena, run->session->id), record_name(arena, run->event.agent),
                     occasion == AT_RESULT ? record_name(arena, run->event.call.id) : STR("")};
    keeping->moment = (Moment){occasion, name, keeping->kept->opened_ms};
    return keeping;
}

bool keeping_may_scan(const World *world, Str folder)
{
    return path_is_absolute(folder) && !world_holds_home(world, folder) &&
           !str_in(folder, SHARED_FOLDERS) && !path_eq(folder, world->temp) &&
           !path_within(folder, world->state);
}

Str keeping_main_root(Keeping *keeping)
{
    const World *world = &keeping->run->world;
    StrList roots = project_roots(world);
    Str root = roots.count ? path_real(keeping->arena, roots.items[0]) : STR("");
    return keeping_may_scan(world, root) ? root : STR("");
}

Site *keeping_site(Keeping *keeping, Str name, Str root)
{
    name = name.len ? name : index_name(keeping->arena, root);
    for (size_t i = 0; i < keeping->sites.count; i++)
        if (str_eq(keeping->sites.items[i]->name, name))
            return keeping->sites.items[i];
    Error error;
    Site *site = ARENA_NEW(keeping->arena, Site);
    *site =
        (Site){.name = name, .root = root, .tree = tree_open(keeping->kept, name, root, &error)};
    *LIST_PUSH(keeping->arena, &keeping->sites) = site;
    site->is_busy = !site->tree && error.code == EWOULDBLOCK;
    if (!site->tree && !keeping->shortfall.len)
        keeping->shortfall = site->is_busy ? STR("another scan was still running")
                                           : arena_copy(keeping->arena, str_from(error.message));
    return site;
}

void keeping_scan(Site *site)
{
    if (!tree_is_slow(site->tree)) {
        Survey survey = tree_survey(site->tree, site->options);
        site->is_scanned = tree_update(site->tree, &survey);
    }
    site->is_deferred = !site->is_scanned;
}

static bool is_own_result(const OpenCall *call, const Moment *moment)
{
    return moment->occasion == AT_RESULT && str_eq(call->name.id, moment->name.id) &&
           str_eq(call->name.session, moment->name.session);
}

/* Whether the moment is the one at which to see what the call did. */
static bool is_due(const OpenCall *call, const Moment *moment)
{
    return !(call->flags & CALL_CLOSED) &&
           (open_call_ends(call, moment) ||
            (is_own_result(call, moment) && !(call->flags & CALL_ANSWERED)));
}

static bool needs_scan(const OpenCall *call, const Moment *moment)
{
    return is_due(call, moment) && (moment->occasion == AT_RESULT ? open_call_is_scanned(call)
                                                                  : call->flags & CALL_UNBOUNDED);
}

static void look_at_named(KeptTree *tree, const Moment *moment)
{
    Survey survey = {.finished = true};
    for (size_t i = 0; i < tree->index.calls.count; i++) {
        const OpenCall *call = tree->index.calls.items[i];
        bool is_wanted = is_due(call, moment) && !(call->flags & CALL_ANSWERED);
        for (size_t j = 0; is_wanted && j < call->named.count; j++)
            tree_survey_path(tree, call->named.items[j], true, SCAN_PLAIN, &survey);
    }
    tree_take_in(tree, &survey);
}

static void add_flags(OpenCall *call, uint32_t flags)
{
    call->changed |= (call->flags & flags) != flags;
    call->flags |= flags;
}

static void settle_call(Keeping *keeping, Site *site, OpenCall *call)
{
    const Moment *moment = &keeping->moment;
    if (call->flags & CALL_CLOSED || !str_eq(call->name.session, moment->name.session))
        return;
    if (site->is_deferred && (needs_scan(call, moment) || call->flags & CALL_BACKGROUND))
        site->awaits_scan = true;
    if (site->is_deferred && needs_scan(call, moment))
        return;
    bool ends = open_call_ends(call, moment);
    if (is_own_result(call, moment))
        add_flags(call, CALL_ANSWERED);
    if (call->sightings.count && (ends || call->flags & CALL_ANSWERED)) {
        Draft pattern = hook_draft(keeping->run, KIND_CHANGE, NULL);
        Changes changes = changes_record_call(keeping->run->session, site->tree, call, &pattern);
        keeping_flag_loss(keeping, call, &changes);
        credentials_check_changes(keeping->run, keeping->kept, call->name.id, &changes);
    }
    if (ends)
        add_flags(call, CALL_CLOSED);
    else if (moment->occasion == AT_STOP && site->scans && !site->is_deferred &&
             call->flags & CALL_BACKGROUND)
        add_flags(call, CALL_IDLE);
}

static void settle_calls(Keeping *keeping, Site *site)
{
    for (size_t i = 0; i < site->tree->index.calls.count; i++)
        settle_call(keeping, site, site->tree->index.calls.items[i]);
}

static void catch_up(Keeping *keeping, Site *site)
{
    KeptTree *tree = site->tree;
    const Moment *moment = &keeping->moment;
    if (!tree) {
        site->is_deferred = site->is_busy;
        site->awaits_scan = site->is_busy && moment->occasion != AT_PROMPT;
        return;
    }
    bool was_behind = tree->index.state.behind, scans = site->scans;
    for (size_t i = 0; i < tree->index.calls.count; i++)
        scans = scans || needs_scan(tree->index.calls.items[i], moment);
    if (scans)
        keeping_scan(site);
    if (site->is_deferred && moment->occasion == AT_PROMPT)
        tree->index.state.behind = true;
    if (!site->is_scanned)
        look_at_named(tree, moment);
    open_calls_take_sightings(tree, moment, was_behind);
    settle_calls(keeping, site);
}

/* A host may move a slow command to the background by itself. */
static void note_background(Keeping *keeping, const Site *site)
{
    OpenCall *call = site->tree ? open_call_find(site->tree, keeping->moment.name) : NULL;
    if (call && json_exists(json_get(keeping->run->event.result.output, "backgroundTaskId")))
        add_flags(call, CALL_BACKGROUND);
}

/* Silence would say that the call changed nothing. */
static void record_gap(const Keeping *keeping)
{
    HookRun *run = keeping->run;
    Record call;
    if (!calls_find(run->session, run->arena, run->event.call.id, &call))
        return;
    Draft gap = hook_draft(run, KIND_CHANGE, "gap");
    gap.tool = run->event.call.tool;
    gap.call = run->event.call.id;
    json_put_int(&gap.head, "of", call.seq);
    json_put_str(&gap.body, "why", keeping->shortfall);
    session_append(run->session, &gap);
}

Keeping *keeping_after_call(HookRun *run)
{
    if (str_in(run->event.call.tool, READING_TOOLS))
        return NULL;
    StrList names = changes_trees_of_call(run->session, run->arena, run->event.call.id);
    Keeping *keeping =
        names.count || !run->session->facts_known ? keeping_new(run, AT_RESULT) : NULL;
    if (keeping && !run->session->facts_known) {
        str_list_add(run->arena, &names, index_name(run->arena, keeping_main_root(keeping)));
        str_list_add(run->arena, &names, index_name(run->arena, LOOSE_ROOT));
    }
    /* Loose paths go first, so that work that was moved in is known before it could be claimed. */
    Str loose = names.count > 1 ? index_name(run->arena, LOOSE_ROOT) : STR("");
    for (size_t i = 1; i < names.count; i++) {
        if (str_eq(names.items[i], loose)) {
            names.items[i] = names.items[0];
            names.items[0] = loose;
        }
    }
    for (size_t i = 0; keeping && i < names.count; i++) {
        Site *site = keeping_site(keeping, names.items[i], STR(""));
        note_background(keeping, site);
        catch_up(keeping, site);
        if (!site->tree && !site->is_busy && run->session->facts_known)
            record_gap(keeping);
    }
    return keeping;
}

static bool occasion_of(const Event *event, Occasion *occasion)
{
    switch (event->kind) {
    case EVENT_SESSION_START: *occasion = AT_PROMPT; return !str_is(event->cause, "compact");
    case EVENT_PROMPT: *occasion = AT_PROMPT; return true;
    case EVENT_STOP:
    case EVENT_STOP_FAILURE:
    case EVENT_INTERRUPT:
    case EVENT_AGENT_STOP: *occasion = AT_STOP; return true;
    case EVENT_SESSION_END: *occasion = AT_END; return true;
    default: return false;
    }
}

static void trim_if_due(Keeping *keeping)
{
    Kept *kept = keeping->kept;
    if (!trim_is_due(kept))
        return;
    bool is_quick = space_read(kept).trim_took_ms < QUICK_TRIM_MS && !kept_is_late(kept);
    keeping->wants_trim = !is_quick || !trim_store(kept, 0, false).finished;
}

Keeping *keeping_at_milestone(HookRun *run)
{
    Occasion occasion;
    Keeping *keeping = occasion_of(&run->event, &occasion) ? keeping_new(run, occasion) : NULL;
    if (!keeping)
        return NULL;
    bool is_of_turn = occasion != AT_END && run->event.kind != EVENT_AGENT_STOP;
    Str root = is_of_turn ? keeping_main_root(keeping) : STR("");
    if (is_of_turn)
        trim_if_due(keeping);
    if (root.len) {
        Site *site = keeping_site(keeping, STR(""), root);
        site->scans = true;
        site->options = occasion != AT_PROMPT                    ? SCAN_PLAIN
                        : run->event.kind == EVENT_SESSION_START ? SCAN_ASKS_GIT | SCAN_CHECKS
                                                                 : SCAN_ASKS_GIT;
    }
    StrList names = changes_trees(run->session, run->arena);
    for (size_t i = 0; i < names.count; i++)
        keeping_site(keeping, names.items[i], STR(""));
    for (size_t i = 0; i < keeping->sites.count; i++)
        catch_up(keeping, keeping->sites.items[i]);
    if (run->event.kind == EVENT_STOP)
        keeping_tell_user_of_loss(run);
    return keeping;
}

static void close_site(Site *site, bool saves)
{
    if (site->tree && saves)
        tree_save(site->tree, NULL);
    tree_close(site->tree);
    site->tree = NULL;
}

static bool reopen(Keeping *keeping, Site *site)
{
    Error error;
    site->tree = tree_open(keeping->kept, site->name, site->root, &error);
    return site->tree;
}

/* The lock is let go during the survey, so that named paths can be kept meanwhile. */
static void scan_patiently(Keeping *keeping, Site *site)
{
    KeptTree *surveyed = site->tree;
    index_unlock(&surveyed->index);
    Survey survey = tree_is_loose(surveyed) ? (Survey){0} : tree_survey(surveyed, site->options);
    if (reopen(keeping, site)) {
        bool was_behind = site->tree->index.state.behind;
        if (tree_is_loose(site->tree) || !tree_update(site->tree, &survey))
            look_at_named(site->tree, &keeping->moment);
        open_calls_take_sightings(site->tree, &keeping->moment, was_behind);
    }
    close_site(site, true);
    tree_close(surveyed);
}

/* As in a hook, the session's lock is taken before the tree's. */
static void record_patiently(Keeping *keeping, Site *site)
{
    HookRun *run = keeping->run;
    run->session = session_open(run->home, run->event.session, OPEN_PATIENTLY, NULL);
    if (!run->session)
        return;
    site->is_deferred = false;
    if (reopen(keeping, site))
        settle_calls(keeping, site);
    close_site(site,
               hook_commit(run, session_has_ended(run->session) ? SEAL_CLOSED : SEAL_NOW, NULL));
}

/* A call that finds no place in line stays open, and a later stop, prompt or end records it. */
static void finish_site(Keeping *keeping, Site *site)
{
    Occasion occasion = keeping->moment.occasion;
    int place = pending_join_line(keeping->kept, site->name);
    bool waits = occasion == AT_END || (occasion != AT_CALL && place >= 0);
    int lock = pending_scan_lock(keeping->kept, site->name, waits ? 10 * MINUTE_MS : 0);
    if (lock >= 0 && reopen(keeping, site))
        scan_patiently(keeping, site);
    if (lock >= 0 && site->awaits_scan)
        record_patiently(keeping, site);
    fd_close(&lock);
    fd_close(&place);
}

static void finish_detached(Keeping *keeping)
{
    keeping->kept->deadline_ms = 0;
    for (size_t i = 0; i < keeping->sites.count; i++)
        if (keeping->sites.items[i]->is_deferred)
            finish_site(keeping, keeping->sites.items[i]);
    if (keeping->wants_trim)
        trim_store(keeping->kept, 0, false);
}

void keeping_finish(Keeping *keeping, bool committed)
{
    if (!keeping)
        return;
    bool is_left = keeping->wants_trim, is_awaited = false;
    for (size_t i = 0; i < keeping->sites.count; i++) {
        Site *site = keeping->sites.items[i];
        close_site(site, committed || keeping->moment.occasion == AT_CALL);
        is_left |= site->is_deferred;
        is_awaited |= site->awaits_scan;
    }
    copies_settle(keeping->kept);
    kept_close(keeping->kept);
    if (!is_left || !committed)
        return;
    int pending = is_awaited ? pending_announce(keeping->kept) : -1;
    if (detach_self(pending)) {
        finish_detached(keeping);
        _exit(0);
    }
    fd_close(&pending);
}
