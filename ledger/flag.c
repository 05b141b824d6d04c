#include "ledger/flag.h"

void flag_describe(Draft *draft, Flag flag)
{
    json_put_text(&draft->head, "decision", "flag");
    json_open_array(&draft->head, "rules");
    json_put_str(&draft->head, NULL, flag.rule);
    json_close_array(&draft->head);
    if (flag.of)
        json_put_int(&draft->head, "of", flag.of);
    json_open_array(&draft->body, "findings");
    json_open_object(&draft->body, NULL);
    json_put_str(&draft->body, "rule", flag.rule);
    json_put_text(&draft->body, "action", "flag");
    json_put_text(&draft->body, "layer", "built-in");
    json_put_str(&draft->body, "reason", flag.reason);
    json_put_some(&draft->body, "instead", flag.instead);
    json_put_some(&draft->body, "subject", flag.subject);
    json_put_some(&draft->body, "detail", flag.detail);
    json_close_object(&draft->body);
    json_close_array(&draft->body);
}
