/* The checks behind `doctor`. None changes a setting, a policy or another session's ledger. */
#ifndef CLI_SETUP_CHECKUP_H
#define CLI_SETUP_CHECKUP_H

#include "cli/setup/setup.h"
#include "hosts/examination.h"
#include "ledger/home.h"
#include "policy/load/policy.h"

#define CANARY_SESSION "doctor"

enum { RECENT_DAYS = 7 };

typedef struct {
    const char *check;
    Host host; /* HOST_UNKNOWN for what concerns them all */
    Health health;
    bool is_advice; /* nothing was found wrong, but nor was anything shown to be right */
    Str detail, cure;
    const char *measure; /* names `amount` in JSON; may be NULL */
    int64_t amount;
} Diagnosis;

typedef struct {
    Invocation *invocation;
    Arena *arena;
    Host host; /* the one being checked */
    LIST(Diagnosis) diagnoses;
    /* For each host, when its hooks were last set for every project; 0 if they are not. */
    int64_t hooked_since_ms[MOST_HOSTS];
} Checkup;

/* The address holds until the next diagnosis. `cure` is NULL where all is well. */
Diagnosis *checkup_note(Checkup *checkup, const char *check, Health health, const char *cure,
                        const char *format, ...) PRINTF_LIKE(5, 6);

/* Registered, enabled and trusted, and then the canary. */
void checkup_hosts(Checkup *checkup, HostSet named);
/* Sends a call that must be denied, and some that must pass, through a handler's own command. */
void checkup_canary(Checkup *checkup, Json handler, const char *cure);
/* Reviews at a session's end that failed lately, and that no later verdict made good. */
void checkup_reviews(Checkup *checkup, const Home *home);
/* Room on the disk, who owns the files, and whether the policy's size limit can be met. */
void checkup_storage(Checkup *checkup, Home *home, const Policy *policy);
/* The size of the kept copies, and what they do not cover here. */
void checkup_kept(Checkup *checkup, const Home *home, const Policy *policy);
/* Whether the latest session that tells ran its commands in the host's sandbox. */
void checkup_sandbox(Checkup *checkup, const Home *home);
/* The policy, the disk, the anchor, those reviews, and transcripts that no hook saw. */
void checkup_home(Checkup *checkup);

#endif
