/* What an import added, and what the policy makes of it. */
#ifndef CLI_IMPORT_REPORT_H
#define CLI_IMPORT_REPORT_H

#include "cli/import/history.h"
#include "ledger/record.h"

typedef struct {
    Arena *arena;
    bool json;
    int64_t sessions; /* that gained records */
    int64_t running;  /* sessions whose last call was left for next time */
    int64_t by_host[MOST_HOSTS];
    int64_t records, calls, results, prompts, agents, forks, corrupt, unknown;
    int64_t denied, held, flagged; /* calls */
    int64_t flags;                 /* records of that kind */
    bool windows;                  /* some call ran there, or in PowerShell */
    Map rules;                     /* decision and rule to their tally */
    Map seen_agents;               /* session and agent */
} ImportReport;

ImportReport import_report_new(Arena *arena, bool json);
/* With `json`, it prints a line for each record whose decision is not "pass". */
void import_report_add(ImportReport *report, const Record *record);
void import_report_print(ImportReport *report, const History *history, int64_t took_ms);

#endif
