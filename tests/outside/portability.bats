#!/usr/bin/env bats
# Builds for other systems, and builds where a part of the toolchain is missing.
load ../support/common
load ../support/tools

build() { MAKEFLAGS='' make -s -j2 -C "$ROOT" WERROR=1 CFLAGS=-O0 "$@" >/dev/null; }

# relink ARGUMENT...: links one hook anew from this build's objects.
relink() {
    mkdir -p "$HOME/build/obj/hooks"
    cp "$BUILD/libhooktally.a" "$HOME/build"
    cp "$BUILD/obj/hooks/pre.o" "$HOME/build/obj/hooks"
    build BUILD="$HOME/build" -o "$HOME/build/libhooktally.a" -o "$HOME/build/obj/hooks/pre.o" "$@" \
        "$HOME/build/bin/hooktally-pre"
}

# The libraries' headers and nothing of glibc's. They are the same on every system.
library_headers() {
    mkdir "$1"
    ln -s /usr/include/{json-c,yaml.h,pcre2.h} /usr/include/*-linux-gnu/curl "$1"
    mkdir "$1/openssl"
    ln -s /usr/include/openssl/* /usr/include/*-linux-gnu/openssl/* "$1/openssl"
}

# arm_libraries FOLDER: unpacks Debian's packages for arm64 there, and installs nothing.
arm_libraries() {
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
        -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1/cache" -o Dir::State::status=/dev/null)
    mkdir -p "$1/lists/partial" "$1/cache/archives/partial"
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends libjson-c-dev libyaml-dev \
        libpcre2-dev libssl-dev libcurl4-openssl-dev || return
    rm "$1"/cache/archives/libc6-dev_* # the cross compiler has its own
    for package in "$1"/cache/archives/*.deb; do dpkg-deb --extract "$package" "$1" || return; done
}

@test "every file compiles for macOS on arm64" {
    zig=$(conda_tool zig=0.13.0)/bin/zig
    library_headers "$HOME/include"
    build BUILD="$HOME/build" CC="$zig cc -target aarch64-macos" PKG_CONFIG=true \
        CPPFLAGS="-isystem $HOME/include -g0 -fno-sanitize=all" objects
    same "$(od -An -tx1 -N8 "$HOME/build/obj/hooks/gate.o" | xargs)" 'cf fa ed fe 0c 00 00 01'
}

@test "a cross build for arm64 Linux gates and records, and this build verifies the record" {
    sysroot=$(install_once "$TOOLS/debian-arm64" arm_libraries "$TOOLS/debian-arm64")
    libraries=$sysroot/usr/lib/aarch64-linux-gnu:$sysroot/lib/aarch64-linux-gnu
    PKG_CONFIG_LIBDIR=$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig PKG_CONFIG_SYSROOT_DIR=$sysroot \
        build BUILD="$HOME/build" CC=aarch64-linux-gnu-gcc CPPFLAGS="-idirafter $sysroot/usr/include" \
        LDFLAGS="-Wl,-rpath-link,$libraries" all
    run -2 qemu-aarch64 "$HOME/build/bin/hooktally-pre" \
        <<<"$(payload PreToolUse '"tool_name":"Bash","tool_input":{"command":"rm -rf ~"}')"
    contains "$output" 'denied'
    hooktally verify
    qemu-aarch64 -L "$sysroot" -E "LD_LIBRARY_PATH=$libraries" "$HOME/build/bin/hooktally" verify
}

@test "without static libraries the hooks are linked dynamically, with a note" {
    mkdir "$HOME/shared-only"
    ln -s /usr/lib/*-linux-gnu/libyaml.so "$HOME/shared-only/libyaml-shared.so"
    run -0 relink HOOK_LIBS="-L$HOME/shared-only -lyaml-shared -lpcre2-8 -lcrypto"
    contains "$output" 'linked dynamically'
    PATH=$HOME/build/bin:$PATH run -2 pre_bash 'rm -rf ~'
}

@test "a linker that cannot read the layout goes without it, with a note" {
    run -0 relink
    lacks "$output" note
    rm -r "$HOME/build"
    echo 'no such command' >"$HOME/layout.ld"
    run -0 relink LAYOUT="-Wl,-T,$HOME/layout.ld"
    contains "$output" 'cannot read hooks/layout.ld'
    PATH=$HOME/build/bin:$PATH run -2 pre_bash 'rm -rf ~'
}
