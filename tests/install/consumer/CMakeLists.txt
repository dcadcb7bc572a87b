cmake_minimum_required(VERSION 3.13)
project(consumer C)

find_package(rt-timing 999 QUIET)
if(rt-timing_FOUND)
  message(FATAL_ERROR "a release passed for a later one")
endif()

find_package(rt-timing 0.1 REQUIRED)
add_compile_definitions(ENABLE_RT_TIMING)

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE rt-timing::rt-timing)

add_executable(consumer-static main.c)
target_link_libraries(consumer-static PRIVATE rt-timing::static)
