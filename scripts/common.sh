# Shared by the scripts, which source it. It leaves them at the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export PYTHONPATH=$PWD/tools
# Debian's packages install for Debian's interpreter, whatever else comes first on the path.
python() { PATH=/usr/bin:$PATH command python3 "$@"; }

preset=${RELANE_PRESET:-release}

# build ON|OFF [TARGET...]: builds the preset, configured with or without the tests.
build() {
  local flags=(--preset "$preset" -DRELANE_BUILD_TESTS="$1" --log-level=WARNING)
  if command -v ccache >/dev/null; then flags+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  cmake "${flags[@]}" >/dev/null
  shift
  cmake --build --preset "$preset" --parallel "$(nproc)" --target "${@:-all}" >&2
}
