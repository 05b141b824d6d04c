/* Following a syntax tree as a shell would run it, with whatever can be known beforehand.
 *
 * Every branch is taken to run and every command to succeed. Work is paid for from `fuel`, which
 * is in proportion to the text, so no input makes the walk slower than linear. */
#ifndef SHELL_WALK_WALK_H
#define SHELL_WALK_WALK_H

#include "shell/effects.h"
#include "shell/walk/field.h"

typedef struct {
    FieldList values; /* an array's items; else each value that it may have */
    Str refers_to;    /* the variable that it is another name for */
    bool array, exported;
    int shell; /* the ShellScope.shell that set it */
} Variable;

typedef struct SavedFolder {
    const struct SavedFolder *next;
    ShellField folder;
} SavedFolder;

/* A container's view of a folder of this machine. */
typedef struct Mount {
    const struct Mount *next;
    Str inside;
    ShellField outside;
} Mount;

typedef struct Trap {
    const struct Trap *next;
    Str text;
} Trap;

/* What a subshell copies. The lists are replaced, never added to. */
typedef struct {
    ShellField cwd, previous_cwd;
    const SavedFolder *pushed;
    FieldList arguments; /* $0 first; empty if not known */
    StrList environment, unset;
    Traits traits;
    int shell;      /* counts the shells started around this one */
    int machine;    /* the `shell` at which another machine was entered */
    bool uncertain; /* in a branch that may not run */
    bool captured;  /* something reads the output */
    bool throwaway; /* in a new container, whose own files do not matter */
    const Mount *mounts;
    const Trap *traps;
    size_t changes; /* on a saved copy: the length of ShellWalk.changes */
} ShellScope;

typedef struct {
    Str name;
    Variable *before;
} Rebinding;

/* What this call has done to a file so far. */
typedef struct {
    ShellField content;
    Buf text;
    FieldList names; /* as in a PipeFlow */
    bool written, created;
    int readings;
    const Node *reader; /* of a >( ) */
    Str link;           /* where it points, if it was made a symbolic link */
} FileState;

typedef struct {
    Arena *arena;
    World *world;
    Effects *effects;
    ShellScope scope;
    Map variables, functions, aliases, git_aliases, files;
    LIST(Rebinding) changes;
    LIST(Rebinding) locals; /* what to put back when a function returns */
    Str branch;             /* the one that the call has switched to */
    ShellField last_word;   /* $_ */
    bool made_links, opened_socket;
    int depth, serial, loop_turns;
    size_t fuel, reserve; /* below `reserve`, loops are no longer unrolled */
    Str limit;            /* the one that was passed */
} ShellWalk;

/* walk.c */
ShellWalk walk_new(World *world, Effects *effects, size_t text_length);
/* Both are false once a limit is passed. After a true walk_descend(), lower `depth` again. */
bool walk_spend(ShellWalk *walk, size_t amount);
bool walk_descend(ShellWalk *walk);
PipeFlow walk_node(ShellWalk *walk, const Node *node, PipeFlow input);
/* Parses and walks shell text in the present scope. */
PipeFlow walk_text(ShellWalk *walk, Str text, PipeFlow input);
/* rough.c: finds what commands it can in text that does not parse. */
void walk_roughly(ShellWalk *walk, Str text, Str problem);

/* scope.c */
ShellScope scope_save(const ShellWalk *walk);
/* Ends a subshell: follows the traps that it set, and undoes its changes. */
void scope_restore(ShellWalk *walk, ShellScope saved);
/* From here on, only exported variables are seen. */
void scope_start_shell(ShellWalk *walk);
/* NULL if it is not known. */
Variable *scope_get(ShellWalk *walk, Str name);
/* NULL forgets it. */
void scope_put(ShellWalk *walk, Str name, Variable *variable);
Variable *scope_set(ShellWalk *walk, Str name, FieldList values);
/* Takes NAME=VALUE. */
void scope_export(ShellWalk *walk, ShellField assignment);
void scope_unset(ShellWalk *walk, Str name);
void scope_assign(ShellWalk *walk, const WordNode *assignment, bool exported);
/* What `~` stands for. */
ShellField scope_home(ShellWalk *walk);
void scope_change_folder(ShellWalk *walk, ShellField folder);

/* expand.c */
void expand_word(ShellWalk *walk, const WordNode *word, FieldList *out);
/* With no splitting, braces or patterns: one field for each value that it may have. */
FieldList expand_whole(ShellWalk *walk, const WordNode *word);
/* parameter.c: what a part other than text stands for. */
Variable expand_part(ShellWalk *walk, const WordPart *part);

/* paths.c */
/* Absolute, if the folder that it starts from is known. */
ShellField walk_absolute(ShellWalk *walk, ShellField path);
/* What `path` is, without recording anything. */
PathEffect walk_locate(ShellWalk *walk, ShellField path, Access access, Traits traits);
/* Records that a command touches `path`. NULL for what is no file, such as /dev/null. */
PathEffect *walk_touch(ShellWalk *walk, int command, ShellField path, Access access, Traits traits);
/* Drops the unknown paths from position `first` on. For another language's values, which we lost
 * track of, though the program knows them well enough. */
void walk_forget_unknown_paths(ShellWalk *walk, size_t first);

/* Whether `path` lies in a worktree of the repository other than the one that the call runs in. */
bool walk_in_other_worktree(ShellWalk *walk, Str path);

/* secret_files.c. Paths are absolute, and may be folders. */
bool walk_names_secret(Str path, bool glob);
/* The same, or this call has put a secret there. */
bool walk_holds_secret(ShellWalk *walk, Str path, bool glob);
void walk_note_secret(ShellWalk *walk, Str path);
bool name_is_secret(Str variable);

/* contents.c */
FileState *walk_file(ShellWalk *walk, ShellField path);
void walk_write_file(ShellWalk *walk, ShellField path, PipeFlow content, bool append);
/* Known only if this call wrote it. */
PipeFlow walk_read_file(ShellWalk *walk, ShellField path);
/* The text of a stream that is about to be run: a file that the session wrote is read for it. */
ShellField walk_stream_to_run(ShellWalk *walk, PipeFlow stream);

/* run.c: one simple command, already expanded. */
PipeFlow walk_command(ShellWalk *walk, FieldList words, PipeFlow input);

#endif
