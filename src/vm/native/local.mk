VM_SOURCE_FILES += \
	src/vm/native/character.c \
	src/vm/native/float-digits.c \
	src/vm/native/float-digits.h \
	src/vm/native/math.c \
	src/vm/native/number.c \
	src/vm/native/posix.c \
	src/vm/native/reflection.c \
	src/vm/native/tables.c \
	src/vm/native/tables.h
