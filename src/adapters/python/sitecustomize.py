"""Starts the adapter, and then gives way to the sitecustomize that this one hides, if any.

Every Python that the program starts runs this file, so its syntax is also Python 2's. It imports
only what a Python has loaded anyway, so that the program's own imports cost what they would.
"""

import os
import sys
import time

folder = os.path.dirname(__file__)

try:
    if sys.version_info < (3, 8):
        raise RuntimeError("it is Python %d.%d, and 3.8 or later is needed" % sys.version_info[:2])
    if sys.implementation.name != "cpython":
        raise RuntimeError("it is %s, not CPython" % sys.implementation.name)
    if "t" in sys.abiflags:
        raise RuntimeError("it is a free-threaded build, which cannot load the adapter")
    if "_rt_timing" in sys.modules:
        raise RuntimeError("an inner `rt-timing run` has timed it")
    began_ns = time.thread_time_ns()
    import _rt_timing  # type: ignore[import]

    # The classes of importlib.machinery, whose own import would bring in several other modules.
    machinery = sys.modules[type(_rt_timing.__spec__.loader).__module__]
    built_in, frozen = vars(sys)["__spec__"].loader, vars(machinery)["__spec__"].loader
    methods = [
        (built_in, "find_spec", _rt_timing.FIND),
        (built_in, "create_module", _rt_timing.NATIVE),
        (built_in, "exec_module", _rt_timing.NATIVE),
        (frozen, "find_spec", _rt_timing.FIND),
        (frozen, "exec_module", _rt_timing.RUN),
        (machinery.PathFinder, "find_spec", _rt_timing.FIND),
        (machinery.ExtensionFileLoader, "create_module", _rt_timing.NATIVE),
        (machinery.ExtensionFileLoader, "exec_module", _rt_timing.NATIVE),
        (machinery.SourcelessFileLoader, "get_code", _rt_timing.READ),
        (machinery.SourceFileLoader, "get_code", _rt_timing.READ),
        (machinery.SourceFileLoader, "exec_module", _rt_timing.RUN),
    ]
    if "zipimport" in sys.modules:
        methods.append((sys.modules["zipimport"].zipimporter, "get_code", _rt_timing.READ))

    _rt_timing.start(began_ns, os.fsencode(folder))
    for heir, name, row in methods:
        # In the class that defines it, so that its other heirs are timed too.
        owner = next(base for base in heir.__mro__ if name in vars(base))
        setattr(owner, name, _rt_timing.timed(vars(owner)[name], row))
except Exception as error:
    try:
        with open(os.path.join(folder, "declined"), "a") as reasons:
            reasons.write("%s: %s\n" % (sys.executable, error))
    except (EnvironmentError, UnicodeError):
        pass

sys.path[:] = [entry for entry in sys.path if entry != folder]
sys.path_importer_cache.pop(folder, None)

# Python 2 empties a module that nothing refers to. If there is no other sitecustomize, `site`
# takes the ImportError as it would have without this one.
this_module = sys.modules.pop(__name__)
__import__(__name__)
