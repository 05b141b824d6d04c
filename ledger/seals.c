#include "ledger/seals.h"

#include "ledger/reader.h"

bool seals_record_act(Home *home, Draft *act, Error *error)
{
    int lock = home_lock(home, error);
    if (lock < 0)
        return false;
    Chain chain;
    Str path = home_path(home, act->arena, SEALS_FILE);
    bool recorded = chain_open(&chain, act->arena, home, path, STR(""), error);
    if (recorded) {
        chain_add(&chain, act);
        recorded = chain_commit(&chain, SYNC_FULL, error);
        chain_close(&chain);
    }
    fd_close(&lock);
    return recorded;
}

bool seals_add(Home *home, Str session, ChainTip tip, bool closed, Error *error)
{
    Arena arena = {0};
    Draft seal = draft_new(&arena, KIND_SEAL, NULL);
    json_put_text(&seal.head, "session_sha256", sha256_hex(session).text);
    json_put_int(&seal.head, "count", tip.seq);
    json_put_text(&seal.head, "last", tip.hash.text);
    if (closed)
        json_put_bool(&seal.head, "closed", true);
    bool sealed = seals_record_act(home, &seal, error);
    arena_free(&arena);
    return sealed;
}

int64_t seals_count_for(const Home *home, Str session)
{
    DigestHex digest = sha256_hex(session);
    RecordReader reader;
    int64_t most = 0;
    if (!reader_open(&reader, home_path(home, home->arena, SEALS_FILE).ptr, 0, LINES_TO_END, NULL))
        return 0;
    for (Record seal; reader_next(&reader, &seal);) {
        int64_t count = json_int(record_head(&seal, "count"), 0);
        if (count > most && json_is(record_head(&seal, "session_sha256"), digest.text))
            most = count;
    }
    reader_close(&reader);
    return most;
}
