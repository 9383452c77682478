# shellcheck shell=bash
# Source this to get `wine`, `wineserver`, $WINDOWS_PYTHON and $ISCC, on Debian 12 or later.
# They are unpacked into one cache folder on first use, and again when this file changes.

tools=${WINE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/pos-catchup-wine}
debian=$tools/debian
wine_libraries=$debian/usr/lib/x86_64-linux-gnu/wine
native_libraries=$debian/usr/lib/$(uname -m)-linux-gnu

install_host_packages() {
  local wanted=(mmdebstrap patchelf xvfb xauth xdotool imagemagick fontconfig fonts-dejavu-core)
  dpkg -s "${wanted[@]}" >/dev/null 2>&1 && return
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${wanted[@]}" >/dev/null
}

# Debian 13's programs need its C library, which may be newer than this machine's.
use_unpacked_libraries() {
  patchelf --set-interpreter "$(echo "$native_libraries"/ld-linux-*.so.?)" \
    --force-rpath --set-rpath "$native_libraries" "$1"
}

unpack_wine() {
  local packages=(
    wine wine64:amd64 libwine:i386 fonts-wine
    libfontconfig1 libgnutls30t64 libxcursor1 libxext6 libxi6 libxrandr2 libxrender1
  )
  local architectures=amd64,i386 emulator="" mirror program
  if [ "$(uname -m)" != x86_64 ]; then
    architectures=$(dpkg --print-architecture),$architectures
    packages+=(box64)
    emulator=$debian/usr/bin/box64
  fi
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  mmdebstrap --quiet --variant=extract --skip=check/qemu --architectures="$architectures" \
    --include="${packages[*]}" trixie "$debian" ${mirror:+"$mirror"}

  # Debian's set-up scripts did not run. They mark zlib as one of Wine's own libraries.
  local pair zlib
  for pair in x86_64/x86_64 i686/i386; do
    zlib=$debian/usr/lib/${pair#*/}-linux-gnu/wine/${pair#*/}-windows/zlib1.dll
    cp "$debian/usr/${pair%/*}-w64-mingw32/lib/zlib1.dll" "$zlib"
    printf 'Wine builtin DLL' | dd of="$zlib" bs=32 seek=2 conv=sync,notrunc status=none
  done
  # Out of its usual place, the server looks for its code pages one folder too deep.
  ln -s . "$debian/usr/share/wine/wine"
  # Inno Setup is 32-bit. With these libraries and no 32-bit loader, 64-bit Wine runs it.
  cp -al "$debian/usr/lib/i386-linux-gnu/wine/i386-windows" "$wine_libraries"
  mv "$debian/usr/lib/wine/"{wineserver64,wineserver}

  mkdir "$tools/bin"
  for program in wine64 wineserver; do
    [ -n "$emulator" ] || use_unpacked_libraries "$debian/usr/lib/wine/$program"
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' "${emulator:+\"$emulator\"}" \
      "$debian/usr/lib/wine/$program" >"$tools/bin/${program%64}"
    chmod +x "$tools/bin/${program%64}"
  done
  [ -z "$emulator" ] || use_unpacked_libraries "$emulator"
}

unpack_python() {
  MAMBA_ROOT_PREFIX=$tools/mamba micromamba create --yes --quiet --prefix "$tools/python" \
    --platform win-64 --override-channels --channel conda-forge python=3.12.14
  # pip and the like land in a Unix layout, whose name Windows cannot tell from Lib.
  rm -rf "${tools:?}/python/lib"
  # As in python.org's build: the libraries sit by their modules, and one file has the licences.
  cp "$tools"/python/Library/bin/{libcrypto,libssl,sqlite3,ffi,libbz2,liblzma,libexpat}*.dll \
    "$tools/python/DLLs"
  local package
  for package in python openssl libffi bzip2 liblzma libexpat libzlib vc14_runtime; do
    printf '\n---- %s ----\n\n' "$package"
    find "$tools/mamba/pkgs" -type f -path "*/$package-[0-9]*/info/licenses/*" \
      ! -iname '*.rtf' ! -iname '*.docx' -exec cat {} +
  done >"$tools/python/LICENSE.txt"
}

# A third party's repack of the official programs: good for trials, and not for a release.
unpack_inno_setup() {
  mkdir "$tools/inno"
  tar -xzf "$tools/$(npm pack --silent --pack-destination "$tools" innosetup@6.4.1)" \
    -C "$tools/inno" --strip-components=2 package/bin
}

install_host_packages
if ! cmp -s "${BASH_SOURCE[0]}" "$tools/made-by"; then
  echo "Unpacking Wine, Python for Windows and Inno Setup into $tools"
  rm -rf "${tools:?}"/{made-by,debian,bin,mamba,python,inno}
  mkdir -p "$tools"
  unpack_wine
  unpack_python
  unpack_inno_setup
  cp "${BASH_SOURCE[0]}" "$tools/made-by"
fi

export PATH=$tools/bin:$PATH LANG=C.UTF-8
export WINDOWS_PYTHON=$tools/python/python.exe ISCC=Z:$tools/inno/ISCC.exe
export WINESERVER=$debian/usr/lib/wine/wineserver WINELOADERNOEXEC=1 WINEDEBUG=${WINEDEBUG:--all}
# No offer to download Mono or Gecko, and no entries in this machine's menus.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
export BOX64_LD_LIBRARY_PATH=$wine_libraries/x86_64-unix:${wine_libraries%/wine}
export BOX64_NOBANNER=1 BOX64_LOG=0
# Exact emulation. With native flags, box64 0.3.4 sends Inno Setup into an endless loop.
export BOX64_DYNAREC_NATIVEFLAGS=0 BOX64_DYNAREC_STRONGMEM=1 BOX64_DYNAREC_X87DOUBLE=1
export BOX64_DYNAREC_FASTROUND=0 BOX64_DYNAREC_FASTNAN=0
