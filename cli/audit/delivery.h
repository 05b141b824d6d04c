/* Getting an object into a store: directly, or by handing it to the machine's job.
 *
 * The job (cli/audit/machine_job.h) holds the credentials, and runs this program once as each user.
 * That run writes, for each object, a line of JSON and then the bytes to its standard output:
 *     {"where":…,"name":…,"private":…,"bytes":…}
 * The job answers each on standard input with one line: empty, or why it failed. */
#ifndef CLI_AUDIT_DELIVERY_H
#define CLI_AUDIT_DELIVERY_H

#include "audit/store/store.h"
#include "policy/load/policy.h"

typedef struct {
    Str where, name, content;
    PutKind kind;
    bool overwrites; /* set on delivery if the store has no create-only put */
} Parcel;

bool deliver(Arena *arena, Parcel *parcel, Error *error);
/* The same, with a file for its content. */
bool deliver_file(Arena *arena, Parcel *parcel, Str path, Error *error);

/* From here on, every parcel is handed to the machine's job. */
void delivery_hand_over(void);

/* The stores that the machine's job sends to: the managed file's own, but for any in a user's home.
 */
StrList delivery_machine_stores(Arena *arena, const Policy *policy);
/* Whether it is for this process to send to `where`, one of the policy's places. */
bool delivery_is_ours(Arena *arena, const Policy *policy, Str where);

#endif
