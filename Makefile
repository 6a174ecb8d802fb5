# Sets up the dependencies inside the checkout, then drives CMake.
BUILD ?= build
DEPS := $(CURDIR)/.deps
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
export PATH := $(DEPS)/build/bin:$(PATH)

.PHONY: all test
all: $(BUILD)/build.ninja
	cmake --build $(BUILD)

test: all
	ctest --test-dir $(BUILD) --output-on-failure -j2

$(DEPS)/build/.ready: environment.yml
	$(CONDA) env create -y -q -p $(DEPS)/build -f $<
	touch $@

$(BUILD)/build.ninja: $(DEPS)/build/.ready
	CC=$(DEPS)/build/bin/cc cmake -S . -B $(BUILD) -G Ninja -DCMAKE_PREFIX_PATH=$(DEPS)/build $(CMAKE_FLAGS)
