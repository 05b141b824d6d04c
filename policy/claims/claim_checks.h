/* The predicates on a claim whose form is right. Private to policy/claims/claims.c. */
#ifndef POLICY_CLAIMS_CLAIM_CHECKS_H
#define POLICY_CLAIMS_CLAIM_CHECKS_H

#include "policy/claims/claim_effect.h"
#include "policy/claims/claims.h"

typedef struct {
    Arena *arena;
    const Policy *policy;
    const Subject *subject;
    const ClaimFacts *facts;
    Verdict *verdict;
    Json claim, expected; /* the whole, and its `expectedEffect` */
    CallEffect effect;
} Hearing;

/* The finding's rule is "claims." and the dimension. The format gives the record's detail. */
void contradicts(const Hearing *hearing, const char *dimension, const char *format, ...)
    PRINTF_LIKE(3, 4);
void falls_short(const Hearing *hearing, const char *dimension, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* What needs no fact but the call, and what needs the others. */
void claim_check_payload(const Hearing *hearing);
void claim_check_facts(const Hearing *hearing);
/* Compares the claim's evidence of one type with the fact's digest; false if it offers none. */
bool claim_check_evidence(const Hearing *hearing, const char *type, Str digest);

/* A claimed id as a path from the call's folder. */
Str claim_path(const Hearing *hearing, Str id);
/* The host of a URL; other text as it is. */
Str destination_host(Str destination);
/* The destinations that the claim names, "none" and its like left out. */
StrList claimed_destinations(const Hearing *hearing);

#endif
