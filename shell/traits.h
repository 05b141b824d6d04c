/* Facts about a command or a path that a pattern could not work out. Rules name them in `traits`
 * and `without`; a path has its command's traits too.
 *
 * To add one, add its line: that gives TRAIT_NAME, the word for rules, and its entry in
 * `hooktally policy schema --markdown`. Raise IMAGE_FORMAT if other bits move. */
#ifndef SHELL_TRAITS_H
#define SHELL_TRAITS_H

#include <limits.h>

#include "base/text/str.h"

typedef uint64_t Traits;

/* clang-format off */
#define COMMAND_TRAITS(X) \
    X(WRAPPER, "wrapper", "The command runs other commands, which are listed after it.") \
    X(ELEVATED, "elevated", "It runs under sudo or its like.") \
    X(REMOTE, "remote", "It runs on another machine.") \
    X(CONTAINER, "container", "It runs in a container.") \
    X(DRY_RUN, "dry-run", "It only rehearses or prints help, and so has no paths.") \
    X(DOWNLOADED, "downloaded", "It runs text that came from the network.") \
    X(OPAQUE, "opaque", "It runs text that is decoded from something unknown.") \
    X(TOPIC, "topic", "It is a push or a commit, and goes to no shared branch.") \
    X(SWEEPING, "sweeping", "It is a git command aimed at folders or patterns, not named files.") \
    X(DISPOSABLE, "disposable", "Its clone, worktree or database is a scratch one.") \
    X(CAPTURED, "captured", "Its output goes to a pipe, a file or a substitution.") \
    X(LEAKING, "leaking", "It sends the environment, or what a secret file holds, to the network.") \
    X(UNLISTED, "unlisted", "Its program is an installed one that hooktally does not know.") \
    X(OTHER_WORKTREE, "other-worktree", "It changes another worktree of the same repository.") \
    X(FORKING, "forking", "It is a function whose first act is to fork itself.")

#define PATH_TRAITS(X) \
    X(RECURSIVE, "recursive", "The path is touched with all that is below it.") \
    X(GLOB, "glob", "It is a pattern.") \
    X(FILTERED, "filtered", "A pattern or a test picks only some of a folder.") \
    X(ROOT, "root", "It is all of /, or of a system folder directly in it.") \
    X(HOME, "home", "It is all of the home folder.") \
    X(PROJECT_ROOT, "project-root", "It is all of the project.") \
    X(GIT_DATA, "git-data", "It is a .git folder, or the history inside one.") \
    X(SYSTEM, "system", "It is under /etc, /usr/bin or their like.") \
    X(DEVICE, "device", "It is a disk or a partition.") \
    X(CACHE, "cache", "It is in a folder that tools fill again.") \
    X(SECRET, "secret", "It is named as a file or folder of secrets is, such as .env or tls.key.") \
    X(METADATA, "metadata", "Only its mode, owner or times change.") \
    X(APPEND, "append", "It is only added to.") \
    X(MOVED, "moved", "It leaves this name, but its content lives on.") \
    X(LINKED, "linked", "It is either end of a new link.") \
    X(CREATED, "created", "This call or session made it.") \
    X(SOURCED, "sourced", "It is loaded or run, and not shown.") \
    X(SENT, "sent", "It is sent over the network.") \
    X(LISTED, "listed", "Only its name or size is looked at.") \
    X(EMPTIED, "emptied", "Its content is replaced by nothing.") \
    X(UNSAVED, "unsaved", "It holds work that is not committed.") \
    X(REDIRECTED, "redirected", "The shell opens it, with < or >.")
/* clang-format on */

#define ALL_TRAITS(X) COMMAND_TRAITS(X) PATH_TRAITS(X)

#define TRAIT_AS_POSITION(id, name, meaning) TRAIT_POSITION_##id,
enum { ALL_TRAITS(TRAIT_AS_POSITION) TRAIT_COUNT };
_Static_assert(TRAIT_COUNT <= sizeof(Traits) * CHAR_BIT, "Traits has no bit left");

/* An enumeration holds only an int. */
#define TRAIT_AS_BIT(id, name, meaning)                                                            \
    static const Traits TRAIT_##id = (Traits)1 << TRAIT_POSITION_##id;
ALL_TRAITS(TRAIT_AS_BIT)

/* The names in the order of their bits, each with a space after it. */
#define TRAIT_AS_WORD(id, name, meaning) name " "
#define TRAIT_NAMES ALL_TRAITS(TRAIT_AS_WORD)

/* Those that only a path can have. */
#define TRAIT_AS_TERM(id, name, meaning) | TRAIT_##id
#define TRAITS_OF_PATHS (0 PATH_TRAITS(TRAIT_AS_TERM))

#endif
