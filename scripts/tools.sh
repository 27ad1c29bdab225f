# Sourced from the root of the repository. Each function finds a tool, or installs it under target/tools.
tools="$PWD/target/tools"
export PATH="$PATH:$tools/bin:$tools/python/ziglang"

find_zig() {
    if [ -z "${ZIG:-}" ] && ! command -v zig >/dev/null; then
        python3 -m pip install --quiet --disable-pip-version-check --target "$tools/python" 'ziglang==0.17.*'
    fi
}

find_cargo_expand() {
    if ! command -v cargo-expand >/dev/null; then
        cargo install cargo-expand --locked --debug --root "$tools"
    fi
}
