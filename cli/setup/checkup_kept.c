/* doctor: the store of kept copies, and what it does not cover in the folder that we are in. */
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "cli/setup/checkup.h"
#include "cli/terminal/words.h"
#include "keep/tree.h"
#include "keep/trim.h"

enum { MOST_NAMED = 3, LONGEST_NAME = 80 };

typedef struct {
    int64_t count;
    StrList names;
} Uncovered;

static void check_store(Checkup *checkup, Kept *kept)
{
    Arena *arena = checkup->arena;
    Trimmed trimmed = trim_store(kept, 0, true);
    int64_t used = trimmed.left + trimmed.bytes, limit = space_limit(kept, used);
    bool is_squeezed = limit < kept->settings.max_size;
    Diagnosis *diagnosis = checkup_note(checkup, "keep", is_squeezed ? HEALTH_WARN : HEALTH_OK,
                                        is_squeezed ? "free some room on this disk" : NULL,
                                        "Kept copies take %s of at most %s%s.",
                                        words_size(arena, used).ptr, words_size(arena, limit).ptr,
                                        is_squeezed ? ", since the disk is nearly full" : "");
    diagnosis->measure = "bytes";
    diagnosis->amount = used;
}

static Str listed(Arena *arena, Uncovered *uncovered)
{
    if (uncovered->count > MOST_NAMED)
        str_list_add(
            arena, &uncovered->names,
            arena_format(arena, "%s more", words_number(arena, uncovered->count - MOST_NAMED).ptr));
    return words_list(arena, &uncovered->names);
}

static void check_entries(Checkup *checkup, const Index *index)
{
    Arena *arena = checkup->arena;
    Uncovered by_cause[CUSTODY_COUNT] = {{0}};
    IndexItems items = index_list(index, STR(""));
    for (size_t i = 0; i < items.count; i++) {
        Custody custody = items.items[i].entry->version.custody;
        Uncovered *uncovered =
            &by_cause[custody == CUSTODY_LINK ? UNKEPT_LARGE : custody % CUSTODY_COUNT];
        if (uncovered->count++ < MOST_NAMED)
            str_list_add(arena, &uncovered->names,
                         text_line(arena, items.items[i].path, LONGEST_NAME));
    }
    for (Custody cause = UNKEPT_LARGE; cause < CUSTODY_COUNT; cause++) {
        bool is_fault = cause == UNKEPT_NO_ROOM || cause == UNKEPT_FAILED;
        if (by_cause[cause].count)
            checkup_note(
                checkup, "coverage", is_fault ? HEALTH_WARN : HEALTH_OK,
                is_fault ? "raise keep.max_size, or leave bulky folders out with keep.skip" : NULL,
                "Not kept, because %s: %s.", version_excuse(&(FileVersion){.custody = cause}),
                listed(arena, &by_cause[cause]).ptr);
    }
}

/* The index of the nearest folder that has been scanned. */
static bool find_index(Kept *kept, Str folder, Index *index)
{
    for (; folder.len > 1; folder = path_parent(folder)) {
        Str file =
            arena_format(kept->arena, "%s" INDEX_SUFFIX, index_name(kept->arena, folder).ptr);
        if (index_open_to_read(index, kept->arena, kept_path(kept->arena, kept, "cache", file)))
            return true;
        index_close(index);
    }
    return false;
}

static void check_coverage(Checkup *checkup, Kept *kept)
{
    Arena *arena = checkup->arena;
    Str here = path_real(arena, path_current(arena));
    Index index;
    if (path_within(path_real(arena, place_user_home(arena)), here)) {
        checkup_note(
            checkup, "coverage", HEALTH_OK, NULL,
            "This folder is never scanned. A session that starts here has only named paths kept.");
        return;
    }
    if (!find_index(kept, here, &index))
        return;
    if (index.state.survey_ms >= tree_budget_ms(&kept->settings))
        checkup_note(
            checkup, "coverage", HEALTH_WARN,
            "raise keep.wait, or leave big folders out with keep.skip",
            "A scan of this project takes longer than keep.wait, so scans run detached at prompts "
            "and stops. For each call, only named paths are kept.");
    else if (!index.state.complete)
        checkup_note(checkup, "coverage", HEALTH_OK, NULL,
                     "The first scan of this project has not finished.");
    check_entries(checkup, &index);
    if (kept->settings.skip.count)
        checkup_note(checkup, "coverage", HEALTH_OK, NULL, "Not kept, because of keep.skip: %s.",
                     words_list(arena, &kept->settings.skip).ptr);
    index_close(&index);
}

void checkup_kept(Checkup *checkup, const Home *home, const Policy *policy)
{
    Kept *kept = kept_open(checkup->arena, home->path);
    kept->settings = keep_settings(checkup->arena, policy_setting(policy, "keep"));
    if (!kept->settings.enabled) {
        checkup_note(checkup, "keep", HEALTH_WARN, "take keep.enabled out of the policy",
                     "Keeping is off, so what calls change is not recorded and cannot be undone.");
        return;
    }
    check_store(checkup, kept);
    check_coverage(checkup, kept);
}
