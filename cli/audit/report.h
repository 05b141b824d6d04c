/* An Audit in words that can be pasted into a report, and as JSON. */
#ifndef CLI_AUDIT_REPORT_H
#define CLI_AUDIT_REPORT_H

#include "audit/verify/audit.h"
#include "base/text/buf.h"

typedef enum { INTACT, ANCHORED, COMPLETE, WHOLE, PROPERTY_COUNT } Property;
extern const char *const property_names[PROPERTY_COUNT];

typedef struct {
    const Audit *audit;
    const AnchorSet *anchors; /* NULL if none were sought */
    bool holds[PROPERTY_COUNT];
    StrList sentences[PROPERTY_COUNT];
} AuditReport;

AuditReport audit_report(const Audit *audit, const AnchorSet *anchors);
void audit_report_print(const AuditReport *report);
void audit_report_print_json(const AuditReport *report);

/* Its name, yes or no, and the sentences beside them. */
void property_print(Property property, bool holds, const StrList *sentences);
/* "session s1, record 7: …", still to be made safe for a terminal. */
Str problem_words(Arena *arena, const Problem *problem);
void problems_put_json(Buf *out, const ProblemList *problems);
/* trouble(), but EXIT_FOUND if it was tampering (EBADMSG) that stopped the job. */
int trouble_or_tampering(const Error *error);

#endif
