/* The HTML report: one file that holds its data, its style and its script.
 *
 * What agents wrote reaches the page only as JSON in which no markup, control or bidirectional mark
 * survives, and the script only ever makes text nodes of it. The page's Content-Security-Policy
 * allows that one script and style, by their hashes, and no request at all. */
#ifndef CLI_REPORT_REPORT_H
#define CLI_REPORT_REPORT_H

#include <stdio.h>

#include "cli/views/verification.h"

/* Unless `whole_texts`, each text is cut to this many bytes, and says so. */
enum { REPORT_TEXT_LIMIT = 16000 };

typedef struct {
    SummaryList sessions;
    Verification verification; /* if it has no checks, each session is checked by itself */
    bool whole_texts;
} Report;

/* Names on stderr each session that does not verify. The caller checks `out` for write errors. */
bool report_write(FILE *out, const Report *report, Error *error);

#endif
