# Each target first installs what it lacks. CMake alone works too: see CONTRIBUTING.md.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
FUZZ_SECONDS ?= 600

VENV := $(abspath $(BUILD))/venv
PYTHON := $(VENV)/bin/python
DEVELOP := -DKADAPT_TESTS=ON -DKADAPT_PYTHON=ON -DPython_EXECUTABLE=$(PYTHON)
CLANG := -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None
# This machine's instruction set alone: instrumenting all four takes minutes.
SANITIZE := -O1 -gline-tables-only -fno-sanitize-recover=all -DKADAPT_SANITIZED \
  -march=native -DHWY_COMPILE_ONLY_STATIC
export PATH := $(abspath $(BUILD))/bin:$(PATH)
export RC_PARAMS := seed=1 max_success=40
export PYTHONPATH := $(abspath $(BUILD))/python

# $(call compile,folder,options,targets)
define compile
cmake -S . -B $(1) -G Ninja --log-level=WARNING \
  -DCMAKE_CXX_COMPILER_LAUNCHER=$$(command -v ccache) $(2)
cmake --build $(1) -j $(JOBS) --target $(3)
endef

command_tests = PATH="$(abspath $(1))/bin:$$PATH" $(PYTHON) -m pytest -q -n $(JOBS) tests/command \
  -k 'not recordings and not docs $(2)'

.PHONY: all demo develop test lint sanitize tsan test-install soak fuzz bench docs wheel clean

all:
	@scripts/install-packages build
	$(call compile,$(BUILD),,kadapt_command)

demo: all
	@scripts/demo $(BUILD)/demo

$(VENV)/ready: requirements-dev.txt
	@scripts/install-packages python
	@echo "Installing the Python packages of $< into $(VENV)"
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install -q --disable-pip-version-check -r $<
	@touch $@

develop: $(VENV)/ready
	@scripts/install-packages build test
	$(call compile,$(BUILD),$(DEVELOP),all)

test: develop
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure
	$(PYTHON) -m pytest -q -n $(JOBS)

lint: $(VENV)/ready
	@scripts/install-packages build test bench sanitize lint
	cmake -S . -B $(BUILD)-lint --log-level=WARNING $(DEVELOP) -DKADAPT_BENCHMARKS=ON -DKADAPT_FUZZ=ON
	git ls-files '*.cpp' '*.hpp' | xargs clang-format --dry-run --Werror
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/ruff check .
	$(VENV)/bin/mypy
	$(PYTHON) scripts/check_includes.py
	$(PYTHON) scripts/tidy.py $(BUILD)-lint

sanitize: develop
	@scripts/install-packages build test sanitize
	$(call compile,$(BUILD)-asan,$(CLANG) -DKADAPT_TESTS=ON -DCMAKE_CXX_FLAGS='$(SANITIZE) \
	  -fsanitize=address -fsanitize=undefined',kadapt_tests kadapt_command)
	$(BUILD)-asan/bin/kadapt_tests --gtest_brief=1 --gtest_filter='-*Experiment*'
	$(call command_tests,$(BUILD)-asan)

# The OpenMP runtime is not instrumented; its tool Archer tells the sanitizer about its barriers.
# One test limits the size of files, which the sanitizer itself cannot bear.
tsan: export TSAN_OPTIONS = ignore_noninstrumented_modules=1 halt_on_error=1
tsan: develop
	@scripts/install-packages build test sanitize
	$(call compile,$(BUILD)-tsan,$(CLANG) -DKADAPT_TESTS=ON -DCMAKE_CXX_FLAGS='$(SANITIZE) \
	  -fsanitize=thread',kadapt_tests kadapt_command)
	$(BUILD)-tsan/bin/kadapt_tests --gtest_filter='*Thread*'
	$(call command_tests,$(BUILD)-tsan,and not write_that_fails)

test-install: develop
	tests/install/check $(BUILD)

soak: develop
	$(call compile,$(BUILD),,kadapt_soak)
	kadapt_soak

fuzz: $(VENV)/ready
	@scripts/install-packages build sanitize
	$(call compile,$(BUILD)-fuzz,$(CLANG) -DKADAPT_FUZZ=ON -DCMAKE_CXX_FLAGS='$(SANITIZE) \
	  -fsanitize=fuzzer-no-link -fsanitize=address -fsanitize=undefined',fuzz_table fuzz_npy fuzz_model)
	$(PYTHON) tests/fuzz/write_seeds.py $(BUILD)-fuzz/corpus
	cd $(BUILD)-fuzz && echo model table npy | OMP_NUM_THREADS=1 xargs -n 1 -P $(JOBS) sh -c \
	  'bin/fuzz_$$0 corpus/$$0 -max_total_time=$(FUZZ_SECONDS) -rss_limit_mb=4096 -timeout=60 -verbosity=0 -print_funcs=0 -print_final_stats=1'

bench: develop
	@scripts/install-packages bench
	$(PYTHON) -m pip install -q --disable-pip-version-check -r bench/requirements.txt
	$(call compile,$(BUILD),-DKADAPT_BENCHMARKS=ON,kadapt_bench)
	$(PYTHON) bench/report.py docs/performance.md

docs: develop
	$(PYTHON) scripts/write_reference.py >docs/reference.md
	$(PYTHON) tests/models/write.py tests/models/1
	cd docs/images && for example in ../../examples/*.py; do $(PYTHON) $$example || exit; done

wheel: $(VENV)/ready
	@scripts/install-packages build
	$(PYTHON) -m pip install -q --disable-pip-version-check auditwheel patchelf  # Debian's is too old
	rm -rf $(BUILD)/wheels
	PYTHONPATH= $(PYTHON) -m pip wheel -q --no-deps -w $(BUILD)/wheels . --config-settings=build-dir=$(BUILD)-wheel
	PATH="$(VENV)/bin:$$PATH" auditwheel repair -w dist $(BUILD)/wheels/*.whl

clean:
	rm -rf $(BUILD) $(BUILD)-lint $(BUILD)-asan $(BUILD)-tsan $(BUILD)-fuzz $(BUILD)-wheel dist
