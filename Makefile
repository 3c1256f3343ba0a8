# Every target builds the environments it needs, with uv, which it installs beside them.
PYTHON ?= python3
LIPREAD_DATA ?= ../shared/data
export LIPREAD_DATA
# Without cached bytecode, every import of TensorFlow takes three times as long.
unexport PYTHONDONTWRITEBYTECODE

UV := .venv-uv/bin/uv
BIN := .venv/bin
RUNTIME := .venv-runtime/.installed
WORKSTATION := .venv/.installed
TFLITE := .venv-tflite/.installed
MEDIAPIPE := .venv-mediapipe/.installed
MEASURE := $(BIN)/python -m lipread_train.measure
MODELS := models/lipread_models

.PHONY: demo test test-arm lint bench results fitted ablations models matching close-up train chain report landmarks clean

demo: $(RUNTIME)
	.venv-runtime/bin/lipread demo --data "$(LIPREAD_DATA)" $(if $(VIDEO),"$(VIDEO)")

# The runtime's tests run on both interpreters.
test: $(WORKSTATION) $(TFLITE) $(MEDIAPIPE)
	$(BIN)/pytest
	.venv-tflite/bin/pytest tests/runtime --ignore-glob='*/web/test_page*'

test-arm: $(UV)
	scripts/test-arm.sh

lint: $(WORKSTATION)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(WORKSTATION) $(TFLITE) $(MEDIAPIPE)
	$(MEASURE).speed

# The rows for unseen speakers need the fold models that `make train` and `make matching` leave behind.
results: $(WORKSTATION)
	$(MEASURE).digits "$(LIPREAD_DATA)" $(addprefix --work ,$(wildcard build/training))
	$(MEASURE).strangers "$(LIPREAD_DATA)" $(addprefix --work ,$(wildcard build/chain))
	$(MEASURE).chains "$(LIPREAD_DATA)" $(addprefix --work ,$(wildcard build/chain))
	$(MEASURE).streams "$(LIPREAD_DATA)"
	$(MEASURE).phrases "$(LIPREAD_DATA)" $(addprefix --work ,$(wildcard build/matching))
	$(MEASURE).conversing "$(LIPREAD_DATA)" $(addprefix --work ,$(wildcard build/matching))
	$(MEASURE).taught "$(LIPREAD_DATA)"
	$(MEASURE).variants "$(LIPREAD_DATA)/grid"
	$(MEASURE).rooms "$(LIPREAD_DATA)" $(addprefix --work ,$(wildcard build/matching))
	$(MEASURE).landmarks "$(LIPREAD_DATA)"
	$(MEASURE).preparing "$(LIPREAD_DATA)/grid"

fitted: $(WORKSTATION)
	$(MEASURE).fitted "$(LIPREAD_DATA)" --work build/fitted

ablations: $(WORKSTATION)
	$(MEASURE).ablations "$(LIPREAD_DATA)/grid" --work build/ablations

models: $(WORKSTATION)
	$(BIN)/python -m lipread_convert.mtcnn $(MODELS)/mtcnn

matching: $(WORKSTATION)
	$(BIN)/python -m lipread_train.matching "$(LIPREAD_DATA)" --work build/matching --out $(MODELS)/matching
	$(MAKE) report

close-up: $(WORKSTATION)
	$(BIN)/python -m lipread_train.training.close_up "$(LIPREAD_DATA)/grid" "$(LIPREAD_DATA)/javanese" --out $(MODELS)/close_up.npy

train: $(WORKSTATION)
	$(BIN)/python -m lipread_train.training.shipping "$(LIPREAD_DATA)/grid" --work build/training --out $(MODELS)/digits
	$(MAKE) chain

chain: $(WORKSTATION)
	$(BIN)/python -m lipread_train.chain "$(LIPREAD_DATA)" $(MODELS)/digits --work build/chain
	$(MAKE) report

report: export LIPREAD_OTHER_PYTHON = .venv-tflite/bin/python
report: $(WORKSTATION) $(TFLITE)
	$(BIN)/python -m lipread_train.report.shipped "$(LIPREAD_DATA)" --out $(MODELS)/digits

landmarks: $(MEDIAPIPE)
	.venv-mediapipe/bin/lipread-train landmarks "$(or $(DATA),$(LIPREAD_DATA)/grid)"

clean:
	rm -rf .venv .venv-* build dist

$(UV):
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/pip install --quiet uv

VENV = $(UV) venv --quiet --allow-existing $(@D) --python
INSTALL = $(UV) pip install --quiet --python $(@D) --editable

$(RUNTIME): pyproject.toml | $(UV)
	$(VENV) $(PYTHON)
	$(INSTALL) .
	touch $@

$(WORKSTATION): pyproject.toml | $(UV)
	$(VENV) $(PYTHON)
	$(INSTALL) ".[train,web,mqtt,voice,classical]" --group dev
	touch $@

# What Pi OS Bookworm gets. tflite-runtime has no wheel past Python 3.11.
$(TFLITE): pyproject.toml | $(UV)
	$(VENV) 3.11
	$(INSTALL) ".[web,mqtt,voice]" --group test tflite-runtime "numpy<2"
	$(UV) pip uninstall --quiet --python $(@D) ai-edge-litert
	touch $@

$(MEDIAPIPE): pyproject.toml | $(UV)
	$(VENV) 3.11
	$(INSTALL) ".[mediapipe]"
	touch $@
