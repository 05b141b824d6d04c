/* PowerShell, reworded as sh, so that the programs that it runs are found.
 *
 * Strings, here-strings, comments, pipes, redirections and simple variables keep their meaning.
 * Whatever is in brackets becomes a command substitution, so every branch is taken to run. A path
 * on a drive or a provider, such as C:\ or Env:, is unknown. */
#ifndef SHELL_LANGUAGES_POWERSHELL_H
#define SHELL_LANGUAGES_POWERSHELL_H

#include "base/arena.h"

Str powershell_as_sh(Arena *arena, Str text);

#endif
