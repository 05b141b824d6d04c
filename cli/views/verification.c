#include "cli/views/verification.h"

void verification_put(Buf *out, const ChainCheck *check)
{
    json_open_object(out, "verification");
    json_put_text(out, "state",
                  check->state == CHAIN_INTACT     ? "intact"
                  : check->state == CHAIN_TAMPERED ? "tampered"
                                                   : "unreadable");
    json_put_some(out, "problem", check->problem);
    if (check->bad_record)
        json_put_int(out, "bad_record", check->bad_record);
    json_put_int(out, "records", check->records);
    json_put_int(out, "sealed", check->sealed);
    json_put_bool(out, "closed", check->closed);
    json_put_int(out, "ungated", check->ungated);
    json_put_int(out, "gaps", check->gaps);
    json_put_int(out, "erased", check->erased);
    json_put_int(out, "withheld", check->withheld);
    json_close_object(out);
}
