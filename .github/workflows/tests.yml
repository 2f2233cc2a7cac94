name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  SDL_VIDEODRIVER: dummy
  SDL_AUDIODRIVER: dummy

jobs:
  tests:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}, ${{ matrix.pygame }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        pygame: [pygame, pygame-ce]
        include:
          - pygame: pygame
            python: "3.11"
          - pygame: pygame-ce
            python: "3.13"
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Run the tests
        run: |
          python -m pip install -e ".[${{ matrix.pygame }},test]"
          pytest
      - name: Build the demo with PyInstaller, and run it
        run: |
          # PyInstaller cannot see into an editable install.
          python -m pip uninstall -y ecs-aircraft
          python -m pip install . pyinstaller
          pyinstaller --name island-rescue demo/__main__.py
          dist/island-rescue/island-rescue --autoplay --seconds 4 --screenshot frame.png --record sound.wav

  all-checks:
    name: Every check, on the oldest Python
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # .ci/run installs from a clone of the checkout.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: .ci/run
