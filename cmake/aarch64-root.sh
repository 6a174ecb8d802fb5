#!/usr/bin/env bash
# aarch64-root.sh DIR ENVIRONMENT: unpacks into DIR the 64-bit Arm libraries that the flight build
# needs, from this machine's release of Debian and from ONNX Runtime's wheel. The wheel has no
# headers, so it is of the version in the build ENVIRONMENT, which has them. It needs no root.
set -euo pipefail
root=$1 environment=$2
onnxruntime=$(echo "$environment"/lib/libonnxruntime.so.1.*)
onnxruntime=${onnxruntime##*.so.}
libraries=(libavdevice-dev libcairo2-dev libcmocka-dev libexif-dev libglib2.0-dev libjansson-dev
    libjpeg-dev libpng-dev libtiff-dev libturbojpeg0-dev libxml2-dev libyaml-dev)

for tool in mmdebstrap aarch64-linux-gnu-gcc pkgconf qemu-aarch64; do
    if ! command -v "$tool" >/dev/null; then
        echo "$tool is missing: apt-get install mmdebstrap crossbuild-essential-arm64 pkgconf qemu-user" >&2
        exit 1
    fi
done

rm -rf "$root"
mkdir -p "$root"
mmdebstrap --quiet --mode=chrootless --variant=extract --skip=check/qemu --architectures=arm64 \
    --include="${libraries[*]}" "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$root"
# An absolute link would lead out of the folder.
find "$root" -lname '/*' -printf '%l\0%p\0' | while IFS= read -rd '' target && IFS= read -rd '' link; do
    ln -sfnr "$root$target" "$link"
done

"$environment/bin/python" -m pip install -q --root-user-action ignore --no-deps --no-compile --only-binary :all: \
    --platform manylinux_2_28_aarch64 --python-version 3.12 --target "$root/wheel" "onnxruntime==$onnxruntime"
for name in libonnxruntime.so libonnxruntime.so.1; do
    ln -sr "$root/wheel/onnxruntime/capi/libonnxruntime.so.$onnxruntime" "$root/usr/lib/$name"
done
cp -r "$environment/include/onnxruntime" "$root/usr/include"

# qemu shows this in place of the host's, whose x86 cores ONNX Runtime would warn of.
mkdir -p "$root/proc"
for ((core = 0; core < $(getconf _NPROCESSORS_CONF); core++)); do
    printf 'processor\t: %d\nCPU implementer\t: 0x41\nCPU architecture: 8\n' $core
    printf 'CPU variant\t: 0x0\nCPU part\t: 0xd08\nCPU revision\t: 3\n\n'
done >"$root/proc/cpuinfo"
