AC_DEFUN([RT_CHECK_LIBRARY], [
  AC_SUBST([RT_DEFINES])
  RT_CHECK_PLATFORM
  RT_CHECK_MINIMAL
  RT_CHECK_LINKING
])

AC_DEFUN([RT_CHECK_PLATFORM], [
  AS_CASE([$host_os], [linux*], [rt_host_platform=linux], [rt_host_platform=posix])
  AC_ARG_WITH([platform],
    [AS_HELP_STRING([--with-platform=linux|posix],
      [the library's platform layer @<:@default: linux on Linux, else posix@:>@])],
    [], [with_platform=$rt_host_platform])
  AC_SUBST([RT_PLATFORM], [`echo "$with_platform" | tr A-Z a-z`])
  AS_CASE([$RT_PLATFORM],
    [posix], [RT_DEFINES="$RT_DEFINES -DRT_TIMING_POSIX"],
    [$rt_host_platform], [],
    [linux], [AC_MSG_ERROR([--with-platform=linux needs Linux, but the host is $host_os])],
    [AC_MSG_ERROR([--with-platform takes linux or posix, not "$with_platform"])])
])

AC_DEFUN([RT_CHECK_MINIMAL], [
  AC_ARG_ENABLE([minimal],
    [AS_HELP_STRING([--enable-minimal],
      [build only a small library: probes, snapshots, and the formats table, tree and json])])
  AS_IF([test "$enable_minimal" = yes],
    [RT_DEFINES="$RT_DEFINES -DRT_TIMING_MINIMAL" rt_library=minimal], [rt_library=yes])
  AM_CONDITIONAL([MINIMAL], [test "$enable_minimal" = yes])
])

AC_DEFUN([RT_CHECK_LINKING], [
  # For libtool. The archive must link into shared objects too, so its code is position-independent;
  # -shared compiles each file only once, for both libraries.
  AS_IF([test "$enable_shared" = yes], [RT_PIC=-shared], [RT_PIC=-prefer-pic])
  AC_SUBST([RT_PIC])

  # -z nodelete: threads may still run the library's destructors after the host's dlclose.
  # Darwin's linker has neither option. There, visibility alone decides what is exported.
  AS_CASE([$host_os], [darwin*], [],
    [RT_LINK_FLAGS='-Wl,-z,nodelete -Wl,--version-script=$(srcdir)/packaging/rt-timing.map'])
  AC_SUBST([RT_LINK_FLAGS])

  # glibc before 2.34 has it in a library of its own.
  AC_CHECK_FUNC([dladdr], [], [RT_LIBS=-ldl])
  AC_SUBST([RT_LIBS])
])

# Only tests that were asked for turn them on: a user's system may happen to have Check.
AC_DEFUN([RT_CHECK_ASSERTIONS], [
  AC_ARG_ENABLE([assertions],
    [AS_HELP_STRING([--enable-assertions],
      [abort when the library breaks an invariant @<:@default: only with --enable-tests@:>@])],
    [], [enable_assertions=${enable_tests:-no}])
  AS_IF([test "$enable_assertions" = yes], [RT_DEFINES="$RT_DEFINES -DRTT_ASSERTIONS"],
    [enable_assertions=no])
  AM_CONDITIONAL([ASSERTIONS], [test "$enable_assertions" = yes])
  rt_summary="$rt_summary
  assertions, for testing: $enable_assertions"
])
