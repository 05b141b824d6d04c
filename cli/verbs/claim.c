#include <stdio.h>
#include <unistd.h>

#include "base/json/json_tree.h"
#include "base/system/file.h"
#include "base/text/text.h"
#include "cli/verb.h"
#include "policy/claims/claim.h"

static int print_schema(const Invocation *invocation)
{
    Buf out = buf_new(invocation->arena);
    claim_write_schema(&out);
    Str text = json_indented(invocation->arena, json_written(&out));
    printf("%.*s\n", STR_ARG(text));
    return EXIT_FINE;
}

static int print_digest(Arena *arena, Str text)
{
    Json input;
    Error error;
    if (!json_parse_unambiguous(text, &input, &error))
        return trouble(&error);
    printf("sha256:%s\n", claim_payload_digest(arena, input).text);
    return EXIT_FINE;
}

static int check_form(Arena *arena, Str text)
{
    Str faults = claim_form_faults(arena, text);
    Json claim;
    if (faults.len || !json_parse(text, &claim, NULL)) {
        trouble_saying("the claim's form is wrong: %.*s", STR_ARG(faults));
        fprintf(stderr, "The format is %s\n", claim_template(arena).ptr);
        return EXIT_FOUND;
    }
    Str tool = text_line(arena, json_get_string(arena, claim, "selectedTool"), 200);
    printf("The claim is well formed. In a gated session it goes with your next call of %.*s.\n",
           STR_ARG(tool));
    return EXIT_FINE;
}

static int run(Invocation *invocation)
{
    if (option_given(invocation, "schema"))
        return print_schema(invocation);
    Str text = invocation->operands.count ? invocation->operands.items[0] : STR("-");
    if (str_is(text, "-") && (isatty(STDIN_FILENO) ||
                              !fd_read_all(invocation->arena, STDIN_FILENO, PAYLOAD_LIMIT, &text)))
        return trouble_saying(
            "give the JSON as one argument or on standard input; --schema shows a claim's form");
    text = str_without_bom(text);
    return option_given(invocation, "digest") ? print_digest(invocation->arena, text)
                                              : check_form(invocation->arena, text);
}

const Verb verb_claim = {
    .name = "claim",
    .group = GROUP_GATE,
    .operands = "[JSON]",
    .summary = "state what the next call of a tool will do",
    .description = "For agents. The gate sees this command and binds the claim to the same agent's "
                   "next call of its selectedTool; the command itself only checks the form, and "
                   "exits 1 if that is wrong.",
    .options = (const Option[]){{"schema", NULL, "print the JSON Schema of a claim", 0},
                                {"digest", NULL,
                                 "take JSON as a tool's input, and print its payload digest", 0},
                                {0}},
    .examples =
        (const Example[]){{"hooktally claim --schema", "see the form"},
                          {"hooktally claim < claim.json", "check a claim's form"},
                          {"hooktally claim --digest '{\"id\":\"r1\"}'", "for evidenceRefs"},
                          {0}},
    .run = run,
};
