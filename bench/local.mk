include bench/vm/local.mk
include bench/tools/local.mk
include bench/adapters/local.mk
include bench/peers/local.mk
