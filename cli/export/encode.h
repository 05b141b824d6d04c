/* One record or span as JSON: flat for a SIEM, or as OTLP.
 *
 * Without `with_content`, no text of a body is written: only heads, hashes and seqs.
 *
 * Flat: `rules` is joined by commas, and an object gives one field for each member, such as
 * `provenance_observed`. Content adds `user`, `project`, `summary`, and `body` as a string that
 * hashes to `body_sha256`.
 *
 * Spans are `session`, `invoke_agent NAME` (under the call or agent that spawned it, or else the
 * session) and `execute_tool TOOL` (under its agent). Each has the `hooktally.seq` and
 * `hooktally.hash` of its first record. A call's adds `hooktally.decision`, `.outcome`, `.rules`
 * and `.result.hash`. An agent's has its tokens as `gen_ai.usage.*`. The session's has the
 * totals, and any cost that the host stated, as `hooktally.usage_*`. Content adds the arguments,
 * the result and the model. */
#ifndef CLI_EXPORT_ENCODE_H
#define CLI_EXPORT_ENCODE_H

#include "base/json/json_write.h"
#include "cli/export/spans.h"
#include "cli/views/summary.h"

typedef struct {
    const Summary *summary;
    Str machine;
    bool with_content;
    OtelTrace trace;
    int fd; /* of its ledger */
} Exported;

/* Copies record `seq` into `arena`. It fails if the file has been rewritten since it was read. */
bool exported_record(Arena *arena, const Exported *session, int64_t seq, Record *record,
                     Error *error);

typedef struct {
    Str name;
    Json value; /* a string, number or boolean */
} FlatField;
typedef LIST(FlatField) FlatFields;
/* A record's head and hash, and with content, its body and whose session it is in. */
FlatFields flat_fields(Arena *arena, const Exported *session, const Record *record);

void encode_flat(Buf *out, const Exported *session, const Record *record);
void encode_log(Buf *out, const Exported *session, const Record *record);
bool encode_span(Buf *out, const Exported *session, const OtelSpan *span, Error *error);
/* The `resource` member for a machine's records. */
void encode_resource(Buf *out, Str machine);

#endif
