/* Any text in a draft gives a body that is JSON, within the limit. */
#include <stdlib.h>

#include "ledger/draft.h"
#include "ledger/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Home *home = home_new(&arena, STR("/nowhere"));
    Str text = {(const char *)data, size};
    Draft draft = draft_new(&arena, KIND_CALL, "hook");
    json_put_str(&draft.body, "text", text);
    Json value;
    if (json_parse(text, &value, NULL))
        json_put_raw(&draft.body, "input", value);
    draft_finish(&draft, home);
    if (!json_parse(draft.stored_body, &value, NULL) || str_has_char(draft.stored_body, '\n') ||
        draft.stored_body.len > RECORD_BODY_LIMIT)
        abort();
    arena_free(&arena);
    return 0;
}
