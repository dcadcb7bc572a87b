VM_SOURCE_FILES += \
	src/vm/archive/archive.h \
	src/vm/archive/class-name.c \
	src/vm/archive/class-name.h \
	src/vm/archive/class-path.c \
	src/vm/archive/io.c \
	src/vm/archive/io.h \
	src/vm/archive/listing.c \
	src/vm/archive/manifest.c \
	src/vm/archive/manifest.h \
	src/vm/archive/source.c \
	src/vm/archive/source.h \
	src/vm/archive/zip.c \
	src/vm/archive/zip.h
