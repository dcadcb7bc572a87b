# shellcheck shell=bash
# Sourced by the scripts and the CI steps: installs missing packages and builds the tree.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)

# A probe is bin:PROGRAM, module:PKG-CONFIG-NAME, file:GLOB, or deb: to ask dpkg.
is_present() {
    local probe=$1 package=$2
    case $probe in
    bin:*) command -v "${probe#bin:}" >/dev/null ;;
    module:*) pkg-config --exists "${probe#module:}" 2>/dev/null ;;
    file:*) compgen -G "${probe#file:}" >/dev/null ;;
    deb:) dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

# need_packages LIST...: installs what is missing from those lists in scripts/packages.
need_packages() {
    local list probe package missing=() as_root=()
    for list; do
        while read -r probe package; do
            [[ -z $probe || $probe == '#'* || " ${missing[*]} " == *" $package "* ]] && continue
            is_present "$probe" "$package" || missing+=("$package")
        done <"$top/scripts/packages/$list"
    done
    ((${#missing[@]})) || return 0

    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalent of these Debian packages, then run this again:" >&2
        echo "  ${missing[*]}" >&2
        return 1
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null
}

generate_configure() {
    [[ -x $top/configure && -f $top/Makefile.in &&
        -z $(find "$top"/{configure.ac,m4/rt-*} -newer "$top/Makefile.in") ]] ||
        autoreconf --install "$top"
}

# build_in FOLDER [CONFIGURE-ARGUMENT...]: configures when the arguments changed, then builds.
build_in() {
    local folder=$1
    shift
    generate_configure
    mkdir -p "$folder"
    if [[ ! -f $folder/Makefile || $(cat "$folder/configure.args" 2>/dev/null) != "$*" ]]; then
        (cd "$folder" && "$top/configure" --quiet "$@")
        echo "$*" >"$folder/configure.args"
    fi
    make -C "$folder" -s -j"$jobs"
}
