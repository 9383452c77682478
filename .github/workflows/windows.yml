name: Windows

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: astral-sh/setup-uv@v6
      - run: uv venv --python 3.12
      - run: uv pip install --constraint constraints.txt --editable . --group dev
      - run: uv run pytest
        env:
          # Or `uv run` would resolve again, without the constraints.
          UV_NO_SYNC: "1"

  installer:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: astral-sh/setup-uv@v6
      - name: Check the tag against the app's version
        shell: bash
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'import app; print(app.__version__, end="")')"
      # A signing service needs a step here that installs its tool and signs in.
      # The runner comes with the official Inno Setup, and with signtool.
      - run: build\windows.cmd
        shell: cmd
        env:
          SIGN_COMMAND: ${{ secrets.SIGN_COMMAND }}
      - uses: actions/upload-artifact@v4
        with:
          name: POSCatchup-Setup-${{ github.ref_name }}
          path: dist/POSCatchup-Setup-*.exe
          if-no-files-found: error
