/* Following a syntax tree as a shell would run it, with whatever can be known beforehand.
 *
 * Every branch is taken to run and every command to succeed. Work is paid for from `fuel`, which
 * is in proportion to the text, so no input makes the walk slower than linear. */
#ifndef SHELL_WALK_H
#define SHELL_WALK_H

#include "shell/effects.h"
#include "shell/field.h"

typedef struct {
    FieldList values; /* an array's items; else each value that it may have */
    bool array, exported;
    int shell; /* the Scope.shell that set it */
} Variable;

typedef struct SavedFolder {
    const struct SavedFolder *next;
    Field folder;
} SavedFolder;

/* A container's view of a folder of this machine. */
typedef struct Mount {
    const struct Mount *next;
    Str inside;
    Field outside;
} Mount;

typedef struct Trap {
    const struct Trap *next;
    Str text;
} Trap;

/* What a subshell copies. The lists are replaced, never added to. */
typedef struct {
    Field cwd, previous_cwd;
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
    size_t changes; /* on a saved copy: the length of Walk.changes */
} Scope;

typedef struct {
    Str name;
    Variable *before;
} Change;

/* What this call has done to a file so far. */
typedef struct {
    Field content;
    Buf text;
    FieldList names; /* as in a Stream */
    bool written, created;
    int readings;
    const Node *reader; /* of a >( ) */
    Str link;           /* where it points, if it was made a symbolic link */
} FileState;

typedef struct {
    Arena *arena;
    World *world;
    Effects *effects;
    Scope scope;
    Map variables, functions, aliases, files;
    LIST(Change) changes;
    LIST(Change) locals; /* what to put back when a function returns */
    Str branch;          /* the one that the call has switched to */
    Field last_word;     /* $_ */
    bool made_links;
    int depth, serial, loop_turns;
    size_t fuel, reserve; /* below `reserve`, loops are no longer unrolled */
    Str limit;            /* the one that was passed */
} Walk;

/* walk.c */
Walk walk_new(World *world, Effects *effects, size_t text_length);
/* Both are false once a limit is passed. After a true walk_descend(), lower `depth` again. */
bool walk_spend(Walk *walk, size_t amount);
bool walk_descend(Walk *walk);
Stream walk_node(Walk *walk, const Node *node, Stream input);
/* Parses and walks shell text in the present scope. */
Stream walk_text(Walk *walk, Str text, Stream input);
/* rough.c: finds what commands it can in text that does not parse. */
void walk_roughly(Walk *walk, Str text);

/* scope.c */
Scope scope_save(const Walk *walk);
/* Ends a subshell: follows the traps that it set, and undoes its changes. */
void scope_restore(Walk *walk, Scope saved);
/* From here on, only exported variables are seen. */
void scope_start_shell(Walk *walk);
/* NULL if it is not known. */
Variable *scope_get(Walk *walk, Str name);
/* NULL forgets it. */
void scope_put(Walk *walk, Str name, Variable *variable);
Variable *scope_set(Walk *walk, Str name, FieldList values);
/* Takes NAME=VALUE. */
void scope_export(Walk *walk, Field assignment);
void scope_unset(Walk *walk, Str name);
void scope_assign(Walk *walk, const WordNode *assignment, bool exported);
void scope_change_folder(Walk *walk, Field folder);

/* expand.c */
void expand_word(Walk *walk, const WordNode *word, FieldList *out);
/* With no splitting, braces or patterns: one field for each value that it may have. */
FieldList expand_whole(Walk *walk, const WordNode *word);
/* parameter.c: what a part other than text stands for. */
Variable expand_part(Walk *walk, const Part *part);

/* paths.c */
/* Absolute, if the folder that it starts from is known. */
Field walk_absolute(Walk *walk, Field path);
/* What `path` is, without recording anything. */
PathEffect walk_locate(Walk *walk, Field path, Access access, Traits traits);
/* Records that a command touches `path`. NULL for what is no file, such as /dev/null. */
PathEffect *walk_touch(Walk *walk, int command, Field path, Access access, Traits traits);
/* Drops the unknown paths from position `first` on. For another language's values, which we lost
 * track of, though the program knows them well enough. */
void walk_forget_unknown_paths(Walk *walk, size_t first);

/* contents.c */
FileState *walk_file(Walk *walk, Field path);
void walk_write_file(Walk *walk, Field path, Field content, bool append);
/* Known only if this call wrote it. */
Stream walk_read_file(Walk *walk, Field path);
/* The text of a stream that is about to be run: a file that the session wrote is read for it. */
Field walk_stream_to_run(Walk *walk, Stream stream);

/* run.c: one simple command, already expanded. */
Stream walk_command(Walk *walk, FieldList words, Stream input);

#endif
