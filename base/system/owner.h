/* Keeping a folder its owner's, when root works in it. */
#ifndef BASE_SYSTEM_OWNER_H
#define BASE_SYSTEM_OWNER_H

#include "base/arena.h"

/* If root is running and `folder` is another account's, or will be made in a folder that is, then
 * whatever root has written there goes to that account when the process exits. Only the first call
 * counts. */
void owner_hand_back_at_exit(Str folder);

/* Something in `folder` that does not belong to the folder's owner; empty if there is nothing. */
Str owner_find_foreign(Arena *arena, Str folder);

#endif
