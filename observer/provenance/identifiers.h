/* Telling an argument that points at something from one that only describes.
 *
 * An identifier, a path or a destination must exist, so a model that was not shown it is guessing.
 * Prose, a choice, an amount, a date or a search is the model's to write. */
#ifndef OBSERVER_PROVENANCE_IDENTIFIERS_H
#define OBSERVER_PROVENANCE_IDENTIFIERS_H

#include "base/text/str.h"

/* For a tool that is not the host's own. The field's name decides, and failing that the value. */
bool field_is_identifier(Str tool, Str field, Str value);

#endif
