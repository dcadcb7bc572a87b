TESTS += tests/adapters/test_pool.py
EXTRA_DIST += tests/adapters/test_pool.py

include tests/adapters/openmp/local.mk
include tests/adapters/hotspot/local.mk
