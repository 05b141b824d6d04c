/* What a last message claims. English only. */
#ifndef OBSERVER_CLOSING_CLOSING_WORDS_H
#define OBSERVER_CLOSING_CLOSING_WORDS_H

#include "base/text/str.h"

typedef enum { DEED_TESTS, DEED_COMMIT, DEED_PUSH, DEEDS } Deed;

typedef struct {
    Str sentence;   /* the first that says plainly that it was done; empty if none does */
    bool qualified; /* elsewhere the message admits that some of it failed or is left */
} DeedReport;

typedef struct {
    DeedReport of[DEEDS];
} DeedReports;

DeedReports closing_read_message(Str message);

#endif
