# The peers that `make bench` measures Alight against. It is created in .deps/bench, and the
# Makefile adds requirements.txt.
channels:
  - conda-forge
dependencies:
  - python =3.12
  - pip
  - pytorch-cpu
  - torchvision * cpu*
  - onnx
  - numpy
  - pillow
  - pyyaml
  # What ultralytics and onnxruntime import.
  - matplotlib-base
  - polars
  - protobuf
  - psutil
  - python-flatbuffers
  - requests
  - scipy
  - sympy
