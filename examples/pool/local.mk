check_PROGRAMS += examples/pool/batches
examples_pool_batches_SOURCES = examples/pool/batches.c examples/pool/pool.c examples/pool/pool.h
examples_pool_batches_LDADD = librt-timing.la
