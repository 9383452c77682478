@echo off
rem Makes dist\POSCatchup-Setup-VERSION.exe. Needs uv, and Inno Setup 6.4 or later.
setlocal
cd /d "%~dp0.."
uv venv -q --clear --python 3.12 dist\win32\env
if errorlevel 1 exit /b 1
uv pip install -q --python dist\win32\env -c constraints.txt -r pyproject.toml --group freeze
if errorlevel 1 exit /b 1
dist\win32\env\Scripts\python.exe build\make.py
exit /b %errorlevel%
