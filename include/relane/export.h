/* RELANE_API marks each function that the shared library exports; all else is hidden.
 *
 * No data is exported, so a program needs no dllimport, and defines nothing to choose between the
 * static library and the shared one. */
#ifndef RELANE_EXPORT_H
#define RELANE_EXPORT_H

#if defined(RELANE_BUILDING_SHARED) && (defined(_WIN32) || defined(__CYGWIN__))
#define RELANE_API __declspec(dllexport)
#elif defined(__ELF__) || defined(__APPLE__)
#define RELANE_API __attribute__((visibility("default")))
#else
#define RELANE_API
#endif

#endif
