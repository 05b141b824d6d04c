#include "observer/trail.h"

static Str position_key(const int64_t *position)
{
    return (Str){(const char *)position, sizeof *position};
}

int64_t trail_length(Session *session, const char *name)
{
    Fact fact;
    return session_fact(session, name, STR(""), &fact) ? fact.number : 0;
}

void trail_add(Session *session, const char *name, Fact fact)
{
    int64_t position = trail_length(session, name);
    session_note(session, name, position_key(&position), fact);
    session_note(session, name, STR(""), (Fact){fact.offset, position + 1});
}

bool trail_at(Session *session, const char *name, int64_t position, Fact *fact)
{
    return session_fact(session, name, position_key(&position), fact);
}
