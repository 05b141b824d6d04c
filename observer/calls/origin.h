/* Who and where: the facts about the machine and the repository that `session` records hold. */
#ifndef OBSERVER_CALLS_ORIGIN_H
#define OBSERVER_CALLS_ORIGIN_H

#include "base/system/repo.h"
#include "base/text/buf.h"
#include "hosts/event.h"

/* Adds user, machine, cwd, project, worktree, repository, ci, versions and model. */
void origin_write(const Event *event, const Repo *repo, Buf *body);
/* Adds branch and head. */
void origin_write_head(const Repo *repo, Buf *body);

#endif
