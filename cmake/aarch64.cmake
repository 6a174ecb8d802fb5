# A toolchain file: Debian's cross compiler for 64-bit Arm, the libraries that aarch64-root.sh has
# unpacked into CMAKE_SYSROOT, and qemu-user to run what is built.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

set(libraries ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu)
set(PKG_CONFIG_EXECUTABLE /usr/bin/pkg-config CACHE FILEPATH "conda's adds its own folders to every search")
set(ENV{PKG_CONFIG_PATH} "")
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})

# A Raspberry Pi 4's core: NEON and nothing later. FFmpeg needs BLAS and LAPACK, which only an
# installed package links into the usual folder.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72 -L ${CMAKE_SYSROOT}
    -E LD_LIBRARY_PATH=${libraries}/blas:${libraries}/lapack)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link=${libraries}/blas:${libraries}/lapack)
