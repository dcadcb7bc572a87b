/* The hooks are all written in C, so that none adds a frame to a traceback or moves a warning.
 * Their callers hold the GIL. A failure returns false or NULL, and has set an exception. */
#ifndef PYTHON_HOOKS_H
#define PYTHON_HOOKS_H

#define Py_LIMITED_API 0x03080000
#include <Python.h>

#include "account.h"

#include <stdbool.h>

/* A built-in function of ours that takes the place of CPython's, and has its name and manual. */
struct stand_in {
    PyMethodDef definition;
    PyObject *original;
};

#define STAND_IN(name, function)                                                                  \
    {                                                                                             \
        {name, (PyCFunction)(void (*)(void))(function), METH_VARARGS | METH_KEYWORDS, NULL}, NULL \
    }

/* module.c. Returns a new reference to the stand-in. */
PyObject *hooks_replace(PyObject *module, struct stand_in *stand_in);

/* Adds the collections that gc.get_stats() has counted and the callback has not. */
void hooks_check_collections(void);

/* imports.c. The second is timed(method, row), which wraps a method of a finder or loader. */
bool imports_hook(void);
PyObject *imports_timed(PyObject *module, PyObject *arguments);

/* process.c. `folder` is the command's, where a process leaves word for it and for an exec. */
bool process_start_account(int64_t began_ns, const char *folder);
bool process_hook(void);

/* For a process that may not reach its exit. */
void process_report(void);

#endif
