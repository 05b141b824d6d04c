/* The files from which hosts take their hooks, and what such a file says about ours. */
#ifndef HOSTS_SETTINGS_H
#define HOSTS_SETTINGS_H

#include "hosts/event.h"

/* The host that takes hooks or their off switch from this folded, absolute path, at any level
 * (user, project, local, managed, plugin); HOST_UNKNOWN for any other file. Looks at no disk. */
Host settings_host(Str path);
/* Whether removing or replacing this folder would take such files with it: ~/.claude. */
bool settings_folder(Str path);

/* These take a whole file or a fragment of one, in JSON (comments allowed) or TOML. */

/* Whether the text registers any of our hooks, or enables our plugin. */
bool settings_hold_hooks(Str text);
/* Whether the text switches hooks off, or ours alone, or moves our state or policy:
 * `"disableAllHooks": true`, `hooks = false`, HOOKTALLY_POLICY in `env`, and their like. */
bool settings_disable_hooks(Str text);
/* The keys that do so, each once and NUL-terminated. */
StrList settings_off_switches(Arena *arena, Str text);
/* Whether going from `before` to `after` removes, narrows or disables a hook of ours. Pass an
 * edit's old and new text, or a file's old and new content; an empty `after` is its deletion. */
bool settings_change_weakens(Arena *arena, Str before, Str after);

/* Takes the next token from *rest, skipping white space and comments: a quoted string, a bare
 * word, or one character of punctuation. False at the end. */
bool settings_next_token(Str *rest, Str *token);
/* The file with its byte order mark and comments turned into spaces, so that a
 * position in it is the same position in the file. Empty text reads as {}. */
bool settings_parse(Arena *arena, Str text, Str *plain, Json *root, Error *error);
/* What makes the host ignore a file that settings_parse() accepts, such as "comments"; or NULL. */
const char *settings_unreadable(Host host, Str text);
/* Whether this is Claude Code's key for our plugin, from whichever marketplace. */
bool settings_is_our_plugin(Str key);
/* Whether this off switch leaves the administrator's hooks on. */
bool settings_spares_managed(Str key);
/* The hook executable that a command line or path runs, such as "hooktally-pre"; else empty. */
Str settings_hook_name(Str command);

#endif
