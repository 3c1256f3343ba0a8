#!/usr/bin/env bash
# Install the built wheel with its aarch64 dependencies, read real clips with both interpreters
# under an emulated Cortex-A72, and compare with x86. It needs no root, but it does need:
#   - x86-64 Debian 12, whose apt sources supply the arm64 Python that Pi OS Bookworm has
#   - QEMU 8 or later (LiteRT crashes under Debian 12's 7.2): set QEMU to a qemu-aarch64,
#     or have micromamba on the PATH to fetch conda-forge's
#   - GRID clips in $LIPREAD_DATA/grid; CLIPS says how many to read
set -euo pipefail
cd "$(dirname "$0")/.."

work=${WORK:-$PWD/build/arm}
root=$work/root
grid=${LIPREAD_DATA:-../shared/data}/grid
uv=${UV:-.venv-uv/bin/uv}
qemu=${QEMU:-$work/qemu/bin/qemu-execve-aarch64}

refuse() {
    echo "test-arm.sh: $1" >&2
    exit 1
}

[ -d "$grid" ] || refuse "no GRID clips in $grid; set LIPREAD_DATA, and see lipread-train download"
grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release || refuse "it needs Debian 12, or its container"
command -v "$uv" >/dev/null || refuse "no uv at $uv; run make test-arm, or set UV"
mkdir -p "$work"

if ! command -v "$qemu" >/dev/null; then
    if [ -n "${QEMU:-}" ] || ! command -v micromamba >/dev/null; then
        refuse "it needs QEMU 8 or later: set QEMU to a qemu-aarch64, or install micromamba"
    fi
    micromamba create --quiet --yes --prefix "$work/qemu" -c conda-forge qemu-execve-aarch64
fi

if [ ! -f "$root/.unpacked" ]; then
    # apt with a state of its own: it downloads arm64 packages, and the system is not touched.
    mkdir -p "$work/apt/lists/partial" "$work/apt/archives/partial" "$root"
    touch "$work/apt/status"
    apt=(
        apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
        -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$work/apt" -o "Dir::Cache=$work/apt"
        -o "Dir::State::status=$work/apt/status"
    )
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends python3.11 libstdc++6
    for package in "$work"/apt/archives/*.deb; do
        dpkg -x "$package" "$root"
    done
    touch "$root/.unpacked"
fi

rm -rf "$work/dist" "$work/site"
"$uv" build --quiet --wheel --out-dir "$work/dist"
wheel=$(echo "$work"/dist/*.whl)
python=$("$uv" python find 3.11)

install() { # MACHINE INTERPRETER REQUIREMENT...
    "$uv" pip install --quiet --python "$python" --python-platform "$1-manylinux_2_36" \
        --target "$work/site/$1-$2" "${@:3}"
}
install aarch64 tflite_runtime "$wheel"
install aarch64 ai_edge_litert "${wheel}[litert]"
install x86_64 tflite_runtime "$wheel" tflite-runtime "numpy<2"
install x86_64 ai_edge_litert "$wheel" "numpy<2"
rm -r "$work/site/x86_64-tflite_runtime/ai_edge_litert" # It would be preferred.

# These can name a kernel for x86, which crashes OpenBLAS on ARM.
unset "${!OPENBLAS_@}"
emulated=("$qemu" -cpu cortex-a72 -L "$root" -E "PYTHONHOME=$root/usr" "$root/usr/bin/python3.11")
for interpreter in tflite_runtime ai_edge_litert; do
    readings=(-S scripts/arm_readings.py "$grid" --clips "${CLIPS:-8}" --interpreter "$interpreter")
    PYTHONPATH=$work/site/x86_64-$interpreter "$python" "${readings[@]}" >"$work/x86.json"
    PYTHONPATH=$work/site/aarch64-$interpreter "${emulated[@]}" "${readings[@]}" \
        --compare-with "$work/x86.json"
done
