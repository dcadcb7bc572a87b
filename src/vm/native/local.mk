VM_SOURCE_FILES += \
	src/vm/native/character.c \
	src/vm/native/class.c \
	src/vm/native/float-digits.c \
	src/vm/native/float-digits.h \
	src/vm/native/math.c \
	src/vm/native/number.c \
	src/vm/native/object.c \
	src/vm/native/posix.c \
	src/vm/native/reflection.c \
	src/vm/native/system.c \
	src/vm/native/tables.c \
	src/vm/native/tables.h \
	src/vm/native/thread.c \
	src/vm/native/throwable.c
