/* A model's answer: whatever is accepted must survive being stored and read again. */
#include <stdlib.h>

#include "judge/answer.h"
#include "judge/quote.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void store_and_read(Arena *arena, const Answer *answer, Str text)
{
    size_t line;
    Buf out = buf_new(arena);
    json_open_array(&out, NULL);
    for (size_t i = 0; i < answer->findings.count; i++) {
        const ReviewFinding *finding = &answer->findings.items[i];
        for (size_t j = 0; j < finding->evidence.count; j++)
            quote_find(arena, text, finding->evidence.items[j].quote, &line);
        json_open_object(&out, NULL);
        finding_put_members(&out, finding);
        json_close_object(&out);
    }
    json_close_array(&out);
    Json stored;
    if (!json_parse_unambiguous(buf_str(&out), &stored, NULL) ||
        findings_read(arena, stored).count != answer->findings.count)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Str text = {(const char *)data, size};
    Answer answer;
    Error error;
    if (answer_parse(&arena, text, &answer, &error))
        store_and_read(&arena, &answer, text);
    arena_free(&arena);
    return 0;
}
