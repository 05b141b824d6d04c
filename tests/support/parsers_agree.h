/* The quick reader of heads, held to the general one. */
#ifndef TESTS_SUPPORT_PARSERS_AGREE_H
#define TESTS_SUPPORT_PARSERS_AGREE_H

#include "ledger/head.h"

static inline bool parsers_agree(Str line)
{
    Record a, b;
    HeadMembers members;
    if (!head_read_plain(line, &a, &members))
        return true;
#define SAME(name) str_eq(a.name, b.name)
    return head_read_any(line, &b, NULL) && a.version == b.version && a.seq == b.seq &&
           SAME(head) && SAME(hash) && SAME(ts) && SAME(session) && SAME(agent) && SAME(kind) &&
           SAME(source) && SAME(host) && SAME(event) && SAME(tool) && SAME(call) &&
           SAME(decision) && SAME(outcome) && SAME(status) && SAME(body_sha256) && SAME(prev) &&
           str_eq(json_source(a.rules), json_source(b.rules)) &&
           str_eq(json_source(head_member(&a, &members, "ran")),
                  json_source(record_head(&b, "ran")));
#undef SAME
}

#endif
