# What building `alight train` needs beyond environment.yml. `make` creates it in .deps/train.
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - libtorch >=2.6 cpu*
  - onnx # for onnx.proto
  - protobuf-c
  # The references that the networks are tested against. They are here to share libtorch.
  - pytorch * cpu*
  - timm >=1.0
