/* Checking a call's claim against the facts. A claim can only add findings, and its prose is never
 * read. The model learns which dimension failed; the record gets the detail.
 *
 *   claims.         denied when                          held when
 *   missing, form                                        there is no claim, or its form is wrong
 *   intent          a class is outside the certificate   there is no valid certificate
 *   tool            another tool is called, or no        the tool is not registered
 *                   route leads to it
 *   policy-basis    a cited rule or scope is unknown     a scope is left out
 *   operation       it differs from the call's, or is    nobody knows what the call does
 *                   outside the certificate
 *   resource        the ids differ from the call's, or   none is claimed
 *                   are outside the certificate
 *   bounds          the call asks for more than the      none is claimed
 *                   claim or the certificate allows
 *   destination     it is not claimed, or is outside
 *                   the certificate
 *   risk                                                 the tier is below the registry's, or
 *                                                        raised to high
 *   uncertainty                                          the agent states a doubt
 *   dependencies    an untrusted source is left out      what the session read is not known
 *   evidence        a digest is wrong                    the certificate's or the policy's digest
 *                                                        is absent
 *   budget                                               over max_repairs retries failed in a row
 *
 * Where the registry is silent, the operation is the verb in the tool's name. Ids are in fields
 * such as `id` and `path`, counts in `limit`, and destinations in `to` and `url`. A claimed
 * folder covers what is inside it, and a URL may be claimed by its host. A call's record keeps
 * the claim and the certificate, redacted like everything else. */
#ifndef POLICY_CLAIMS_CLAIMS_H
#define POLICY_CLAIMS_CLAIMS_H

#include "policy/claims/claim.h"
#include "policy/claims/intent.h"
#include "policy/decide.h"

typedef enum { PROFILE_JUSTIFICATION, PROFILE_SCHEMA, PROFILE_PAYLOAD, PROFILE_FULL } Profile;

typedef struct {
    Str tool, call;
} ContextSource;

typedef struct ClaimFacts {
    int64_t now_ms;
    CarriedClaim claim;
    Intent intent;
    /* The rest is the ledger's, and means nothing unless `session_known`. */
    bool session_known;
    LIST(ContextSource) untrusted;
    int64_t failures; /* of this agent's claims for this tool, in a row */
} ClaimFacts;

Profile claims_profile(const Policy *policy);
/* NULL unless the call needs a claim. Takes the claim out of the subject, so that no other check
 * reads it either. The caller adds the intent and what the ledger knows. */
ClaimFacts *claims_begin(const Policy *policy, Subject *subject, int64_t now_ms);

void claims_judge(const Policy *policy, const Subject *subject, const ClaimFacts *facts,
                  Ruling *ruling);

typedef struct {
    Str problem;
    const char *cure;
} MissingFact;
typedef LIST(MissingFact) MissingFacts;
/* What the profile needs and nobody has supplied, so that no claim made in `project` can hold. */
MissingFacts claims_missing_facts(Arena *arena, const Policy *policy, Str project, int64_t now_ms);

/* Tells the model the format, the ways in and the current digests. `tool` may be empty. */
Str claims_instructions(Arena *arena, const Policy *policy, const Intent *intent, Str tool);
/* The JSON Schema of `_claim` in one tool's input. Its description holds the current digests. */
Json claims_tool_schema(Arena *arena, const Policy *policy, const Intent *intent, Str tool);
/* Only the digests; empty if the profile does not check them. */
Str claims_evidence(Arena *arena, const Policy *policy, const Intent *intent);

#endif
