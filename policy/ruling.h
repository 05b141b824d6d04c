/* A decision and its grounds. */
#ifndef POLICY_RULING_H
#define POLICY_RULING_H

#include "base/text/buf.h"

typedef enum { DECISION_PASS, DECISION_FLAG, DECISION_HOLD, DECISION_DENY } Decision;

typedef enum { LAYER_BUILT_IN, LAYER_MANAGED, LAYER_USER, LAYER_PROJECT } Layer;

typedef struct {
    Str rule;
    Decision action;
    Layer layer;
    bool always; /* enforced in observe mode too: managed rules and self-protection */
    Str reason;  /* the model is told these two */
    Str instead;
    Str subject; /* the command or path that matched */
    Str detail;  /* for the record alone */
    int64_t of;  /* for a retry alone: the stopped call's `seq` */
} Finding;

typedef struct {
    Decision decision; /* the strictest finding */
    LIST(Finding) findings;
    LIST(Finding) excepted; /* matched, but set aside by an exception */
} Ruling;

Str decision_name(Decision decision);
bool decision_from_name(Str name, Decision *decision);
Str layer_name(Layer layer);

/* Keeps one finding for each rule: the first of its strictest. */
void ruling_add(Arena *arena, Ruling *ruling, Finding finding);
/* The strictest finding among those in force; NULL if there is none. */
const Finding *ruling_strictest(const Ruling *ruling, bool observing);
/* Adds the members `decision` and `rules`, strictest first, and a retry's `of`. */
void ruling_write_summary(const Ruling *ruling, Buf *out);
/* Adds the members `findings` and `excepted`, where they are not empty. */
void ruling_write_findings(const Ruling *ruling, Buf *out);

#endif
