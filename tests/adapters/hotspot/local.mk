if BUILD_HOTSPOT
TESTS += tests/adapters/hotspot/test_hotspot.py
endif

EXTRA_DIST += tests/adapters/hotspot/Workload.java tests/adapters/hotspot/test_hotspot.py
