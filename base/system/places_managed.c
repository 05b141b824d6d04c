/* Alone in its file, so that the tests' rig can stand in for it at link time. */
#include "base/system/places.h"

Str place_managed(void)
{
    return STR("/etc/hooktally");
}
