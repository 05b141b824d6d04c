/* The release. The Makefile and the packages read it from here. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#define HOOKTALLY_VERSION "0.1.0"

#endif
