# The live profilers. Each is off unless asked for. Their headers come last in the search, so that a
# prefix full of other software hides nothing of the system's.
AC_DEFUN([RT_CHECK_BACKENDS], [
  AC_ARG_VAR([TRACY_PREFIX], [where Tracy's client is installed @<:@/usr@:>@])
  AC_ARG_VAR([ITT_PREFIX], [where Intel's ittapi is installed @<:@/usr@:>@])
  AC_ARG_VAR([NVTX_PREFIX], [the folder that holds include/nvtx3 @<:@/usr/local/cuda@:>@])
  RT_PART([tracy], [TRACY], [the Tracy back end], [RT_CHECK_TRACY], [no])
  RT_PART([itt], [ITT], [the Intel ITT back end], [RT_CHECK_ITT], [no])
  RT_PART([nvtx], [NVTX], [the NVTX back end], [RT_CHECK_NVTX], [no])
  RT_PART([usdt], [USDT], [the USDT back end], [
    RT_TRY_PROFILER([sys/sdt.h], [DTRACE_PROBE(provider, probe)], [], [], [systemtap-sdt-dev])
  ], [no])
  AS_CASE([$rt_build_TRACY$rt_build_ITT$rt_build_NVTX], [*yes*],
    [RT_LIBS="$rt_itt_libs -ldl"])
])

# RT_TRY_PROFILER(header, call, preprocessor flags, libraries, hint, [action if it links])
AC_DEFUN([RT_TRY_PROFILER], [
  AC_MSG_CHECKING([for $1])
  rt_saved_CPPFLAGS=$CPPFLAGS rt_saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $3" LIBS="$4 $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$1>]], [[$2]])],
    [AC_MSG_RESULT([yes])
     $6],
    [AC_MSG_RESULT([no])
     RT_MISSING([$1 ($5)])])
  CPPFLAGS=$rt_saved_CPPFLAGS LIBS=$rt_saved_LIBS
])

AC_DEFUN([RT_CHECK_TRACY], [
  AS_IF([test "$enable_shared" = no], [RT_MISSING([shared libraries])])
  dnl The headers have one more folder above them in 0.13 than in 0.11.
  rt_include=${TRACY_PREFIX:-/usr}/include
  AC_SUBST([TRACY_CPPFLAGS], ["-DTRACY_ENABLE -idirafter $rt_include/tracy -idirafter $rt_include"])
  AC_SUBST([TRACY_LIBS],
    ["${TRACY_PREFIX:+-L$TRACY_PREFIX/lib -Wl,-rpath,$TRACY_PREFIX/lib }-lTracyClient"])
  RT_TRY_PROFILER([tracy/TracyC.h], [___tracy_alloc_srcloc_name(0, "", 0, "", 0, "", 0, 0)],
    [$TRACY_CPPFLAGS], [$TRACY_LIBS], [Tracy 0.11 or later; set TRACY_PREFIX],
    [RT_CHECK_TRACY_CLIENT])
])

# A client must lack the broadcast and the crash handler, or reach them through symbols that our
# module can replace. From 0.14, its header must be told if it was built on demand, since a zone's
# context is then longer. Such a client has its settings in the name of a function.
AC_DEFUN([RT_CHECK_TRACY_CLIENT], [
  rt_client=`$CC $CPPFLAGS $LDFLAGS -o conftest conftest.c $LIBS -Wl,-t | grep 'TracyClient\.so'`
  AS_IF([test ! -f "$rt_client"],
      [RT_MISSING([Tracy's client as a shared library])],
    [grep -qF 255.255.255.255 "$rt_client" && ! $OBJDUMP -R "$rt_client" | grep -q UdpBroadcast4Open],
      [RT_MISSING([a Tracy client built with TRACY_NO_BROADCAST])],
    [$OBJDUMP -R "$rt_client" | grep -q ' sigaction' && ! $OBJDUMP -R "$rt_client" | grep -q InstallCrashHandler],
      [RT_MISSING([a Tracy client built with TRACY_NO_CRASH_HANDLER])],
    [$OBJDUMP -T "$rt_client" | grep -q 'GetProfiler_CFG.*_OD1'],
      [TRACY_CPPFLAGS="$TRACY_CPPFLAGS -DTRACY_ON_DEMAND"])
])

AC_DEFUN([RT_CHECK_ITT], [
  AC_SUBST([ITT_CPPFLAGS], ["-idirafter ${ITT_PREFIX:-/usr}/include"])
  rt_itt_libs="${ITT_PREFIX:+-L$ITT_PREFIX/lib }-littnotify"
  RT_TRY_PROFILER([ittnotify.h], [return !__itt_domain_create("")],
    [$ITT_CPPFLAGS], [$rt_itt_libs -ldl], [ittapi; set ITT_PREFIX])
])

AC_DEFUN([RT_CHECK_NVTX], [
  AC_SUBST([NVTX_CPPFLAGS], ["-idirafter ${NVTX_PREFIX:-/usr/local/cuda}/include"])
  RT_TRY_PROFILER([nvtx3/nvToolsExt.h], [nvtxMarkA("")],
    [$NVTX_CPPFLAGS], [-ldl], [the CUDA toolkit; set NVTX_PREFIX])
])
