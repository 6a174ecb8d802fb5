# The independent references that tests/reference checks Alight against. `make test` creates it in
# .deps/test.
channels:
  - conda-forge
dependencies:
  - python =3.12
  - numpy
  - onnx
  - onnxruntime * *cpu*
  - pillow
  - py-opencv * *headless*
  - pycocotools
