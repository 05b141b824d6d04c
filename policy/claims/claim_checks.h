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
    Ruling *ruling;
    Json claim, expected; /* the whole, and its `expectedEffect` */
    CallEffect effect;
} ClaimCheck;

/* The finding's rule is "claims." and the dimension. The format gives the record's detail. */
void contradicts(const ClaimCheck *check, const char *dimension, const char *format, ...)
    PRINTF_LIKE(3, 4);
void falls_short(const ClaimCheck *check, const char *dimension, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* What needs no fact but the call, and what needs the others. */
void claim_check_payload(const ClaimCheck *check);
void claim_check_facts(const ClaimCheck *check);
/* Compares the claim's evidence of one type with the fact's digest; false if it offers none. */
bool claim_check_evidence(const ClaimCheck *check, const char *type, Str digest);

/* A claimed id as a path from the call's folder. */
Str claim_path(const ClaimCheck *check, Str id);
/* The host of a URL; other text as it is. */
Str destination_host(Str destination);
/* The destinations that the claim names, "none" and its like left out. */
StrList claimed_destinations(const ClaimCheck *check);

#endif
