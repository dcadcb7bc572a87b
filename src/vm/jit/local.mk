VM_SOURCE_FILES += src/vm/jit/jit.h
