/* Facts about a command or a path that a pattern could not work out. Rules name them in `traits`
 * and `without`; a path has its command's traits too. docs/shell.md describes each. */
#ifndef SHELL_TRAITS_H
#define SHELL_TRAITS_H

#include "base/text/str.h"

typedef uint32_t Traits;

/* In the order of TRAIT_NAMES. */
enum {
    /* Of commands. */
    TRAIT_WRAPPER = 1 << 0,    /* runs other commands, which are listed after it */
    TRAIT_ELEVATED = 1 << 1,   /* under sudo or its like */
    TRAIT_REMOTE = 1 << 2,     /* on another machine; its paths are not this one's */
    TRAIT_CONTAINER = 1 << 3,  /* in a container; likewise */
    TRAIT_DRY_RUN = 1 << 4,    /* only rehearses, or prints help */
    TRAIT_DOWNLOADED = 1 << 5, /* runs text that came from the network */
    TRAIT_OPAQUE = 1 << 6,     /* runs text that was decoded, and so cannot be read here */
    TRAIT_TOPIC = 1 << 7,      /* a push of which no target is a shared branch */
    TRAIT_SWEEPING = 1 << 8,   /* a git command aimed at whole folders, not named files */
    TRAIT_DISPOSABLE = 1 << 9, /* its repository, worktree or database is a scratch one */
    TRAIT_CAPTURED = 1 << 10,  /* its output goes to a pipe, a file or a substitution */
    /* Of paths. */
    TRAIT_RECURSIVE = 1 << 11,
    TRAIT_GLOB = 1 << 12,
    TRAIT_FILTERED = 1 << 13,     /* only what a pattern or a test picks out of a folder */
    TRAIT_ROOT = 1 << 14,         /* all of /, or of a folder directly in it */
    TRAIT_HOME = 1 << 15,         /* all of the home folder */
    TRAIT_PROJECT_ROOT = 1 << 16, /* all of the project */
    TRAIT_GIT_DATA = 1 << 17,     /* a .git folder, or the history inside one */
    TRAIT_SYSTEM = 1 << 18,       /* under /etc, /usr, /boot and their like */
    TRAIT_DEVICE = 1 << 19,       /* a disk or partition */
    TRAIT_CACHE = 1 << 20,        /* in a folder that tools fill again by themselves */
    TRAIT_METADATA = 1 << 21,     /* only its mode, owner or times change */
    TRAIT_APPEND = 1 << 22,
    TRAIT_MOVED = 1 << 23,     /* it leaves this name, but its content lives on */
    TRAIT_LINKED = 1 << 24,    /* a link to it is made */
    TRAIT_CREATED = 1 << 25,   /* this command or session made it */
    TRAIT_SOURCED = 1 << 26,   /* loaded or run, and not shown */
    TRAIT_SENT = 1 << 27,      /* uploaded */
    TRAIT_LISTED = 1 << 28,    /* only its name or size is looked at */
    TRAIT_EMPTIED = 1 << 29,   /* its content is replaced by nothing */
    TRAIT_REDIRECTED = 1 << 30 /* the shell opens it, not the program */
};
/* Of commands: a function that starts by forking itself. An enumeration cannot hold this bit. */
#define TRAIT_FORKING ((Traits)1 << 31)

#define TRAIT_NAMES                                                                                \
    "wrapper elevated remote container dry-run downloaded opaque topic sweeping disposable "       \
    "captured recursive glob filtered root home project-root git-data system device cache "        \
    "metadata "                                                                                    \
    "append moved linked created sourced sent listed emptied redirected forking"

/* Those that only a path can have. */
#define TRAITS_OF_PATHS (TRAIT_FORKING - (Traits)TRAIT_RECURSIVE)

#endif
