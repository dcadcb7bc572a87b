TESTS += tests/doc/test_links.py
EXTRA_DIST += tests/doc/test_links.py
