/* What a tool call would do: the simple commands that it runs and the paths that it touches.
 *
 * shell_analyse() parses and never executes. Everything is allocated in the World's arena. */
#ifndef SHELL_EFFECTS_H
#define SHELL_EFFECTS_H

#include "shell/programs/table.h"
#include "shell/syntax/tree.h"
#include "shell/traits.h"
#include "shell/world.h"

enum { SHELL_MAX_COMMANDS = 250000 };

typedef enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_DELETE = 4 } Access;

typedef enum {
    PLACE_PROJECT = 1,
    PLACE_TEMP = 2,
    PLACE_ELSEWHERE = 4,
    PLACE_UNKNOWN = 8 /* it depends on something known only at run time */
} Place;

typedef struct {
    Str path;    /* absolute and resolved, as far as it is known */
    Str written; /* as the call spelled it */
    Access access;
    Place place;
    bool recursive;
    bool glob;
    int command;   /* index of the command that touches it; -1 for a file tool */
    Traits traits; /* its command's too */
    Str alias; /* another name for it: before links were followed, or with a pattern filled in */
} PathEffect;

/* The path as the agent knows it: its alias, if it has one. */
static inline Str path_effect_name(const PathEffect *effect)
{
    return effect->alias.len ? effect->alias : effect->path;
}

typedef struct {
    Str text; /* unquoted and expanded; a part that is not known keeps its spelling */
    bool known;
    bool is_path; /* the program takes it for a path */
    bool literal; /* spelled out in the call: no variable, substitution or glob */
} Word;

typedef struct {
    Str program;      /* without its folder */
    LIST(Word) words; /* the program first */
    Str text;         /* what `command` rules match: the words, unquoted and unwrapped */
    Str cwd;          /* empty if not known */
    /* The program, its operands, then its options, each in its long form where one is known:
     * `git -C x push -uf origin` is "git push origin -C=x --set-upstream --force". White space
     * inside a word becomes "_". */
    Str canonical;
    /* What a database client is given to run, with comments dropped, strings emptied and white
     * space squeezed; statements end in ";". */
    Str script;
    StrList branches;    /* that a push or a commit goes to, where known; "*" for all */
    StrList environment; /* NAME=VALUE, set for it or exported earlier in the call */
    StrList unset;       /* names taken out of its environment; "*" for all */
    Traits traits;
    const ProgramRow *row; /* of its subcommand, if that has one */
    unsigned roles;
    bool confined; /* by its row and the words that we know, it changes only recorded paths */
} Command;

static inline bool command_is(const Command *command, ProgramRole role)
{
    return command->roles >> role & 1;
}

typedef struct {
    LIST(Command) commands; /* a wrapper, then what it runs */
    LIST(PathEffect) paths;
    /* Why some of the text could not be parsed; empty if all of it was. That text is still split
     * roughly into commands. */
    Str unparsed;
    StrList secret_files; /* those that it puts secrets into */
    bool background;      /* it starts something that may outlive the call */
    bool open;            /* a command may change files that are not among the paths */
    bool guessed;         /* a path may depend on a value, or on a command's success */
} Effects;

/* Which of this machine's files a call can change. It errs only towards REACH_ANYTHING, given that
 * programs are the usual ones of their names and that the user's own settings for them are
 * harmless. Effects with no commands and no paths, as those of an unknown tool, reach nothing. */
typedef enum {
    REACH_NOTHING,
    REACH_NAMED, /* the paths that it writes or deletes, and all below them; none is a pattern */
    REACH_ANYTHING
} Reach;
Reach effects_reach(const Effects *effects);

/* Adds what `text` would do. Fails only past a limit of size or depth. */
bool shell_analyse(World *world, Str text, Effects *effects, Error *error);
/* Adds a path that a file tool names. */
void effects_add_file(World *world, Str path, Access access, Effects *effects);
void effects_add_path(World *world, Str path, Access access, Traits traits, Effects *effects);
/* Whether the effect touches `path`: by name, by its pattern, or by recursion from above. */
bool effect_reaches(const PathEffect *effect, Str path);
/* "read", "write", "delete"; "project", "temp", "elsewhere", "unknown". Of several accesses, the
 * gravest is named. */
Str access_name(Access access);
Str place_name(Place place);
/* Adds the member `paths`, [{"path","access","place"}], if there are any. */
void effects_write_paths(const Effects *effects, Buf *out);

#endif
