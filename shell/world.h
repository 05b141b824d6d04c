/* What a tool call's meaning depends on besides its own text.
 *
 * A live World answers questions from the disk and remembers each answer that mattered. They are
 * stored with the call, and a stored World gives the same answers again without the disk, so a
 * past call is judged as things then stood. */
#ifndef SHELL_WORLD_H
#define SHELL_WORLD_H

#include "base/json/json_write.h"
#include "base/map.h"
#include "base/system/repo.h"

/* What only the session's ledger knows. */
typedef enum { SESSION_WROTE_FILE, SESSION_MADE_WORKTREE, SESSION_STORED_SECRET } SessionQuestion;

/* Where a session works; see shell/project.h. */
typedef struct {
    Str start;
    Str real_start, real_home; /* with links followed; empty where that changes nothing */
    StrList added;             /* by the user, as with /add-dir */
} SessionFolders;

typedef struct {
    Arena *arena;
    Str cwd;
    Str user_home;
    Str temp;  /* $TMPDIR, if set */
    Str state; /* hooktally's home */
    Str gate;  /* the folder of the hooks that decide; if empty, that of this process */
    SessionFolders folders;
    /* The checkout of the project that holds `cwd`, or else the one in which the session started.
     * Outside a repository, `worktree` and `project` are the folder in which it started. */
    Repo repo;
    StrList roots;   /* the project's other folders */
    StrList project; /* project_roots(), once it has been needed */
    bool away;       /* `cwd` is in none of the project's folders */
    bool live;
    Map answers;
    Map real_folders; /* what a live World has looked up, stored or not */
    bool worktrees_listed;
    StrList worktrees;
    /* May be NULL, which answers no. */
    bool (*session_knows)(void *session, SessionQuestion question, Str path);
    void *session;
    /* Whether some host keeps the project's folder in this variable. May be NULL. */
    bool (*names_project)(Str variable);
} World;

/* `project_hint` is the folder the session started in; if it is empty, `cwd` is taken for that. */
World world_live(Arena *arena, Str cwd, Str project_hint);
World world_in_session(Arena *arena, Str cwd, const SessionFolders *folders);
/* From what world_write() stored. For an imported call `stored` is missing, and the rest is
 * inferred from the two folders. */
World world_stored(Arena *arena, Str cwd, Str project_hint, Json stored);
/* Adds the member `world`. Call it last, once every question has been asked. */
void world_write(const World *world, Buf *out);

/* The name of the home folder under which `path` lies: its real one, or else `user_home`. */
Str world_home_for(const World *world, Str path);
/* Whether `folder` is the home folder or holds it, under either name. */
bool world_holds_home(const World *world, Str folder);

/* A question of the caller's own. A live World gets the answer from `look`, and
 * keeps it unless it is empty; `look` is given `path` NUL-terminated. */
Str world_ask(World *world, Str question, Str path, Str (*look)(World *, Str));
/* The answer that was given before; empty if there was none. */
Str world_answer(const World *world, Str question, Str path);

/* The questions. Paths are absolute. With no answer, each gives the empty string or false. */
typedef enum { ENTRY_ABSENT, ENTRY_FILE, ENTRY_FOLDER } EntryKind;
EntryKind world_entry(World *world, Str path);
/* `path` with links followed and dots folded. */
Str world_real(World *world, Str path);
/* The branch that is checked out around `folder`. */
Str world_branch(World *world, Str folder);
/* The project's linked worktree that holds `path`. */
Str world_worktree(World *world, Str path);
/* An environment variable, if it is one of the few that name a folder of settings. */
Str world_variable(World *world, Str name);
/* The folder of the executables that decide the call. */
Str world_gate_folder(World *world);
bool world_session_knows(World *world, SessionQuestion question, Str path);
/* The text of a file that this session wrote, if it has at most WORLD_MAX_SCRIPT bytes. */
enum { WORLD_MAX_SCRIPT = 64 << 10 };
Str world_script(World *world, Str path);

/* For what a caller has found out by itself, from text that must not be stored: that the answer
 * to `question` about `path` is yes. */
void world_affirm(World *world, Str question, Str path);
bool world_affirms(World *world, Str question, Str path);
/* The same for any answer, which world_answer() then gives. The first one stands. */
void world_note(World *world, Str question, Str path, Str answer);

#endif
