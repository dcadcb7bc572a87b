VM_SOURCE_FILES += \
	src/vm/verify/frame.c \
	src/vm/verify/inference.c \
	src/vm/verify/instruction.c \
	src/vm/verify/instruction.h \
	src/vm/verify/member-rules.c \
	src/vm/verify/rules.c \
	src/vm/verify/stack-map.c \
	src/vm/verify/static-checks.c \
	src/vm/verify/type-check.c \
	src/vm/verify/types.c \
	src/vm/verify/types.h \
	src/vm/verify/verifier.c \
	src/vm/verify/verifier.h \
	src/vm/verify/verify.c \
	src/vm/verify/verify.h
