# What building and testing Alight needs. `make` creates it in .deps/build.
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cmake >=3.25
  - ninja
  - pip # with Python, for MAVLink's headers
  - pkg-config
  - assimp >=5.3
  - cairo >=1.18
  - cmocka >=1.1.7
  - embree >=4.3
  - expat # named by Cairo's pkg-config file, as are zlib and the X11 headers
  - ffmpeg >=7 lgpl*
  - glib >=2.74
  - jansson >=2.14
  - libexif >=0.6.24
  - libcurl >=7.85
  - libgdal-core >=3.8
  - libjpeg-turbo >=3
  - libpng >=1.6
  - libtiff >=4.5
  - libxml2-devel
  - mpich >=4.2
  - onnxruntime-cpp >=1.22 *cpu*
  - sqlite >=3.40 # PROJ takes any, and an old one overwrites the library that GDAL needs
  - xorg-xorgproto
  - yaml >=0.2.5
  - zlib
