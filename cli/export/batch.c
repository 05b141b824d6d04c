#include "cli/export/batch.h"

#include <inttypes.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "base/version.h"
#include "cli/export/encode.h"
#include "cli/verb.h"

/* Receivers commonly refuse a request of over 4 MiB, and one record may come to 2. */
enum { BATCH_BYTES = 1 << 20, TRIES = 5, MESSAGE_SHOWN = 200, DEFAULT_TIMEOUT_MS = 10000 };

static const struct {
    const char *name, *variable, *resources, *scopes, *items, *rejected, *noun;
} streams[] = {
    [STREAM_FLAT] = {.name = "flat"},
    [STREAM_LOGS] = {"logs", "LOGS", "resourceLogs", "scopeLogs", "logRecords",
                     "rejectedLogRecords", "log records"},
    [STREAM_TRACES] = {"traces", "TRACES", "resourceSpans", "scopeSpans", "spans", "rejectedSpans",
                       "spans"},
};

Str stream_name(ExportStream stream)
{
    return str_from(streams[stream].name);
}

/* The variable for this signal alone, else the one for all. */
static Str setting(Arena *arena, ExportStream stream, const char *name, bool *is_own)
{
    Str own = environment(
        arena_format(arena, "OTEL_EXPORTER_OTLP_%s_%s", streams[stream].variable, name).ptr);
    if (is_own)
        *is_own = own.len > 0;
    return own.len ? own : environment(arena_format(arena, "OTEL_EXPORTER_OTLP_%s", name).ptr);
}

static Str percent_decoded(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++) {
        bool escape = text.ptr[i] == '%' && i + 2 < text.len && hex_value(text.ptr[i + 1]) >= 0 &&
                      hex_value(text.ptr[i + 2]) >= 0;
        buf_add_char(&out,
                     escape ? (char)(hex_value(text.ptr[i + 1]) * 16 + hex_value(text.ptr[i + 2]))
                            : text.ptr[i]);
        i += escape ? 2 : 0;
    }
    return buf_str(&out);
}

static bool read_headers(Arena *arena, Str list, HttpHeaders *headers, Error *error)
{
    http_add_header(arena, headers, "content-type", STR("application/json"));
    for (Str pair; str_next(&list, ',', &pair);) {
        size_t equals = str_find_char(pair, '=');
        if (equals == STR_NOT_FOUND && str_trim(pair).len)
            return fail(error, "OTEL_EXPORTER_OTLP_HEADERS takes name=value pairs and commas");
        if (equals != STR_NOT_FOUND)
            http_add_header(arena, headers, arena_cstr(arena, str_trim(str_take(pair, equals))),
                            percent_decoded(arena, str_trim(str_skip(pair, equals + 1))));
    }
    return true;
}

static Str signal_url(Arena *arena, Str base, ExportStream stream)
{
    while (str_ends(base, STR("/")))
        base.len--;
    if (str_ends(base, STR("/v1/traces")) || str_ends(base, STR("/v1/logs")))
        base.len = str_find_last_char(base, '/') - STR("/v1").len;
    return arena_format(arena, "%.*s/v1/%s", STR_ARG(base), streams[stream].name);
}

bool batch_address(ExportBatch *batch, Arena *arena, Str url, Error *error)
{
    bool is_whole = false;
    url = url.len ? url : setting(arena, batch->stream, "ENDPOINT", &is_whole);
    if (!url.len)
        return fail(error, "no receiver is named: give --otlp URL, or set the policy's export.otlp "
                           "or OTEL_EXPORTER_OTLP_ENDPOINT");
    batch->request = (HttpRequest){.method = "POST",
                                   .url = is_whole ? url : signal_url(arena, url, batch->stream),
                                   .timeout_ms = DEFAULT_TIMEOUT_MS};
    int64_t timeout_ms;
    if (str_to_int(setting(arena, batch->stream, "TIMEOUT", NULL), &timeout_ms) && timeout_ms > 0)
        batch->request.timeout_ms = timeout_ms;
    return read_headers(arena, setting(arena, batch->stream, "HEADERS", NULL),
                        &batch->request.headers, error);
}

static void close_resource(Buf *out)
{
    buf_add(out, STR("]}]}"));
}

static void open_resource(ExportBatch *batch, Str machine)
{
    Buf *out = &batch->text;
    if (batch->items) {
        close_resource(out);
    } else {
        json_open_object(out, NULL);
        json_open_array(out, streams[batch->stream].resources);
    }
    batch->machine = arena_copy(&batch->memory, machine);
    json_open_object(out, NULL);
    encode_resource(out, machine);
    json_open_array(out, streams[batch->stream].scopes);
    json_open_object(out, NULL);
    json_put_raw(out, "scope",
                 JSON_LITERAL("{\"name\":\"hooktally\",\"version\":\"" HOOKTALLY_VERSION "\"}"));
    json_open_array(out, streams[batch->stream].items);
}

