/* Any bytes, as a checkpoint, a roster and a private key. Only the signed text may verify. */
#include <stdlib.h>

#include "audit/sign/anchors.h"
#include "audit/sign/roster.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Str bytes = {(const char *)data, size};
    Roster known = roster_new(&arena), given = roster_new(&arena);
    roster_add_text(&known,
                    STR("example.com/ledger+93727de6+AQOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4"),
                    NULL);
    roster_add_text(&given, bytes, NULL);
    SigningKey key;
    signing_key_parse(&arena, bytes, STR("name"), &key, NULL);
    Checkpoint checkpoint;
    if (checkpoint_parse(&arena, bytes, &checkpoint, NULL)) {
        bool is_signed =
            note_check(&arena, &checkpoint.note, checkpoint.origin, &known.keys) == NOTE_SIGNED;
        if ((is_signed && checkpoint.size != 7) || checkpoint.size < 0 ||
            str_has_char(origin_folder(&arena, checkpoint.origin), '/'))
            abort();
    }
    arena_free(&arena);
    return 0;
}
