/* A Fleet in words, naming the machines that need a look, or as JSON lines. */
#ifndef CLI_AUDIT_FLEET_REPORT_H
#define CLI_AUDIT_FLEET_REPORT_H

#include "audit/verify/fleet.h"
#include "cli/audit/report.h"

typedef struct {
    bool holds[PROPERTY_COUNT]; /* of every machine */
    int64_t troubled;           /* machines with any finding */
    int64_t records;
} FleetSummary;

FleetSummary fleet_summary(const Fleet *fleet);
void fleet_print(Arena *arena, const Fleet *fleet, const FleetRules *rules);
void fleet_print_json(Arena *arena, const Fleet *fleet, const FleetRules *rules);

#endif
