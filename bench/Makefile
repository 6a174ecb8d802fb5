# Alight against its peers, on one core but for training. The top Makefile calls this as `make bench`.
# ONLY picks parts; ROUNDS is how often each side runs.
BUILD ?= $(abspath ../build)
DEPS ?= $(abspath ../.deps)
CONDA ?= micromamba
ONLY ?= photos video model landing large detect eval baselines convert label growth memory train \
        simulator
ROUNDS ?= 5
PEERS := $(DEPS)/bench
BLENDER := $(DEPS)/blender
YOLO := $(PEERS)/yolo26n-int8.onnx

# The peers send nothing, fetch nothing and keep their settings out of the home folder.
export ORT_DISABLE_TELEMETRY := 1
export YOLO_OFFLINE := true
export YOLO_AUTOINSTALL := false
export YOLO_CONFIG_DIR := $(PEERS)
export MPLCONFIGDIR := $(PEERS)/matplotlib
export OMP_NUM_THREADS := 1
export OPENBLAS_NUM_THREADS := 1
export POLARS_MAX_THREADS := 1
export PATH := $(DEPS)/build/bin:$(PATH):$(PEERS)/bin

.PHONY: bench
.DELETE_ON_ERROR:

SCAN_PARTS := $(filter-out simulator,$(ONLY))
bench: $(if $(SCAN_PARTS),$(PEERS)/.ready) $(if $(filter model large,$(ONLY)),$(YOLO)) \
       $(if $(filter simulator,$(ONLY)),$(BLENDER)/.ready)
ifneq ($(SCAN_PARTS),)
	$(PEERS)/bin/python run.py --build $(BUILD) --yolo $(YOLO) --rounds $(ROUNDS) $(SCAN_PARTS)
endif
ifneq ($(filter simulator,$(ONLY)),)
	LD_LIBRARY_PATH=$(BLENDER)/lib $(BLENDER)/bin/python simulator.py --build $(BUILD) --rounds $(ROUNDS)
endif

$(BLENDER)/.ready: environment-blender.yml
	rm -rf $(BLENDER)
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true $(CONDA) env create -q -p $(BLENDER) -f $<
	touch $@

$(PEERS)/.ready: environment.yml requirements.txt
	$(if $(CONDA),,$(error the peers come from conda-forge; install micromamba, mamba or conda))
	rm -rf $(PEERS)
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true CONDA_DEFAULT_CHANNELS=conda-forge \
	    $(CONDA) env create -q -p $(PEERS) -f environment.yml
	$(PEERS)/bin/python -m pip install -q --no-deps -r requirements.txt
	touch $@

$(YOLO): export_yolo.py $(PEERS)/.ready
	$(PEERS)/bin/python export_yolo.py $@
