#!/bin/sh
# Runs the tests with Windows' own Python and wheels, under Wine. Arguments go to pytest.
# It needs Debian's wine64, which it installs when run as root, and micromamba.
set -eu
cd "$(dirname "$0")/.."
home=$PWD/.venv-windows
site=$home/python/Lib/site-packages
export WINEPREFIX="$home/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe=d"

if ! command -v wine >/dev/null; then
    [ "$(id -u)" = 0 ] || { echo "Install Wine first: sudo apt-get install wine wine64" >&2; exit 1; }
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine wine64
fi

if [ -z "$(find "$home/ready" -newer pyproject.toml -newer tools/windows.txt -newer tools/test-windows.sh 2>/dev/null)" ]; then
    if [ ! -f "$home/python/python.exe" ]; then
        command -v micromamba >/dev/null || { echo "Install micromamba first." >&2; exit 1; }
        micromamba create --yes --quiet --prefix "$home/python" --platform win-64 \
            --channel conda-forge python=3.12
        rm -f "$home/python/DLLs/_wmi.pyd" # Wine 8 cannot run it
    fi
    .venv/bin/python -m pip install --quiet --disable-pip-version-check uv
    .venv/bin/uv pip install --quiet --target "$site" --python .venv/bin/python \
        --python-platform x86_64-pc-windows-msvc --python-version 3.12 \
        --constraint tools/windows.txt --requirement pyproject.toml --extra qt --extra test
    # Dask waits for two equal readings of Windows' coarse clock. Wine's is too fine to give them.
    sed -i 's/^if WINDOWS and sys.version_info < (3, 13):/if False:/' "$site/distributed/metrics.py"
    # Wine 8 aborts in CopyFile2, which shutil can do without.
    echo 'import _winapi; vars(_winapi).pop("CopyFile2", None)' > "$site/wine.pth"
    wine winecfg -v win10
    touch "$home/ready"
fi

# The add-on is found in the checkout, by its metadata there.
printf 'Z:%s\n' "$PWD" > "$site/modeleval.pth"
# Wine's folder of fonts is empty.
cp /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf /usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf \
    /usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf "$WINEPREFIX/drive_c/windows/Fonts"
# Python under Wine needs a pipe for its output, and no input.
status=$home/status
{
    wine "$home/python/python.exe" -m pytest --numprocesses 2 --dist worksteal "$@" </dev/null 2>&1 &&
        echo 0 >"$status" || echo 1 >"$status"
} | cat
exit "$(cat "$status")"
