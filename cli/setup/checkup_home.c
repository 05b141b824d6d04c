#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/owner.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/repo.h"
#include "base/text/suggestion.h"
#include "cli/audit/anchoring.h"
#include "cli/context.h"
#include "cli/gate/policy_view.h"
#include "cli/setup/checkup.h"
#include "cli/terminal/words.h"
#include "hosts/transcript.h"
#include "observer/session.h"
#include "policy/load/examples.h"

enum { HISTORY_DEPTH = 4 };

/* Letters only, in lower case, so that ".Hook_Tally.yml" is one slip from "hooktallyyaml". */
static Str letters_of(Arena *arena, Str name)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < name.len; i++)
        if (is_letter(name.ptr[i]))
            buf_add_char(&out, to_lower(name.ptr[i]));
    return buf_str(&out);
}

static bool is_near_miss(Arena *arena, Str name, Str wanted, bool own_folder)
{
    Str typed = letters_of(arena, name), meant = letters_of(arena, wanted);
    bool is_yaml = str_ends(typed, STR("yaml")) || str_ends(typed, STR("yml"));
    if (path_eq(name, wanted) || str_ends(name, STR("~")))
        return false;
    if (str_starts(typed, meant) && str_is(str_skip(typed, meant.len), "txt"))
        return true;
    Suggestion suggestion = {.typed = typed};
    suggestion_offer(&suggestion, meant);
    if (own_folder)
        return is_yaml || str_in(typed, "policy policyjson policytoml") ||
               (suggestion.best.len && typed.len <= meant.len);
    return (is_yaml && (suggestion.best.len || str_starts(typed, STR("hooktallypolicy")))) ||
           (str_starts(name, STR(".")) &&
            str_in(typed, "hooktally hooktallyjson hooktallytoml hooktallyrc"));
}

static void note_unread(Checkup *checkup, Str path, Str wanted)
{
    Arena *arena = checkup->arena;
    bool taken = file_exists(wanted.ptr);
    Str cure = arena_format(arena, taken ? "move its rules into %s" : "rename it to %s",
                            setup_shown(arena, wanted));
    checkup_note(checkup, "policy", taken ? HEALTH_WARN : HEALTH_FAIL, cure.ptr, "%s is never read",
                 setup_shown(arena, path));
}

/* In a folder of hooktally's own, any YAML file was meant as policy. */
static void find_near_misses(Checkup *checkup, Str folder, Str wanted)
{
    Arena *arena = checkup->arena;
    StrList names = {0};
    bool own = str_contains(path_name(folder), STR("hooktally")) &&
               !str_is(path_name(wanted), PROJECT_POLICY_NAME);
    folder_list(arena, arena_cstr(arena, folder), &names, NULL);
    for (size_t i = 0; i < names.count; i++) {
        Str path = path_join(arena, folder, names.items[i]);
        bool alike = is_near_miss(arena, names.items[i], path_name(wanted), own);
        if (alike && !folder_exists(path.ptr) && !path_eq(path, place_user_policy(arena)))
            note_unread(checkup, path, wanted);
    }
}

static void check_unread_policies(Checkup *checkup)
{
    Arena *arena = checkup->arena;
    Str user = place_user_policy(arena), top = setup_project(arena), home = place_user_home(arena);
    find_near_misses(checkup, path_parent(user), user);
    find_near_misses(checkup, place_managed(),
                     path_join(arena, place_managed(), STR("policy.yaml")));
    for (Str folder = path_current(arena);; folder = path_parent(folder)) {
        find_near_misses(checkup, folder, path_join(arena, folder, STR(PROJECT_POLICY_NAME)));
        if (folder.len <= top.len)
            break;
    }
    const Str strays[][2] = {{path_join(arena, home, STR(".config/hooktally/policy.yaml")), user},
                             {path_join(arena, home, STR(".hooktally/policy.yaml")), user},
                             {path_join(arena, top, STR(".hooktally/policy.yaml")),
                              path_join(arena, top, STR(PROJECT_POLICY_NAME))}};
    for (size_t i = 0; i < COUNT_OF(strays); i++)
        if (!path_eq(strays[i][0], user) && file_exists(strays[i][0].ptr))
            note_unread(checkup, strays[i][0], strays[i][1]);
}

static void check_policy(Checkup *checkup, const Policy *policy)
{
    Str problem = policy_problem(policy);
    MissingFacts missing = view_missing_facts(checkup->arena, policy, path_current(checkup->arena));
    if (problem.len)
        checkup_note(checkup, "policy", HEALTH_FAIL,
                     "correct the file, then run `hooktally policy test`", "%.*s",
                     STR_ARG(problem));
    else if (policy_observes(policy))
        checkup_note(checkup, "policy", HEALTH_WARN, "set `mode: enforce` when you are ready",
                     "valid, but in observe mode, so its rules stop nothing");
    else if (missing.count == 0)
        checkup_note(checkup, "policy", HEALTH_OK, NULL, "valid and enforced");
    for (size_t i = 0; i < missing.count; i++)
        checkup_note(checkup, "policy", HEALTH_WARN, missing.items[i].cure, "%s",
                     missing.items[i].problem.ptr);
    if (!policy_managed_is_kept(policy))
        checkup_note(checkup, "policy", HEALTH_WARN, "run `sudo hooktally policy test`",
                     "the managed file is parsed on every call, and is not yet its own last good "
                     "version");
    StrList warnings = policy_warnings(checkup->arena, policy, clock_now_ms());
    for (size_t i = 0; i < warnings.count; i++)
        checkup_note(checkup, "policy", HEALTH_WARN, "correct or remove it", "%.*s",
                     STR_ARG(warnings.items[i]));
    check_unread_policies(checkup);
}

