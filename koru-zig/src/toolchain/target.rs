//! Rust's target in Zig's words. Left to itself, Zig would compile for the very CPU that it runs on.

use crate::Error;

/// The features that both compilers have. `rust=zig` where the names differ by more than `.` and `_`.
const X86_FEATURES: &str = "adx aes avx avx2 avx512bitalg avx512bw avx512cd avx512dq avx512f avx512ifma avx512vbmi \
    avx512vbmi2 avx512vl avx512vnni avx512vpopcntdq bmi1=bmi bmi2 cmpxchg16b=cx16 f16c fma fxsr gfni lahfsahf=sahf lzcnt \
    movbe pclmulqdq=pclmul popcnt rdrand=rdrnd rdseed sha sse sse2 sse3 sse4.1 sse4.2 sse4a ssse3 vaes vpclmulqdq xsave";
const AARCH64_FEATURES: &str = "aes crc dotprod lse neon sha2 sha3";
const WASM_FEATURES: &str = "atomics simd128";

#[derive(Debug, Hash)]
pub struct Target {
    pub(super) triple: String,
    pub(super) cpu: String,
    pub(super) is_x86_64: bool,
    pub(super) has_libc: bool,
    /// `longjmp` can leave a Zig function there.
    pub(super) has_jumps: bool,
    /// `probe.zig` fits it.
    pub(super) probes: bool,
}

impl Target {
    /// `cfg` gives the values of one of rustc's options, with commas between them. `cpu` overrides its features.
    pub fn of(cfg: impl Fn(&str) -> Option<String>, cpu: Option<&str>) -> Result<Target, Error> {
        let [arch, os, env, abi, endian, features] = ["arch", "os", "env", "abi", "endian", "feature"]
            .map(|option| cfg(&format!("target_{option}")).unwrap_or_default());
        let unknown =
            || Error(format!("the Zig back end does not support the target {arch}-{os}; remove `[backend(zig)]`"));
        let zig_arch = match (&*arch, &*endian) {
            ("x86_64" | "x86" | "aarch64" | "arm" | "riscv64" | "loongarch64" | "wasm32", "little") | ("s390x", _) => {
                &arch
            }
            ("powerpc64", "little") => "powerpc64le",
            _ => return Err(unknown()),
        };
        let system = match (&*os, &*env) {
            ("linux", "gnu" | "musl") => format!("linux-{env}{}", if abi == "elfv2" { "" } else { &abi }),
            ("android", _) => format!("linux-android{abi}"),
            ("windows", "gnu" | "msvc") => format!("windows-{env}"),
            ("macos" | "freebsd" | "netbsd" | "wasi", _) => os.clone(),
            ("unknown", _) if arch == "wasm32" => "freestanding".into(),
            _ => return Err(unknown()),
        };
        Ok(Target {
            triple: format!("{zig_arch}-{system}"),
            cpu: cpu.map_or_else(|| baseline_with(&features, &arch), String::from),
            is_x86_64: arch == "x86_64",
            has_libc: system != "freestanding",
            has_jumps: arch != "wasm32",
            probes: arch == "x86_64" && !matches!(&*os, "macos" | "windows"),
        })
    }
}

/// Zig refuses a feature that it does not know, so those are left out.
fn baseline_with(features: &str, arch: &str) -> String {
    let shared = match arch {
        "x86" | "x86_64" => X86_FEATURES,
        "aarch64" => AARCH64_FEATURES,
        "wasm32" => WASM_FEATURES,
        _ => "",
    };
    let names = shared.split_whitespace().map(|names| names.split_once('=').unwrap_or((names, names)));
    let enabled = names.filter(|(rust, _)| features.split(',').any(|feature| feature == *rust));
    enabled.fold("baseline".into(), |cpu, (_, zig)| format!("{cpu}+{}", zig.replace('.', "_")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target([arch, os, env, abi]: [&str; 4], feature: &str) -> Result<Target, Error> {
        let options =
            [("arch", arch), ("os", os), ("env", env), ("abi", abi), ("endian", "little"), ("feature", feature)];
        Target::of(
            |name| options.iter().find(|(option, _)| name == format!("target_{option}")).map(|pair| pair.1.into()),
            None,
        )
    }

    #[test]
    fn targets_take_zigs_names() {
        let triple = |options| target(options, "").unwrap().triple;
        assert_eq!(triple(["x86_64", "linux", "musl", ""]), "x86_64-linux-musl");
        assert_eq!(triple(["arm", "linux", "gnu", "eabihf"]), "arm-linux-gnueabihf");
        assert_eq!(triple(["aarch64", "macos", "", ""]), "aarch64-macos");
        assert_eq!(triple(["wasm32", "unknown", "", ""]), "wasm32-freestanding");
        assert!(target(["avr", "none", "", ""], "").unwrap_err().0.contains("avr-none"));
    }

    #[test]
    fn features_are_renamed_or_dropped() {
        let target = target(["x86_64", "linux", "gnu", ""], "bmi1,crt-static,sse4.1").unwrap();
        assert_eq!(target.cpu, "baseline+bmi+sse4_1");
    }
}
