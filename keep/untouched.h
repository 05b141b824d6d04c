/* Nearly all of a scan is the `stat` of files that have not changed, so that part is done first,
 * on every core. */
#ifndef KEEP_UNTOUCHED_H
#define KEEP_UNTOUCHED_H

#include "keep/tree.h"

/* For each item, whether it is a file that still has its entry's stamp. False says only that it
 * must be looked at. The folders above a file are not checked, and may have become links. */
const bool *untouched_files(KeptTree *tree, const IndexItems *items);

#endif
