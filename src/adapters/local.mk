# The adapters link the shared library, so a host that has probes of its own keeps one account.
# They find it in the folder above theirs: otherwise every program that they are loaded into would
# fail to start until someone had run ldconfig.
ADAPTER_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
ADAPTER_LDFLAGS = -module -avoid-version -shared -Wl,-z,nodelete -Wl,-rpath,'$$ORIGIN/..'

include src/adapters/openmp/local.mk
include src/adapters/hotspot/local.mk
include src/adapters/python/local.mk
include src/adapters/node/local.mk

# Installing an adapter links it again, against the installed library, which must be there first.
install_adapters = install-pkglibLTLIBRARIES
$(install_adapters): install-libLTLIBRARIES
