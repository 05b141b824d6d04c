/* Codex and Gemini let a user switch off every hook, the administrator's included, unless the
 * administrator's settings say that hooks are on. That saying is the pin. */
#ifndef HOSTS_PIN_H
#define HOSTS_PIN_H

#include "hosts/event.h"

/* Gemini's pin is in its managed settings; Codex's is in this file, beside its managed hooks. */
#define CODEX_PIN_FILE "requirements.toml"

/* Whether this file of the administrator's is the one for the host's pin. */
bool pin_belongs_in(Host host, Str path);
/* Both give `text` back if there is nothing to do. A section that is already there is left to its
 * owner. */
Str pin_add(Arena *arena, Host host, Str text);
Str pin_remove(Arena *arena, Host host, Str text);
bool pin_holds(Arena *arena, Host host, Str text);

#endif