static void check_anchors(Checkup *checkup, Home *home, const Policy *policy)
{
    AnchorStatusList anchors = anchors_status(checkup->arena, home, policy);
    if (!anchors.count)
        checkup_note(checkup, "anchor", HEALTH_WARN,
                     "set `audit.anchor` in the policy to a place that the agent cannot write",
                     "none, so whoever owns the ledgers could rewrite them unseen");
    for (size_t i = 0; i < anchors.count; i++) {
        const AnchorStatus *anchor = &anchors.items[i];
        checkup_note(checkup, "anchor", anchor->overdue ? HEALTH_FAIL : HEALTH_OK,
                     anchor->overdue ? "run `hooktally anchor`, which says what stops it" : NULL,
                     "%.*s is %.*s", STR_ARG(anchor->where), STR_ARG(anchor->words));
    }
}

typedef struct {
    int64_t count, newest_ms;
    Str newest;
} Unhooked;

typedef struct {
    Checkup *checkup;
    const Home *home;
    Unhooked despite_hooks, without_hooks;
} HistorySearch;

static void look_at_transcript(HistorySearch *search, Arena *arena, Str path, int64_t modified_ms)
{
    Transcript transcript;
    if (!transcript_describe(arena, path, &transcript, NULL) || !str_is(transcript.agent, "main"))
        return;
    Str id = session_id_clean(arena, transcript.session);
    if (file_exists(home_session_path(search->home, arena, id, "ledger.jsonl").ptr))
        return;
    int64_t since = search->checkup->hooked_since_ms[host_index(transcript.host)];
    Unhooked *found =
        since && modified_ms >= since ? &search->despite_hooks : &search->without_hooks;
    found->count++;
    if (modified_ms > found->newest_ms)
        *found = (Unhooked){found->count, modified_ms, arena_copy(search->checkup->arena, path)};
}

static void search_history(HistorySearch *search, Str path, int depth)
{
    Arena arena = {0};
    StrList names = {0};
    struct stat status;
    if (depth <= HISTORY_DEPTH && folder_list(&arena, path.ptr, &names, NULL))
        for (size_t i = 0; i < names.count; i++)
            search_history(search, path_join(&arena, path, names.items[i]), depth + 1);
    else if (str_ends(path, STR(".jsonl")) && stat(path.ptr, &status) == 0 &&
             file_modified_ms(&status) > clock_now_ms() - RECENT_DAYS * DAY_MS)
        look_at_transcript(search, &arena, path, file_modified_ms(&status));
    arena_free(&arena);
}

static void check_transcripts(Checkup *checkup, const Home *home)
{
    Arena *arena = checkup->arena;
    HistorySearch search = {.checkup = checkup, .home = home};
    StrList folders = transcript_history_folders(arena);
    for (size_t i = 0; i < folders.count; i++)
        search_history(&search, arena_copy(arena, folders.items[i]), 0);
    if (search.despite_hooks.count)
        checkup_note(checkup, "transcripts", HEALTH_FAIL,
                     "look for a host started with its hooks off, or before they were installed; "
                     "`hooktally import` records what it did",
                     "%s went unhooked since the hooks were installed, the latest in %s",
                     words_count(arena, search.despite_hooks.count, "session").ptr,
                     setup_shown(arena, search.despite_hooks.newest));
    else if (search.without_hooks.count)
        checkup_note(checkup, "transcripts", HEALTH_WARN, "run `hooktally import`",
                     "%s of the last %d days went unhooked, the latest in %s",
                     words_count(arena, search.without_hooks.count, "session").ptr, RECENT_DAYS,
                     setup_shown(arena, search.without_hooks.newest));
    else
        checkup_note(checkup, "transcripts", HEALTH_OK, NULL,
                     "every session of the last %d days has a ledger", RECENT_DAYS);
}

/* Where the managed policy fixes the home, the canary's calls are recorded in the real one. */
static void close_canary_session(Checkup *checkup, Home *home)
{
    Str id = STR(CANARY_SESSION);
    Session *session =
        session_has_begun(home, id) ? session_open(home, id, OPEN_PATIENTLY, NULL) : NULL;
    Record last;
    Error error;
    if (session &&
        session_record_at(session, checkup->arena, session->ledger.chain.tip.offset, &last) &&
        !(session_has_ended(session) && !str_is(last.source, "hook"))) {
        Draft end = context_draft(checkup->arena, KIND_SESSION, "end");
        end.agent = STR("main");
        session_append(session, &end);
        if (!session_commit(session, SEAL_CLOSED, &error))
            checkup_note(checkup, "canary", HEALTH_WARN, "run `hooktally doctor` again",
                         "its session is still open: %s", error.message);
    }
    session_close(session);
}

void checkup_home(Checkup *checkup)
{
    Arena *arena = checkup->arena;
    Str here = path_current(arena);
    Policy *policy = policy_load(
        arena, &(PolicyRequest){
                   .cwd = here, .worktree = repo_find(arena, here).worktree, .read_only = true});
    Home *home = home_new(arena, policy_state_folder(policy));
    owner_hand_back_at_exit(home->path);
    close_canary_session(checkup, home);
    check_policy(checkup, policy);
    checkup_storage(checkup, home, policy);
    checkup_kept(checkup, home, policy);
    check_anchors(checkup, home, policy);
    checkup_sandbox(checkup, home);
    if (str_in(json_raw_string(policy_setting(policy, "review.at_end")), "flagged always"))
        checkup_reviews(checkup, home);
    check_transcripts(checkup, home);
    policy_release(policy);
}
