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
      - name: Take the signing certificate, if there is one
        env:
          CERTIFICATE: ${{ secrets.SIGN_CERTIFICATE }}
          PASSWORD: ${{ secrets.SIGN_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE) { exit 0 }
          $file = Join-Path $env:RUNNER_TEMP signing.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $signer = Import-PfxCertificate -FilePath $file -Password $password `
            -CertStoreLocation Cert:\CurrentUser\My | Where-Object HasPrivateKey
          Remove-Item $file
          Add-Content $env:GITHUB_ENV "SIGN_THUMBPRINT=$($signer.Thumbprint)"
      # The runner comes with the official Inno Setup, and with signtool.
      - run: build\windows.cmd
        shell: cmd
      - uses: actions/upload-artifact@v4
        with:
          name: POSCatchup-Setup-${{ github.ref_name }}
          path: dist/POSCatchup-Setup-*.exe
          if-no-files-found: error
