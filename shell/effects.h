/* What a tool call would do: the simple commands that it runs and the paths that it touches.
 *
 * shell_analyse() parses and never executes. Everything is allocated in the World's arena. */
#ifndef SHELL_EFFECTS_H
#define SHELL_EFFECTS_H

#include "shell/world.h"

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
    int command; /* index of the command that touches it; -1 for a file tool */
} PathEffect;

typedef struct {
    Str text; /* unquoted and expanded; a part that is not known keeps its spelling */
    bool known;
} Word;

typedef struct {
    Str program;      /* without its folder */
    LIST(Word) words; /* the program first */
    Str text;         /* what `command` rules match: the words, unquoted and unwrapped */
    Str cwd;          /* empty if not known */
} Command;

typedef struct {
    LIST(Command) commands;
    LIST(PathEffect) paths;
    Str unparsed; /* why some of the text could not be parsed; empty if all of it was */
} Effects;

/* Adds what `text` would do. Fails only past a limit of size or depth. */
bool shell_analyse(World *world, Str text, Effects *effects, Error *error);
/* Adds a path that a file tool names. */
void effects_add_file(World *world, Str path, Access access, Effects *effects);
/* Adds the member `paths`, [{"path","access","place"}], if there are any. */
void effects_write_paths(const Effects *effects, Buf *out);

#endif
