# shellcheck shell=bash
# Sourced by the scripts that build the library alone, for another system or in another form.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

only_library=(--disable-{rtvm,command,{openmp,hotspot,python,node}-adapter,{lua,pipeline}-example})

# configure_library FOLDER [CONFIGURE-ARGUMENT...]: a fresh build tree for the library and its tests.
configure_library() {
    local folder=$1
    shift
    generate_configure
    rm -rf "$folder"
    mkdir -p "$folder"
    (cd "$folder" && "$top/configure" --quiet --enable-werror --enable-tests \
        "${only_library[@]}" --disable-dependency-tracking "$@" >/dev/null)
}

# quiet_make FOLDER [MAKE-ARGUMENT...]: prints only warnings, results and the logs of failed tests.
quiet_make() {
    make -C "$1" -s -j"$jobs" V=1 LIBTOOLFLAGS=--silent VERBOSE=1 "${@:2}"
}

# need_conda_packages FOLDER FILE PACKAGE...: installs them there from conda-forge, unless that
# file of theirs is there already.
need_conda_packages() {
    [[ ! -e $1/$2 ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "This step needs micromamba on PATH, or these conda-forge packages in $1:" >&2
        echo "  ${*:3}" >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:3}"
}

has_assertions() {
    [[ -f $1 ]] || fail "there is no $1"
    grep -qa 'assertion failed' "$1"
}

fail() {
    echo "${0##*/}: $1" >&2
    exit 1
}

# Unpacks Debian's source package of Check as FOLDER/source. apt gets lists of its own, from the
# system's mirror, so that the system's sources need no deb-src line and stay as they are.
fetch_check() {
    local folder=$1
    mkdir -p "$folder/lists/partial"
    # shellcheck disable=SC2016 # apt expands these itself
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
        "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" \
        'Component: main' | head -n 1 >"$folder/sources.list"
    local own=(-qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)")
    (cd "$folder" && apt-get "${own[@]}" update && apt-get "${own[@]}" source --download-only check &&
        dpkg-source --no-check -q -x check_*.dsc source)
}

# build_check COMPILER: prints a folder that holds check.h and libcheck.a for that compiler, which
# no binary package has for musl. What musl offers, glibc does too, so one configure serves all.
build_check() {
    local folder=$top/build/check
    local source=$folder/source out=$folder/$1
    if [[ ! -f $source/config.h ]]; then
        rm -rf "$folder"
        fetch_check "$folder" >&2 || return
        (cd "$source" && ./configure --quiet --disable-subunit CC=musl-gcc) >/dev/null || return
    fi
    mkdir -p "$out"
    cp "$source/src/check.h" "$source/check_stdint.h" "$out"
    (cd "$out" && "$1" -c -w -fPIC -DHAVE_CONFIG_H -I"$source" -I. "$source"/src/*.c &&
        ar rcs libcheck.a ./*.o) && echo "$out"
}

# configure_port NAME COMPILER [CONFIGURE-ARGUMENT...]
configure_port() {
    local check
    check=$(build_check "$2")
    configure_library "$top/build/$1" CC="$2" CFLAGS=-O2 CHECK_CFLAGS="-isystem $check" \
        CHECK_LIBS="-L$check -lcheck -lm" "${@:3}"
}
