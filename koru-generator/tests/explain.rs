//! The optimizer's conformance cases reach the rewrites that they are about, and `koru explain` says so.

use koru_core::environment::Options;

const REMARKS: [(&str, &str); 14] = [
    ("deep-tail-call", "tor main:spin: its tail calls are a loop"),
    ("dropped-call-keeps-trap", "tor main:pay: a call of `share` is made in the first round that needs it"),
    ("dropped-call-keeps-trap", "tor main:halve: it has no loop and no recursion"),
    ("float-fold-order", "loop at line 6: no CPU dispatch: a float fold keeps its order"),
    ("guard-spares-fault", "tor main:weigh: loop at line 6: its guards are branch-free"),
    ("label-loop-counts", "tor main:run: loop at line 13: it counts its rounds"),
    ("memo-overlap", "tor main:rabbits: it is memoized, in a table of 8 slots"),
    ("narrow-division", "tor main:sum: loop at line 6: it divides in 32 bits"),
    ("narrow-sums", "tor main:bytes: loop at line 14: its sums run in narrow lanes"),
    ("scan-every-position", "tor main:ends: loop at line 6: it scans in chunks"),
    ("scan-every-position", "tor main:ends: loop at line 10: it scans in chunks"),
    ("stride-edges", "tor main:visit: loop at line 6: its guard is a stride"),
    ("stride-watched", "no stride: another arm, a tap, a check or `keep:` sees the skipped items"),
    ("tap-sees-every-call", "tor main:ways: it is not memoized: it is impure"),
];

#[test]
fn each_case_gets_its_rewrite_or_the_reason_against_it() {
    for (case, expected) in REMARKS {
        let path = format!("{}/../tests/conformance/optimizer/{case}.k", env!("CARGO_MANIFEST_DIR"));
        let compilation = koru_generator::compile(&std::fs::read_to_string(path).unwrap(), &Options::default());
        let lines = compilation.program.remarks.iter().map(|remark| format!("{}: {}\n", remark.heading, remark.text));
        let explained: String = lines.collect();
        assert!(explained.contains(expected), "{case} lacks `{expected}`:\n{explained}");
    }
}
