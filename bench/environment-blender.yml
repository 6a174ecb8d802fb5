# Blender, the simulator's peer, as its makers' Python module. It is created in .deps/blender.
channels:
  - conda-forge
dependencies:
  - python =3.11
  - pip
  # What the module loads, even without a display.
  - libgl
  - libxkbcommon
  - xorg-libsm
  - xorg-libxfixes
  - xorg-libxi
  - xorg-libxrender
  - pip:
      - bpy>=4.5,<4.6
