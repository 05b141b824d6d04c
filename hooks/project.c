#include "hooks/project.h"

#include "base/system/path.h"
#include "observer/calls/folders.h"
#include "shell/project.h"

static void enter(HookRun *run, const SessionFolders *folders)
{
    run->world = world_in_session(run->arena, run->event.cwd, folders);
    PolicyRequest request = policy_request_in(&run->world);
    policy_release(run->policy);
    run->policy = policy_load(run->arena, &request);
    run->world.state = policy_state_folder(run->policy);
    if (!run->home)
        run->home = home_new(run->arena, run->world.state);
    run->home->redaction = policy_setting(run->policy, "redact.patterns");
    run->home->managed_redaction = policy_managed_redaction(run->policy);
}

static Str start_by_event(const Event *event)
{
    return event->project_folder.len ? event->project_folder : event->cwd;
}

void project_assume(HookRun *run)
{
    SessionFolders folders = {.start = start_by_event(&run->event)};
    enter(run, &folders);
}

/* A session that is resumed elsewhere moves there. A compaction starts it again where it was. */
static bool starts_afresh(const HookRun *run)
{
    return session_is_empty(run->session) ||
           (run->event.kind == EVENT_SESSION_START && !str_is(run->event.cause, "compact"));
}

static bool add_roots(HookRun *run, SessionFolders *folders)
{
    size_t known = folders->added.count;
    for (size_t i = 0; i < run->event.roots.count; i++) {
        Str root = run->event.roots.items[i];
        if (!path_eq(root, folders->start) && !str_list_has(&folders->added, root))
            str_list_add(run->arena, &folders->added, root);
    }
    return folders->added.count > known;
}

void project_recall(HookRun *run)
{
    const Event *event = &run->event;
    SessionFolders folders = run->world.folders;
    bool afresh = starts_afresh(run);
    bool differs = !afresh && folders_recall(run->session, run->arena, &folders);
    bool moved = event->project_folder.len && !path_eq(event->project_folder, folders.start);
    if (afresh || moved) {
        folders = project_folders(run->arena, start_by_event(event));
        differs = differs || folders.real_start.len || folders.real_home.len;
    }
    bool grew = add_roots(run, &folders);
    if (differs || grew)
        enter(run, &folders);
    if (afresh || !grew)
        return;
    Draft draft = hook_draft(run, KIND_DETAIL, "folders");
    folders_write(&folders, &draft.body);
    session_append(run->session, &draft);
}
