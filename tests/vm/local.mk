include tests/vm/jit/local.mk
include tests/vm/verify/local.mk
include tests/vm/programs/local.mk
