/* Amounts of money, as whole millionths of a dollar. */
#ifndef BASE_TEXT_DOLLARS_H
#define BASE_TEXT_DOLLARS_H

#include "base/text/str.h"

/* "0.30", "$3" or "4e-3", from nothing up to a billion. */
bool dollars_parse(Str text, int64_t *millionths);

#endif
