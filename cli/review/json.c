/* `review --json`, and `review --dry-run`. */
#include <stdio.h>

#include "base/net/http.h"
#include "base/text/text.h"
#include "cli/review/output.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"

static void put_range(Buf *out, SeqRange range)
{
    if (!range.from)
        return;
    json_put_int(out, "from", range.from);
    json_put_int(out, "to", range.to);
}

static void put_findings(Buf *out, const char *key, const ListedFindings *findings)
{
    json_open_array(out, key);
    for (size_t i = 0; i < findings->count; i++) {
        json_open_object(out, NULL);
        finding_put_members(out, findings->items[i].finding);
        json_put_int(out, "verdict", findings->items[i].verdict);
        json_put_int(out, "number", (int64_t)findings->items[i].number);
        json_put_bool(out, "dismissed", findings->items[i].finding->dismissed);
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_omissions(Buf *out, const SessionReview *session)
{
    json_open_array(out, "omitted");
    for (size_t i = 0; i < session->omissions.count; i++) {
        json_open_object(out, NULL);
        put_range(out, session->omissions.items[i].range);
        json_put_str(out, "reason", session->omissions.items[i].reason);
        json_close_object(out);
    }
    json_close_array(out);
}

static Str joined(Arena *arena, const StrList *texts)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < texts->count; i++) {
        buf_add(&out, i ? STR("\n") : STR(""));
        buf_add(&out, texts->items[i]);
    }
    return buf_str(&out);
}

/* With no verdict there is no `findings` member, so that an empty list always means "none". */
static void put_verdicts(Buf *out, const ReviewOutcome *outcome)
{
    json_put_text(out, "severity", severity_name(outcome->severity));
    json_put_str(out, "summary", joined(out->arena, &outcome->summaries));
    put_findings(out, "findings", &outcome->findings);
    put_findings(out, "unsupported", &outcome->unsupported);
    json_put_list(out, "models", &outcome->models);
    json_put_int(out, "trimmed", outcome->trimmed);
    json_put_int(out, "erased", outcome->erased);
}

void review_print_json(Arena *arena, const Review *review, const ReviewOutcomes *outcomes)
{
    for (size_t i = 0; i < outcomes->count; i++) {
        const ReviewOutcome *outcome = &outcomes->items[i];
        Buf out = buf_new(arena);
        json_open_object(&out, NULL);
        json_put_str(&out, "session", outcome->session->stored.id);
        json_put_some(&out, "machine", outcome->session->stored.archive->machine);
        json_put_text(&out, "status", review_status_name(outcome->status));
        if (outcome->covered.count)
            put_verdicts(&out, outcome);
        json_open_array(&out, "covered");
        for (size_t j = 0; j < outcome->covered.count; j++) {
            json_open_object(&out, NULL);
            put_range(&out, outcome->covered.items[j]);
            json_close_object(&out);
        }
        json_close_array(&out);
        put_omissions(&out, outcome->session);
        json_put_int(&out, "flags", outcome->session->flags);
        json_put_text(&out, "rubric", review->settings.rubric.digest.text);
        json_put_int(&out, "requests", (int64_t)outcome->session->requests);
        review_usage_put(&out, outcome->session->usage);
        json_close_object(&out);
        print_json_line(buf_str(&out));
    }
}

static void print_request(Arena *arena, const Review *review, const ReviewRequest *request,
                          bool as_json)
{
    const Backend *backend = &review->settings.backend;
    ReviewPrompt prompt = review_prompt(arena, review, request);
    Str text = prompt_joined(arena, &prompt), id = request->session->stored.id;
    SeqRange range = part_range(&request->session->evidence, request->part);
    if (!as_json) {
        fputs(text.ptr, stdout);
        fflush(stdout);
        fprintf(stderr, "--- %s, %s: %s, about %s\n", text_line(arena, id, id.len).ptr,
                request->part.is_last_pass ? "last pass, less its parts' verdicts"
                                           : review_words_range(arena, range).ptr,
                words_count(arena, (int64_t)text.len, "byte").ptr,
                words_count(arena, request->tokens, "token").ptr);
        return;
    }
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "session", id);
    put_range(&out, range);
    if (request->part.is_last_pass)
        json_put_bool(&out, "last_pass", true);
    json_put_int(&out, "bytes", (int64_t)text.len);
    json_put_int(&out, "tokens", request->tokens);
    json_put_str(&out, "prompt", text);
    if (backend_is_api(backend)) {
        json_put_str(&out, "url", http_url_shown(arena, backend->url));
        Str body = api_request_body(arena, backend, &prompt);
        json_put_raw(&out, "body", (Json){body.ptr, body.len});
    }
    json_close_object(&out);
    print_json_line(buf_str(&out));
}

void review_print_plan(const Review *review, bool as_json)
{
    Arena scratch = {0};
    for (size_t i = 0; i < review->requests.count; i++) {
        print_request(&scratch, review, &review->requests.items[i], as_json);
        arena_reset(&scratch);
    }
    fflush(stdout);
    for (size_t i = 0; i < review->sessions.count; i++) {
        const SessionReview *session = review->sessions.items[i];
        for (size_t j = 0; j < session->omissions.count; j++) {
            const Omission *omission = &session->omissions.items[j];
            Str line =
                arena_format(&scratch, "%s, %s: %s", session->stored.id.ptr,
                             review_words_omission(&scratch, omission).ptr, omission->reason.ptr);
            fprintf(stderr, "--- %s\n", text_line(&scratch, line, line.len).ptr);
        }
    }
    if (!as_json)
        fprintf(stderr, "Would send %s, about %s. Nothing was sent.\n",
                words_count(&scratch, (int64_t)review->requests.count, "request").ptr,
                words_count(&scratch, review->tokens, "token").ptr);
    arena_free(&scratch);
}
