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
  - rasterio
  - time
  - tqdm
  # What ultralytics, onnxruntime and nncf import.
  - matplotlib-base
  - networkx
  - polars
  - protobuf
  - psutil
  - python-flatbuffers
  - requests
  - rich
  - safetensors
  - scikit-learn
  - scipy
  - sympy
  - tabulate
