AC_DEFUN([RT_CHECK_COMMAND], [
  RT_PART([command], [COMMAND], [the rt-timing command], [
    AS_CASE([$host_os], [linux*], [], [RT_MISSING([Linux])])
    RT_NEED_MODULE([JANSSON], [jansson >= 2.11])
    AS_IF([test "$enable_static" = no], [RT_MISSING([the static library (--enable-static)])])
  ])
])
