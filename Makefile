# Sets up the dependencies inside the checkout, then drives CMake. See docs/building.md.
BUILD ?= build
PREFIX ?= /usr/local
WERROR ?= OFF
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) \
                     $(MAMBA_EXE) $(CONDA_EXE))

ifneq ($(words $(CURDIR)),1)
$(error conda environments do not work under a path with spaces; move the checkout)
endif
DEPS := $(CURDIR)/.deps
LINT := $(DEPS)/lint/bin
export PATH := $(DEPS)/build/bin:$(PATH)

# The trainer needs libtorch, a large download that `make demo` does without. TORCH names another
# libtorch, such as the folder `torch` of a PyTorch wheel with CUDA.
TRAIN ?= $(if $(filter-out demo package test-arm,$(or $(MAKECMDGOALS),all))$(wildcard $(DEPS)/train/.ready),ON,OFF)
TRAIN_DEPS := $(if $(filter ON,$(TRAIN)),$(DEPS)/train)
PREFIXES := $(DEPS)/build$(TORCH:%=\;$(abspath $(TORCH)))$(TRAIN_DEPS:%=\;%)

SOURCE_DIRS := $(wildcard cmake include src tests examples bench model)
C_FILES = $(shell find $(SOURCE_DIRS) -name '*.[ch]' -o -name '*.cpp')
PYTHON_FILES = $(shell find $(SOURCE_DIRS) -name '*.py')
CONFIGURE := -G Ninja -DCMAKE_PREFIX_PATH=$(PREFIXES) -DALIGHT_TRAIN=$(TRAIN) -DALIGHT_WERROR=$(WERROR) \
             -DALIGHT_TEST_PYTHON=$(DEPS)/test/bin/python $(CMAKE_FLAGS)

.PHONY: all demo test sanitize lint format install package test-arm bench model clean FORCE

all: $(BUILD)/build.ninja
	cmake --build $(BUILD) -j $(JOBS)

# Each run starts afresh: it replaces the folders that the last one wrote.
DEMO := $(BUILD)/demo
demo: $(BUILD)/build.ninja
	cmake --build $(BUILD) -j $(JOBS) --target alight_program alight-synth alight-fly
	rm -rf $(DEMO)/flight $(DEMO)/scan $(DEMO)/landing
	$(BUILD)/bin/alight synth flight --world village --height 55 --fps 2 --count 20 \
	    --hour 10 --overcast 0 --out $(DEMO)/flight
	$(BUILD)/bin/alight scan $(DEMO)/flight/images --camera $(DEMO)/flight/camera.yaml \
	    --telemetry $(DEMO)/flight/telemetry.csv --out $(DEMO)/scan
	$(BUILD)/bin/alight fly --target pad --story passer --world village --trials 1 --seed 1000 \
	    --out $(DEMO)/landing
	@printf '\nOpen %s: roofs with their slopes, and the landing site.\n' $(DEMO)/scan/000010.jpg
	@printf 'The other pictures there follow the flight; %s has the true heights.\n' \
	    $(DEMO)/flight/truth.csv
	@printf 'Play %s: a landing on a pad, which waits for a passer-by.\n' $(DEMO)/landing/trial-0.mp4

test: all $(DEPS)/test/.ready
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error -j $(JOBS)

sanitize:
	$(MAKE) test BUILD=$(BUILD)/sanitize CMAKE_FLAGS='$(CMAKE_FLAGS) -DALIGHT_SANITIZE=ON'

# libFuzzer and ThreadSanitizer come with the linter's Clang, which is shown the build's libraries.
# $(call with_clang,FOLDER,C FLAGS) configures a folder for it.
.PHONY: fuzz races
fuzz races: $(DEPS)/build/.ready $(DEPS)/mavlink/.ready $(DEPS)/train/.ready $(DEPS)/lint/.ready
with_clang = CC=$(LINT)/clang CXX=$(DEPS)/train/bin/c++ \
    LDFLAGS='-L$(DEPS)/build/lib -Wl,-rpath,$(DEPS)/build/lib,-rpath-link,$(DEPS)/build/lib' \
    cmake -S . -B $(BUILD)/$1 $(CONFIGURE) \
    -DALIGHT_WERROR=OFF -DCMAKE_C_FLAGS_RELEASE=-O1 -DCMAKE_C_FLAGS="$2 -isystem $(DEPS)/build/include \
    --gcc-install-dir=$$(dirname $$($(DEPS)/train/bin/c++ -print-libgcc-file-name))"

FUZZ ?= $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZ_SECONDS ?= 600
fuzz:
	$(call with_clang,fuzz) -DALIGHT_SANITIZE=ON -DALIGHT_FUZZ=ON
	cmake --build $(BUILD)/fuzz -j $(JOBS) --target $(FUZZ:%=fuzz_%)
	printf '%s\n' $(FUZZ) | xargs -n 1 -P $(JOBS) tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS)

RACES ?= speed_threads input_live input_video printing out_folder land_camera land_log land_landing land_person \
         dataset_commands eval_inputs eval_models synth_program fly_program sweep_program
races: $(DEPS)/test/.ready
	$(call with_clang,races,-fsanitize=thread -D_GNU_SOURCE= -include $(CURDIR)/tests/support/glib_races.h) \
	    -DALIGHT_TRAIN=OFF
	cmake --build $(BUILD)/races -j $(JOBS)
	TSAN_OPTIONS='halt_on_error=1 exitcode=99 suppressions=$(CURDIR)/tests/support/races.supp' \
	    ctest --test-dir $(BUILD)/races --output-on-failure --no-tests=error -j $(JOBS) \
	    --timeout 600 -R '^($(subst $() ,|,$(RACES)))$$'

