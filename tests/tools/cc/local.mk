EXTRA_DIST += tests/tools/cc/test_launcher.py
if BUILD_COMMAND
TESTS += tests/tools/cc/test_launcher.py
endif
