/* The module _rt_timing, which sitecustomize.py starts; the collector's hook; and the shut-down. */
#include "hooks.h"

#include <rt-timing.h>

static bool is_hooked, ends_by_exception;
static PyObject *get_stats, *generation_key;
static int64_t known_collections;

PyObject *hooks_replace(PyObject *module, struct stand_in *stand_in)
{
    PyMethodDef *definition = &stand_in->definition;
    PyObject *original = stand_in->original = PyObject_GetAttrString(module, definition->ml_name);
    if (!original)
        return NULL;
    PyObject *signature = PyObject_GetAttrString(original, "__text_signature__");
    PyObject *text = signature ? PyObject_GetAttrString(original, "__doc__") : NULL;
    PyObject *manual =
        text ? PyUnicode_FromFormat("%s%S\n--\n\n%S", definition->ml_name, signature, text) : NULL;
    /* This one is kept, as the definition points into it. */
    PyObject *encoded = manual ? PyUnicode_AsUTF8String(manual) : NULL;
    PyObject *module_name = encoded ? PyModule_GetNameObject(module) : NULL;
    PyObject *function = NULL;
    if (module_name) {
        definition->ml_doc = PyBytes_AsString(encoded);
        function = PyCFunction_NewEx(definition, module, module_name);
    }
    if (function && PyObject_SetAttrString(module, definition->ml_name, function) != 0)
        Py_CLEAR(function);
    Py_XDECREF(signature);
    Py_XDECREF(text);
    Py_XDECREF(manual);
    Py_XDECREF(module_name);
    return function;
}

static PyObject *on_collection(PyObject *self, PyObject *arguments)
{
    static uint64_t piece; /* an interpreter has one collection at a time */
    PyObject *phase, *facts;
    (void)self;
    if (!PyArg_UnpackTuple(arguments, "on_collection", 2, 2, &phase, &facts))
        return NULL;
    account_leave(piece);
    piece = 0;
    if (PyUnicode_Check(phase) && PyUnicode_CompareWithASCIIString(phase, "start") == 0) {
        PyObject *number = PyDict_GetItem(facts, generation_key);
        long generation = number && PyLong_Check(number) ? PyLong_AsLong(number) : -1;
        known_collections++;
        piece = account_enter(generation == 0   ? ROW_GC_0
                              : generation == 1 ? ROW_GC_1
                                                : ROW_GC_2,
                              NULL);
    }
    Py_RETURN_NONE;
}

/* Those that are not yet known, by gc.get_stats(). */
static int64_t count_new_collections(void)
{
    /* That call reads its figures first, and may then cause a collection. */
    int64_t count = -known_collections;
    PyObject *generations = PyObject_CallObject(get_stats, NULL);
    for (Py_ssize_t i = 0; generations && i < PyList_Size(generations); i++) {
        PyObject *number = PyDict_GetItemString(PyList_GetItem(generations, i), "collections");
        count += number ? PyLong_AsLongLong(number) : 0;
    }
    Py_XDECREF(generations);
    PyErr_Clear();
    count = count > 0 ? count : 0;
    known_collections += count;
    return count;
}

void hooks_check_collections(void)
{
    int64_t unseen = count_new_collections();
    if (unseen)
        account_add_unseen_collections(unseen);
}

/* The first that atexit is given, and so the last that it calls. */
static PyObject *on_shutdown(PyObject *self, PyObject *unused)
{
    (void)self, (void)unused;
    hooks_check_collections();
    account_rest_in(ROW_VM_SHUTDOWN);
    ends_by_exception = PySys_GetObject("last_exc") || PySys_GetObject("last_value");
    Py_RETURN_NONE;
}

/* After a KeyboardInterrupt, CPython ends itself by SIGINT. A host that embeds it runs on. */
static void after_shutdown(void)
{
    is_hooked = false;
    account_rest_in(ROW_APP_MAIN);
    if (ends_by_exception)
        process_report();
}

static bool hand_over(PyObject *receiver, const char *method, PyMethodDef *definition)
{
    PyObject *result =
        receiver ? PyObject_CallMethod(receiver, method, "N", PyCFunction_New(definition, NULL))
                 : NULL;
    Py_XDECREF(result);
    return result != NULL;
}

static bool hook_collections(void)
{
    static PyMethodDef callback = {"rt_timing", on_collection, METH_VARARGS, NULL};
    PyObject *gc = PyImport_ImportModule("gc");
    get_stats = gc ? PyObject_GetAttrString(gc, "get_stats") : NULL;
    generation_key = get_stats ? PyUnicode_InternFromString("generation") : NULL;
    PyObject *callbacks = generation_key ? PyObject_GetAttrString(gc, "callbacks") : NULL;
    bool ok = hand_over(callbacks, "append", &callback);
    known_collections = 0;
    if (ok)
        count_new_collections();
    Py_XDECREF(gc);
    Py_XDECREF(callbacks);
    return ok;
}

static bool hook_shutdown(void)
{
    static PyMethodDef callback = {"rt_timing", on_shutdown, METH_NOARGS, NULL};
    PyObject *atexit = PyImport_ImportModule("atexit");
    bool ok = hand_over(atexit, "register", &callback);
    Py_XDECREF(atexit);
    Py_AtExit(after_shutdown);
    return ok;
}

static PyObject *start(PyObject *module, PyObject *arguments)
{
    static bool has_account;
    long long began_ns;
    const char *folder;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "Ly", &began_ns, &folder))
        return NULL;
    if (is_hooked)
        return PyErr_Format(PyExc_RuntimeError,
                            "a subinterpreter's imports and collections count as the application");
    is_hooked = true;
    has_account = has_account || process_start_account(began_ns, folder);
    if (!has_account || !hook_collections() || !hook_shutdown() || !imports_hook() ||
        !process_hook())
        return NULL;
    Py_RETURN_NONE;
}

static int add_rows(PyObject *module)
{
    return -(PyModule_AddIntConstant(module, "FIND", ROW_IMPORT_FIND) ||
             PyModule_AddIntConstant(module, "READ", ROW_IMPORT_READ) ||
             PyModule_AddIntConstant(module, "NATIVE", ROW_IMPORT_NATIVE) ||
             PyModule_AddIntConstant(module, "RUN", ROW_IMPORT_RUN));
}

/* NOLINTNEXTLINE(readability-identifier-naming): CPython looks for this name. */
RT_TIMING_API PyObject *PyInit__rt_timing(void)
{
    static PyMethodDef functions[] = {
        {"start", start, METH_VARARGS, NULL}, {"timed", imports_timed, METH_VARARGS, NULL}, {0}};
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, add_rows}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_rt_timing",
                                     .m_methods = functions, .m_slots = slots};
    return PyModuleDef_Init(&definition);
}
