/* The readers of results and last messages: tokens, fields inside text, claims and summaries. */
#include <stdlib.h>

#include "base/json/json_write.h"
#include "observer/closing/closing_runs.h"
#include "observer/provenance/fields.h"
#include "observer/provenance/forms.h"

static bool read_field(void *arena, const ToolField *field)
{
    Str rest = field->text;
    form_key(arena, rest, form_of(rest));
    for (Str token; token_next(&rest, true, &token);) {
        if (token.len == 0 || token.ptr < field->text.ptr || token.ptr + token.len > rest.ptr)
            abort();
        form_key(arena, token, form_of(token));
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Str text = {(const char *)data, size};
    Json json = fields_from_yaml(&arena, text);
    if (json_exists(json) && !json_parse(json_source(json), &json, NULL))
        abort();
    Buf quoted = buf_new(&arena);
    json_quote(&quoted, text);
    fields_of_output(&arena, json_written(&quoted), true, read_field, &arena);
    if (json_parse(text, &json, NULL))
        fields_of_output(&arena, json, true, read_field, &arena);
    read_field(&arena, &(ToolField){.text = text});
    text_mentions(text, str_take(text, 3), true);
    closing_read_message(text);
    for (Deed deed = 0; deed < DEEDS; deed++)
        run_outcome(&(Effects){0}, deed, text, false);
    arena_free(&arena);
    return 0;
}
