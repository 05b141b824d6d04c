/* What the results of tools other than the shell show. Each returns whether the call wrote
 * something that it could read back later. */
#ifndef OBSERVER_PROVENANCE_VALUES_TOOLS_H
#define OBSERVER_PROVENANCE_VALUES_TOOLS_H

#include "observer/provenance/sightings.h"

bool note_hosts_result(Noter *noter, Json output);
/* An MCP server's tool, or any other that we do not know. */
bool note_foreign_result(Noter *noter, Json output);

#endif
