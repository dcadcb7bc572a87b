# The other tests here build the project afresh or need clang: .ci/steps/50-install runs them.
TESTS += tests/install/test_examples.py tests/install/test_layers.py
EXTRA_DIST += tests/install/test_examples.py tests/install/test_abi.py \
	tests/install/test_header.py tests/install/test_install.py tests/install/every-macro.c \
	tests/install/consumer tests/install/test_released.py tests/install/released \
	tests/install/test_layers.py tests/install/time-bits.c tests/install/cacao
