#include "hooks/provenance.h"

#include "observer/provenance/tags.h"
#include "observer/provenance/values.h"
#include "policy/provenance.h"

void provenance_gather(Gate *gate)
{
    const Subject *subject = &gate->subject;
    ArgumentTags *tags = ARENA_NEW(gate->run->arena, ArgumentTags);
    *tags = tags_make(gate->run->session, subject->world, subject->call, &subject->effects);
    gate->facts.arguments = tags;
    /* A new fork's parent is named in a transcript, which the gate does not read. */
    for (size_t i = 0; i < tags->list.count && gate->run->session; i++)
        gate->run->wants_worker |= tags->list.items[i].kind == ARGUMENT_UNKNOWN;
}

void provenance_record(const Gate *gate, Draft *call)
{
    if (gate->facts.arguments)
        tags_describe(call, gate->facts.arguments);
}

void provenance_mark_result(HookRun *run, Draft *result)
{
    if (provenance_distrusts(run->policy, run->arena, &run->event.call) ||
        values_reads_download(run->session, run->arena, run->event.call.id))
        values_mark_untrusted(result);
}