bool batch_add(ExportBatch *batch, Str machine, Str item, Error *error)
{
    bool full = batch->items >= batch->most_items || batch->text.len + item.len > BATCH_BYTES;
    if (full && !batch_flush(batch, error))
        return false;
    batch->text.arena = &batch->memory;
    if (batch->stream == STREAM_FLAT) {
        buf_add(&batch->text, item);
        buf_add_char(&batch->text, '\n');
    } else {
        if (!batch->items || !str_eq(machine, batch->machine))
            open_resource(batch, machine);
        json_put_raw(&batch->text, NULL, (Json){item.ptr, item.len});
    }
    batch->items++;
    return true;
}

void batch_reach(ExportBatch *batch, CursorPosition position)
{
    Arena *arena = &batch->memory;
    CursorPosition *last =
        batch->reached.count ? &batch->reached.items[batch->reached.count - 1] : NULL;
    if (!last || !str_eq(last->first, position.first)) {
        last = LIST_PUSH(arena, &batch->reached);
        last->stream = stream_name(batch->stream);
        last->session = arena_copy(arena, position.session);
        last->first = arena_copy(arena, position.first);
    }
    last->seq = position.seq;
    last->hash = arena_copy(arena, position.hash);
    last->bytes = position.bytes;
}

/* The protocol's own list: 500 is not on it. */
static bool is_temporary(const HttpResponse *response)
{
    return response->status == 429 || (response->status >= 502 && response->status <= 504);
}

/* What a receiver rejects must not be sent again, so it can only be reported. */
static void note_partial_success(ExportBatch *batch, Json body)
{
    Json partial = json_get(body, "partialSuccess");
    Json count = json_get(partial, streams[batch->stream].rejected);
    int64_t rejected = json_int(count, 0);
    str_to_int(json_raw_string(count), &rejected);
    rejected = rejected > batch->items ? batch->items : rejected;
    Str message = text_line(
        &batch->memory, json_get_string(&batch->memory, partial, "errorMessage"), MESSAGE_SHOWN);
    if (rejected > 0) {
        batch->rejected += rejected;
        trouble_saying("the receiver rejected %" PRId64 " of %" PRId64 " %s: %s", rejected,
                       batch->items, streams[batch->stream].noun,
                       message.len ? message.ptr : "it gave no reason");
    } else if (message.len) {
        trouble_saying("the receiver warns: %s", message.ptr);
    }
}

static bool post(ExportBatch *batch, Error *error)
{
    static const HttpRetry retry = {TRIES, SECOND_MS / 2, MINUTE_MS, true, is_temporary};
    Arena *arena = &batch->memory;
    HttpResponse response;
    batch->request.body = buf_str(&batch->text);
    if (!http_send_retrying(batch->client, arena, &batch->request, &retry, &response, error))
        return false;
    Json body = {0};
    json_parse(response.body, &body, NULL);
    if (http_succeeded(&response)) {
        note_partial_success(batch, body);
        return true;
    }
    Str message = json_get_string(arena, body, "message");
    return fail(error, "%s: HTTP %d %s", http_url_shown(arena, batch->request.url).ptr,
                response.status,
                text_line(arena, message.len ? message : response.body, MESSAGE_SHOWN).ptr);
}

static bool write_lines(ExportBatch *batch, Error *error)
{
    if (batch->stream != STREAM_FLAT)
        buf_add_char(&batch->text, '\n');
    struct stat status;
    bool must_last =
        batch->cursor->path.len && !fstat(batch->fd, &status) && S_ISREG(status.st_mode);
    return (fd_write(batch->fd, text_visible_json(&batch->memory, buf_str(&batch->text))) &&
            (!must_last || fd_sync(batch->fd, SYNC_DATA))) ||
           fail_errno(error, "cannot write the export");
}

bool batch_flush(ExportBatch *batch, Error *error)
{
    if (batch->items && batch->stream != STREAM_FLAT) {
        close_resource(&batch->text);
        buf_add(&batch->text, STR("]}"));
    }
    if (batch->items && !(batch->client ? post(batch, error) : write_lines(batch, error)))
        return false;
    batch->delivered += batch->items;
    bool saved = cursor_advance(batch->cursor, batch->reached.items, batch->reached.count, error);
    arena_reset(&batch->memory);
    batch->text = buf_new(&batch->memory);
    batch->items = 0;
    batch->reached.items = NULL;
    batch->reached.count = batch->reached.capacity = 0;
    return saved;
}