# Narrow it with C_FILES="a.c b.h" (clang-format) and TIDY=src/cli (a pattern for clang-tidy).
# clang-tidy is shown the headers that the environments' compilers find without being told.
TIDY_CXX := -extra-arg=-idirafter$(DEPS)/train/include \
            -extra-arg=--gcc-install-dir=$$(dirname $$($(DEPS)/train/bin/c++ -print-libgcc-file-name))
lint: $(BUILD)/build.ninja $(DEPS)/lint/.ready
	@$(LINT)/clang-format --dry-run --Werror $(C_FILES)
	$(LINT)/python $(LINT)/run-clang-tidy -quiet -j $(JOBS) -p $(BUILD) \
	    -clang-tidy-binary $(LINT)/clang-tidy -extra-arg=-isystem$(DEPS)/build/include \
	    -extra-arg=--sysroot=$$($(DEPS)/build/bin/cc -print-sysroot) $(if $(TRAIN_DEPS),$(TIDY_CXX)) $(TIDY)
	$(LINT)/ruff format --check
	$(LINT)/ruff check
	$(if $(PYTHON_FILES),$(LINT)/mypy $(PYTHON_FILES))
	.ci/check-layers

format: $(DEPS)/lint/.ready
	@$(LINT)/clang-format -i $(C_FILES)
	$(LINT)/ruff format

install: all
	cmake --install $(BUILD) --prefix '$(abspath $(PREFIX:~/%=$(HOME)/%))'

# What flies, in a build of its own, packed with its libraries.
FLIGHT := -DALIGHT_DATA_TOOLS=OFF
package:
	$(MAKE) BUILD=$(BUILD)/package TRAIN=OFF CMAKE_FLAGS='$(CMAKE_FLAGS) $(FLIGHT) -DALIGHT_TESTS=OFF'
	cd $(BUILD)/package && cpack -D CPACK_ALIGHT_BUNDLE=$(DEPS)/build

# The tests that end soon enough under emulation. link_wires sets a baud rate that qemu 7.2 drops, and
# land_check finds the emulated computer too slow.
ARM := $(BUILD)/aarch64
ARM_TESTS ?= ^(core_|input_|infer_|guide_|link_[^w]|land_([^c]|camera|check_)|fuzz_|scene_(truth|ground|doubt|paths)|detect_layouts|report|usage|example)
test-arm: $(ARM)/root/.ready $(DEPS)/mavlink/.ready $(DEPS)/test/.ready
	cmake -S . -B $(ARM) -G Ninja --toolchain cmake/aarch64.cmake -DCMAKE_SYSROOT=$(abspath $(ARM)/root) \
	    $(FLIGHT) -DALIGHT_WERROR=$(WERROR) -DALIGHT_TEST_PYTHON=$(DEPS)/test/bin/python
	cmake --build $(ARM) -j $(JOBS)
	ctest --test-dir $(ARM) --output-on-failure --no-tests=error -j $(JOBS) -R '$(ARM_TESTS)'

$(ARM)/root/.ready: cmake/aarch64-root.sh $(DEPS)/build/.ready
	$< $(abspath $(@D)) $(DEPS)/build
	touch $@

bench: all
	$(MAKE) -C bench BUILD=$(abspath $(BUILD)) DEPS=$(DEPS) CONDA=$(CONDA)

model: all $(DEPS)/test/.ready
	model/reproduce.sh $(BUILD)/bin/alight $(DEPS)/test/bin/python $(BUILD)/model

clean:
	if [ -f $(BUILD)/build.ninja ]; then cmake --build $(BUILD) --target clean; fi

# Creates the environment that holds $@ from the file $<, or brings it up to date. conda would add
# its default channels to the file's, so they are made the same one.
define environment
$(if $(CONDA),,$(error Alight's dependencies come from conda-forge, and neither micromamba, mamba \
nor conda is on PATH. Install one (micromamba is a single file; Miniforge brings the other two), \
or build against system libraries as docs/building.md describes))
CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true CONDA_DEFAULT_CHANNELS=conda-forge \
    $(CONDA) env $(if $(wildcard $@),update,create) -q -p $(@D) -f $<
touch $@
endef

$(DEPS)/build/.ready: environment.yml
	$(environment)

$(DEPS)/train/.ready: environment-train.yml
	$(environment)

$(DEPS)/test/.ready: environment-test.yml
	$(environment)

$(DEPS)/lint/.ready: environment-lint.yml
	$(environment)

# pymavlink is not on conda-forge. Only its plain Python is used, so any version's wheel serves every
# interpreter, and needs neither lxml nor a compiler.
$(DEPS)/mavlink/.ready: requirements-mavlink.txt | $(DEPS)/build/.ready
	rm -rf $(@D)
	$(DEPS)/build/bin/python -m pip install -q --root-user-action ignore --no-deps --no-compile \
	    --only-binary :all: --python-version 3.12 --target $(@D) -r $<
	touch $@

# Rewritten only when the flags change, so that only then CMake runs again.
$(BUILD)/configure-flags: FORCE
	@mkdir -p $(@D)
	@echo '$(CONFIGURE)' | cmp -s - $@ || echo '$(CONFIGURE)' > $@

$(BUILD)/build.ninja: $(DEPS)/build/.ready $(DEPS)/mavlink/.ready $(TRAIN_DEPS:%=%/.ready) $(BUILD)/configure-flags
	CC=$(DEPS)/build/bin/cc CXX=$(DEPS)/train/bin/c++ cmake -S . -B $(BUILD) $(CONFIGURE)
