bin_PROGRAMS = consumer
consumer_SOURCES = main.c
