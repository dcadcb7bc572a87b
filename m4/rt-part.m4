# RT_PART(switch, CONDITIONAL, description, checks, [default])
# Declares an optional part. The checks call RT_MISSING for what they do not find, which leaves the
# part out, or stops configure if --enable-<switch> asked for it. The default is "auto" or "no".
# Sets the automake conditional BUILD_<CONDITIONAL> and the shell variable rt_build_<CONDITIONAL>.
AC_DEFUN([RT_PART], [
  AC_ARG_ENABLE([$1],
    [AS_HELP_STRING([--enable-$1], [build $3 @<:@default: ]m4_default([$5], [auto])[@:>@])],
    [rt_wanted=$enableval], [rt_wanted=m4_default([$5], [auto])])
  rt_missing=
  rt_build_$2=no
  if test "$rt_wanted" = no; then
    rt_state="left out (--enable-$1 builds it)"
  else
    m4_if([$1], [tests], [:],
      [AS_IF([test "$enable_minimal" = yes], [RT_MISSING([the full library])])])
    $4
    if test -z "$rt_missing"; then
      rt_build_$2=yes
      rt_state=yes
    elif test "$rt_wanted" = yes; then
      AC_MSG_ERROR([--enable-$1 was given, but it needs $rt_missing])
    else
      rt_state="left out: needs $rt_missing"
    fi
  fi
  AM_CONDITIONAL([BUILD_$2], [test "$rt_build_$2" = yes])
  rt_summary="$rt_summary
  $3: $rt_state"
])

# RT_MISSING(what)
AC_DEFUN([RT_MISSING], [rt_missing="${rt_missing:+$rt_missing, }$1"])

# RT_NEED_MODULE(PREFIX, pkg-config module)
AC_DEFUN([RT_NEED_MODULE], [PKG_CHECK_MODULES([$1], [$2], [], [RT_MISSING([the $2 library])])])

AC_DEFUN([RT_SUMMARY], [
  AS_ECHO(["
$PACKAGE_STRING, to be installed in $prefix
  librt-timing: $rt_library, on the $RT_PLATFORM layer
  probes in rtvm: $enable_rt_timing$rt_summary
"])
])
