#include "base/system/running.h"

#include <unistd.h>

#include "base/system/clock.h"

#ifdef __APPLE__

#include <sys/sysctl.h>

bool running_find(Arena *arena, int64_t id, RunningProcess *process)
{
    int query[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, (int)id};
    struct kinfo_proc info;
    size_t size = sizeof info;
    if (sysctl(query, COUNT_OF(query), &info, &size, NULL, 0) != 0 || size == 0 ||
        info.kp_proc.p_stat == SZOMB)
        return false;
    *process = (RunningProcess){id, info.kp_eproc.e_ppid, info.kp_proc.p_starttime.tv_sec,
                                arena_copy(arena, str_from(info.kp_proc.p_comm))};
    return true;
}

int64_t running_started_ms(const RunningProcess *process)
{
    return process->started * SECOND_MS;
}

int64_t running_namespace(void)
{
    return 1;
}

#else

#include "base/system/file.h"

/* Places in /proc/ID/stat, counted from the field after the name. */
enum { STATE, PARENT, STARTED = 19, FIELDS, LONGEST_STAT = 4096 };

bool running_find(Arena *arena, int64_t id, RunningProcess *process)
{
    Str text, fields[FIELDS] = {0};
    if (!file_read(arena, arena_format(arena, "/proc/%lld/stat", (long long)id).ptr, LONGEST_STAT,
                   &text, NULL))
        return false;
    size_t name_end = str_find_last_char(text, ')');
    Str rest = str_skip(text, name_end + sizeof ")");
    for (size_t i = 0; i < FIELDS; i++)
        str_next(&rest, ' ', &fields[i]);
    *process = (RunningProcess){
        .id = id, .name = str_skip(str_take(text, name_end), str_find_char(text, '(') + 1)};
    return !str_is(fields[STATE], "Z") && str_to_int(fields[PARENT], &process->parent) &&
           str_to_int(fields[STARTED], &process->started);
}

int64_t running_started_ms(const RunningProcess *process)
{
    return clock_boot_ms() + process->started * SECOND_MS / sysconf(_SC_CLK_TCK);
}

int64_t running_namespace(void)
{
    struct stat status;
    return stat("/proc/self/ns/pid", &status) == 0 ? (int64_t)status.st_ino : 0;
}

#endif
