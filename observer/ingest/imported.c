/* The start, the stops and the end of a session that no hook saw. */
#include "base/system/places.h"
#include "base/version.h"
#include "observer/closing/closing.h"
#include "observer/ingest/ingest_pass.h"

void imported_record_start(Pass *pass)
{
    const Transcript *transcript = &pass->file->transcript;
    Draft start = pass_draft(pass, KIND_SESSION, "start");
    start.agent = STR("main");
    start.time_ms = transcript->started_ms;
    json_put_some(&start.body, "user", user_name(pass->arena));
    json_put_some(&start.body, "machine", machine_name(pass->arena));
    json_put_some(&start.body, "cwd", transcript->cwd);
    json_put_some(&start.body, "repository", transcript->repository);
    json_put_some(&start.body, "branch", transcript->branch);
    json_put_some(&start.body, "head", transcript->head);
    json_open_object(&start.body, "versions");
    json_put_text(&start.body, "hooktally", HOOKTALLY_VERSION);
    json_put_some(&start.body, "host", transcript->version);
    json_close_object(&start.body);
    json_put_some(&start.body, "model", transcript->model);
    json_put_text(&start.body, "cause", "import");
    json_put_str(&start.body, "transcript", transcript->path);
    pass_append(pass, &start);
}

static void flag_closing(Pass *pass, const Record *message)
{
    Str text = json_get_string(pass->arena, record_body(message), "text");
    Contradictions found = closing_contradictions(pass->session, pass->arena, text);
    for (size_t i = 0; i < found.count; i++) {
        Draft flag = pass_draft(pass, KIND_FLAG, NULL);
        flag.agent = STR("main");
        flag.time_ms = record_time_ms(message);
        closing_describe(&flag, &found.items[i]);
        pass_append(pass, &flag);
    }
}

void imported_record_stop(Pass *pass)
{
    Record message;
    if (pass->hooked || !pass->ingest->importing || !fact_holds(pass->session, FACT_REPLY) ||
        !session_fact_record(pass->session, pass->arena, FACT_REPLY, STR(""), &message))
        return;
    if (pass->ingest->judge.checks_closing)
        flag_closing(pass, &message);
    Draft stop = pass_draft(pass, KIND_SESSION, "stop");
    stop.agent = STR("main");
    stop.time_ms = record_time_ms(&message);
    pass_append(pass, &stop);
}

void imported_record_end(Pass *pass)
{
    const Ingest *ingest = pass->ingest;
    for (size_t i = 0; i < ingest->files.count; i++)
        if (ingest->files.items[i]->transcript.last_ms > pass->time_ms)
            pass->time_ms = ingest->files.items[i]->transcript.last_ms;
    imported_record_stop(pass);
    Draft end = pass_draft(pass, KIND_SESSION, "end");
    end.agent = STR("main");
    json_put_text(&end.body, "cause", "import");
    pass_append(pass, &end);
}
