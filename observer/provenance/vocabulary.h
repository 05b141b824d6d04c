/* What the names of tools and of their fields say about them. Names are read word by word, so
 * `user_email`, `userEmail` and `user-email` are alike. */
#ifndef OBSERVER_PROVENANCE_VOCABULARY_H
#define OBSERVER_PROVENANCE_VOCABULARY_H

#include "hosts/tool_verbs.h"

/* Whether it comes with the host. Such a tool's text is the agent's work by design, so only its
 * paths, URLs and ids are tagged. */
bool tool_is_hosts_own(Str tool);

/* The last word says what a field is. */
Str name_last_word(Str name);
/* Whether that word, or its singular, is one of the space-separated `words`. */
bool name_ends_in(Str name, const char *words);

/* Written freely by people or models: body, comment, title. */
bool name_is_content(Str name);
bool name_is_path(Str name);
bool name_is_folder(Str name);
bool name_is_url(Str name);
bool name_is_id(Str name);
/* Someone who receives: recipient, channel, attendees. */
bool name_is_recipient(Str name);
/* That, or a place or a credential. */
bool name_is_destination(Str name);
/* How much to return: limit, page. */
bool name_is_paging(Str name);
/* Where a result repeats what was asked, or says what it did not find. */
bool name_is_request(Str name);

#endif
