# What `make lint` and `make format` need. They create it in .deps/lint. Formatting and checks
# change between versions, so each tool is held to one.
channels:
  - conda-forge
dependencies:
  - clang-format 21.*
  - clang-tools 21.* # clang-tidy
  - clang 21.* # the compiler's own headers, which clang-tidy reads
  - mypy
  - ruff
