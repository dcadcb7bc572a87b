VM_SOURCE_FILES =

include src/vm/archive/local.mk
include src/vm/verify/local.mk
include src/vm/jit/local.mk
include src/vm/native/local.mk
include src/vm/classlib/local.mk
