#include "ledger/kinds.h"

#define AS_NAME(name, text) {text, sizeof(text) - 1},

static const Str kind_names[] = {RECORD_KINDS(AS_NAME)};
static const Str outcome_names[] = {CALL_OUTCOMES(AS_NAME)};

static Str name_of_lowest(const Str *names, unsigned bits)
{
    return names[__builtin_ctz(bits)];
}

static bool is_among(Str name, const Str *names, unsigned bits)
{
    for (; bits; bits &= bits - 1)
        if (str_eq(name, name_of_lowest(names, bits)))
            return true;
    return false;
}

Str kind_name(RecordKind kind)
{
    return name_of_lowest(kind_names, kind);
}

Str outcome_name(Outcome outcome)
{
    return name_of_lowest(outcome_names, outcome);
}

bool kind_is(Str name, RecordKind kinds)
{
    return is_among(name, kind_names, kinds);
}

bool outcome_is(Str name, Outcome outcomes)
{
    return is_among(name, outcome_names, outcomes);
}
