/* Imports and compilation. The methods of the standard finders and loaders are wrapped in place, so
 * sys.meta_path and each module's loader stay the objects that they were. */
#include "hooks.h"

struct timed_method {
    PyObject head;
    PyObject *method;
    enum row row;
};

static PyTypeObject *timed_method_type;

static PyObject *call_timed(enum row row, const char *subject, PyObject *function,
                            PyObject *arguments, PyObject *keywords)
{
    uint64_t piece = account_enter(row, subject);
    PyObject *result = PyObject_Call(function, arguments, keywords);
    account_leave(piece);
    return result;
}

/* Takes the name over, which may be NULL or no text. */
static PyObject *call_named(enum row row, PyObject *name, PyObject *function, PyObject *arguments,
                            PyObject *keywords)
{
    PyObject *subject = name ? PyUnicode_AsEncodedString(name, "utf-8", "backslashreplace") : NULL;
    Py_XDECREF(name);
    PyErr_Clear();
    PyObject *result =
        call_timed(row, subject ? PyBytes_AsString(subject) : NULL, function, arguments, keywords);
    Py_XDECREF(subject);
    return result;
}

/* These methods are given the name, the module or, last, its spec. A lazy module would load itself
 * if it were asked for an attribute. */
static PyObject *module_name_among(PyObject *arguments)
{
    PyObject *argument = NULL;
    for (Py_ssize_t i = 0; i < PyTuple_Size(arguments); i++) {
        argument = PyTuple_GetItem(arguments, i);
        if (PyUnicode_Check(argument))
            return PyUnicode_FromObject(argument);
        if (PyModule_Check(argument))
            return PyModule_GetNameObject(argument);
    }
    return argument ? PyObject_GetAttrString(argument, "name") : NULL;
}

/* Takes the method over, which is NULL after a failure. */
static PyObject *wrap(PyObject *method, enum row row)
{
    PyObject *self = method ? PyType_GenericAlloc(timed_method_type, 0) : NULL;
    if (!self) {
        Py_XDECREF(method);
        return NULL;
    }
    ((struct timed_method *)self)->method = method;
    ((struct timed_method *)self)->row = row;
    return self;
}

static PyObject *timed_call(struct timed_method *self, PyObject *arguments, PyObject *keywords)
{
    return call_named(self->row, module_name_among(arguments), self->method, arguments, keywords);
}

static PyObject *timed_bind(struct timed_method *self, PyObject *instance, PyObject *owner)
{
    return wrap(PyObject_CallMethod(self->method, "__get__", "OO", instance ? instance : Py_None,
                                    owner ? owner : Py_None),
                self->row);
}

/* Even its __class__ is the method's, so that `inspect` and `functools.wraps` see the method. */
static PyObject *timed_attribute(struct timed_method *self, PyObject *name)
{
    return PyObject_GetAttr(self->method, name);
}

static int timed_traverse(struct timed_method *self, visitproc visit, void *arg)
{
    Py_VISIT(self->method);
    return 0;
}

static void timed_free(struct timed_method *self)
{
    PyObject *type = (PyObject *)Py_TYPE(&self->head);
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->method);
    PyObject_GC_Del(self);
    Py_DECREF(type);
}

PyObject *imports_timed(PyObject *module, PyObject *arguments)
{
    PyObject *method;
    int row;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "Oi", &method, &row))
        return NULL;
    Py_INCREF(method);
    return wrap(method, row);
}

static PyObject *timed_compile(PyObject *module, PyObject *arguments, PyObject *keywords);
static struct stand_in compile = STAND_IN("compile", timed_compile);

/* A module in a zip file is also compiled while it is being found. */
static PyObject *timed_compile(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    (void)module;
    const char *imported = account_subject_in(ROW_IMPORT_READ);
    imported = imported ? imported : account_subject_in(ROW_IMPORT_FIND);
    if (imported)
        return call_timed(ROW_COMPILE_MODULES, imported, compile.original, arguments, keywords);
    PyObject *file = PyTuple_Size(arguments) > 1 ? PyTuple_GetItem(arguments, 1)
                     : keywords                  ? PyDict_GetItemString(keywords, "filename")
                                                 : NULL;
    Py_XINCREF(file);
    return call_named(ROW_COMPILE_CALLS, file, compile.original, arguments, keywords);
}

bool imports_hook(void)
{
    static PyType_Slot slots[] = {
        {Py_tp_call, timed_call},          {Py_tp_descr_get, timed_bind},
        {Py_tp_getattro, timed_attribute}, {Py_tp_traverse, timed_traverse},
        {Py_tp_dealloc, timed_free},       {0}};
    static PyType_Spec spec = {"_rt_timing.timed", sizeof(struct timed_method), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, slots};
    timed_method_type = (PyTypeObject *)PyType_FromSpec(&spec);
    PyObject *builtins = timed_method_type ? PyImport_ImportModule("builtins") : NULL;
    PyObject *function = builtins ? hooks_replace(builtins, &compile) : NULL;
    Py_XDECREF(builtins);
    Py_XDECREF(function);
    return function != NULL;
}
