#include "cli/export/session.h"

#include <inttypes.h>

#include "audit/verify/seal_table.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "cli/export/encode.h"
#include "cli/verb.h"
#include "ledger/home.h"
#include "ledger/reader.h"

/* A session that is silent for this long was killed, and no record will close its spans. */
#define ABANDONED_MS DAY_MS

typedef struct {
    Export *export;
    Exported session;
    Arena memory, scratch;
    bool intact;
} Pass;

static void reach(Pass *pass, ExportBatch *batch, CursorPosition position, int64_t seq, bool is_all)
{
    if (!seq || !batch->cursor->path.len)
        return;
    DigestHex hash = digest_hex(pass->session.trace.records.items[seq - 1].hash);
    position.seq = seq;
    position.hash = digest_hex_str(&hash);
    position.bytes = is_all && pass->intact ? pass->session.summary->stored.size : 0;
    batch_reach(batch, position);
}

static bool send_records(Pass *pass, ExportBatch *batch, CursorPosition position, Error *error)
{
    const Exported *session = &pass->session;
    const Summary *summary = session->summary;
    int64_t count = (int64_t)session->trace.records.count;
    for (int64_t seq = position.seq + 1; seq <= count; seq++) {
        arena_reset(&pass->scratch);
        Record record;
        Buf item = buf_new(&pass->scratch);
        if (!exported_record(&pass->scratch, session, seq, &record, error))
            return false;
        bool are_acts = summary->stored.id.len == 0, is_seal = record_is(&record, KIND_SEAL);
        /* The cursor must not pass an act that a later run, with no --until, is to send. */
        if (are_acts && !is_seal && record_time_ms(&record) >= summary->numbers.ended_ms)
            return true;
        if (are_acts && (is_seal || record_time_ms(&record) < summary->numbers.started_ms))
            continue;
        (batch->stream == STREAM_FLAT ? encode_flat : encode_log)(&item, session, &record);
        if (!batch_add(batch, session->machine, buf_str(&item), error))
            return false;
        reach(pass, batch, position, seq, false);
    }
    reach(pass, batch, position, count, true);
    return true;
}

static bool send_spans(Pass *pass, ExportBatch *batch, CursorPosition position, Error *error)
{
    const Exported *session = &pass->session;
    bool waits = batch->cursor->path.len &&
                 clock_now_ms() - session->summary->numbers.ended_ms < ABANDONED_MS;
    bool held_back = false;
    for (size_t i = 0; i < session->trace.spans.count; i++) {
        const OtelSpan *span = session->trace.spans.items[i];
        held_back |= waits && !span->closed_at;
        if (held_back || (span->closed_at && span->closed_at <= position.seq))
            continue;
        if (span->closed_at)
            reach(pass, batch, position, span->closed_at - 1, false);
        arena_reset(&pass->scratch);
        Buf item = buf_new(&pass->scratch);
        if (!encode_span(&item, session, span, error) ||
            !batch_add(batch, session->machine, buf_str(&item), error))
            return false;
    }
    reach(pass, batch, position, (int64_t)session->trace.records.count, !held_back);
    return true;
}

static bool continues(const OtelTrace *trace, const CursorPosition *position)
{
    Digest hash;
    return !position->seq || (position->seq <= (int64_t)trace->records.count &&
                              digest_from_hex(position->hash, &hash) &&
                              digest_eq(hash, trace->records.items[position->seq - 1].hash));
}

static void read_verified(Pass *pass)
{
    const StoredSession *stored = &pass->session.summary->stored;
    ChainCheck check = stored->id.len ? verify_session(&pass->memory, stored)
                                      : seal_table_load(&pass->memory, stored->archive)->check;
    pass->intact = check.state == CHAIN_INTACT;
    if (!pass->intact) {
        pass->export->suspect++;
        trouble_saying("%s is exported only up to record %" PRId64 ": %s",
                       stored->id.len ? stored->id.ptr : SEALS_FILE, check.records,
                       verify_summary(&pass->memory, &check).ptr);
    }
    pass->session.trace = trace_read(&pass->memory, stored, pass->session.fd, check.records);
}

static bool send_stream(Pass *pass, ExportBatch *batch, CursorPosition position, Error *error)
{
    const StoredSession *stored = &pass->session.summary->stored;
    if (!continues(&pass->session.trace, &position)) {
        /* An older bundle, or a damaged chain, has nothing to add. */
        if (position.seq > (int64_t)pass->session.trace.records.count &&
            (!pass->intact || stored->archive->kind != ARCHIVE_HOME))
            return true;
        pass->export->suspect++;
        trouble_saying("%s: record %" PRId64 " is not the one that was exported; sending its %s "
                       "again from the start",
                       stored->path.ptr, position.seq,
                       batch->stream == STREAM_TRACES ? "spans" : "records");
        position.seq = 0;
    }
    return (batch->stream == STREAM_TRACES ? send_spans : send_records)(pass, batch, position,
                                                                        error);
}

static bool send_streams(Pass *pass, Error *error)
{
    Export *export = pass->export;
    const StoredSession *stored = &pass->session.summary->stored;
    Record first = {0};
    record_read_at(&pass->memory, pass->session.fd, stored->start, &first);
    bool is_read = false;
    for (size_t i = 0; i < export->batch_count; i++) {
        ExportBatch *batch = &export->batches[i];
        CursorPosition start = {stream_name(batch->stream), stored->id, .first = first.hash};
        CursorPosition position = cursor_find(&export->cursor, &pass->memory, start);
        if (position.bytes == stored->size)
            continue;
        if (!is_read)
            read_verified(pass);
        is_read = true;
        if (!send_stream(pass, batch, position, error))
            return false;
    }
    return true;
}

bool export_session(Export *export, const Summary *summary, Error *error)
{
    Str machine = summary->stored.archive->machine;
    Pass pass = {.export = export,
                 .session = {.summary = summary,
                             .machine = machine.len ? machine : export->machine,
                             .with_content = export->with_content,
                             .fd = file_open_regular(summary->stored.path.ptr, NULL, error)}};
    bool sent = pass.session.fd >= 0 && send_streams(&pass, error);
    fd_close(&pass.session.fd);
    arena_free(&pass.scratch);
    arena_free(&pass.memory);
    return sent;
}
