/* The HTML report: one file that holds its data, its style and its script.
 *
 * What agents wrote reaches the page only as JSON in which no markup, control or bidirectional mark
 * survives, and the script only ever makes text nodes of it. The page's Content-Security-Policy
 * allows that one script and style, by their hashes, and no request at all. */
#ifndef CLI_REPORT_REPORT_H
#define CLI_REPORT_REPORT_H

#include <stdio.h>

#include "cli/views/verification.h"
#include "ledger/home.h"

/* Unless `whole_texts`, each text is cut to the first of these many bytes, and a session's diffs
 * stop at the second. The page says so. A record that a finding quotes is never cut. */
enum { REPORT_TEXT_LIMIT = 16000, REPORT_DIFFS_LIMIT = 8 << 20 };

typedef struct {
    SummaryList sessions;
    Verification verification; /* if it has no checks, each session is checked by itself */
    bool whole_texts;
    const Invocation *invocation;
    Home *home; /* with its key loaded, to redact kept copies */
} Report;

/* Names on stderr each session that does not verify. The caller checks `out` for write errors. */
bool report_write(FILE *out, const Report *report, Error *error);

#endif
