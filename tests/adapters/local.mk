TESTS += tests/adapters/test_pool.py
EXTRA_DIST += tests/adapters/test_pool.py

include tests/adapters/openmp/local.mk
include tests/adapters/hotspot/local.mk

EXTRA_DIST += tests/support/script_case.py tests/adapters/python/test_python.py \
	tests/adapters/node/test_node.py
if BUILD_NODE_ADAPTER
TESTS += tests/adapters/node/test_node.py
endif
if BUILD_PYTHON_ADAPTER
TESTS += tests/adapters/python/test_python.py
endif
