/* Nearly all of a scan is the `stat` of files that have not changed, so that part is done first,
 * on every core. */
#ifndef KEEP_UNTOUCHED_H
#define KEEP_UNTOUCHED_H

#include "keep/tree.h"

/* For each item, whether its entry's stamp can be trusted, and still holds. False says only that it
 * must be looked at. The folders above an item are not checked, and may have become links. */
const bool *untouched_paths(KeptTree *tree, const IndexItems *items);

#endif
