/* The claim object, `ebte-0.1`: its form, and how it travels with a call. */
#ifndef POLICY_CLAIMS_CLAIM_H
#define POLICY_CLAIMS_CLAIM_H

#include "base/hash.h"
#include "base/json/json_write.h"
#include "hosts/tool_verbs.h"
#include "policy/subject.h"

#define CLAIM_VERSION "ebte-0.1"
#define CLAIM_PROFILES "justification schema payload full"
#define INTENT_CLASSES OPERATION_NAMES
#define RISK_TIERS "low medium high critical"

enum { CLAIM_SIZE_LIMIT = 64 << 10 };

/* Everything that is wrong with a claim's form, in words for the model; empty if nothing is. */
Str claim_form_faults(Arena *arena, Str claim);
/* Adds the JSON Schema as a top-level value. */
void claim_write_schema(Buf *out);
/* The format on one line, with each field's choices or meaning in place of its value. */
Str claim_template(Arena *arena);

/* A claim's text as it arrived, which need not be JSON. */
typedef struct {
    const char *way; /* "input", "comment" or "command"; NULL if there is none */
    Str text;
} CarriedClaim;

/* Takes `_claim` out of the call's input, or a leading `# claim:` line out of its command. */
CarriedClaim claim_detach(Arena *arena, ToolCall *call);
/* The text given to a `hooktally claim` in this call; empty if there is none. */
Str claim_stated(const Subject *subject);
/* Whether the call is `hooktally claim` and nothing else, and so needs no claim itself. */
bool claim_is_only_stated(const Subject *subject);

/* The SHA-256 of an input as compact JSON with sorted keys. */
DigestHex claim_payload_digest(Arena *arena, Json input);

#endif
