//! Gates, the profiler, what the fold asks of its surroundings, and its limits.

use crate::sandbox::{Sandbox, finish};

const GATED: &str = r#"import std/comptime
import std/io
import std/taps

tor work {}
work = _

[debug] tap(work) |> print("debug ")
[release] tap(work) |> print("release ")
[flag(dry-run)|build(audit)] tap(work) |> print("either ")
[!flag(dry-run)] tap(work) |> print("wet ")

work() |> std/comptime:flag(name: "audit"): on |> std/comptime:env(name: "GREETING")
| found text |> print.ln("{{ on:any }} {{ text:s }}")
| missing |> print.ln("{{ on:any }}")
"#;

#[test]
fn gates_and_services_follow_the_build() {
    let sandbox = Sandbox::with(&[("gated.k", GATED)]);
    let run =
        |options: &str| finish(sandbox.command(&format!("run {options} gated.k")).env_remove("GREETING")).printed();
    assert_eq!(run(""), "wet debug false\n");
    assert_eq!(run("--release --flag dry-run"), "either release false\n");
    let greeted = finish(sandbox.command("run --flag audit gated.k").env("GREETING", "héllo")).printed();
    assert_eq!(greeted, "wet either debug true héllo\n");
}

#[test]
fn a_tap_that_sees_nothing_leaves_no_code() {
    let program = "import std/io\ntor idle {}\nidle = _\ntor step { n: i64 }\n| ok i64\n| bad\n\
        step = if(n > 2)\n| then => bad\n| else => ok n + 1\n\
        tor last { n: i64 }\nlast = print.ln(\"{{ n:d }}\")\n\
        for(0..4)\n! each i |> step(n: i as i64) |> step() |> last()\n    | bad |> print.ln(\"bad\")\n";
    let emitted = |tap: &str| {
        let text = format!("{program}{tap} -> *\n| Audit a |> print.ln(a.payload)\n");
        Sandbox::with(&[("main.k", if tap.is_empty() { program } else { &text })]).koru("emit main.k").printed()
    };
    let without_numbers = |code: String| code.replace(char::is_numeric, "");
    assert_eq!(emitted("[profile] step"), emitted(""));
    assert_eq!(without_numbers(emitted("idle")), without_numbers(emitted("")));
    assert_ne!(without_numbers(emitted("step")), without_numbers(emitted("")));
}

const PROFILED: &str = r#"[profile] import std/profiler
import std/panic
import std/time

tor nap {}
! tick usize
| woke
nap = for(0..1000)
! each i |> tick(i)
| done |> std/time:sleep-ms(ms: 30) => woke

tor leave {}
leave = _

[flag(named)] std/profiler:output(path: "named.json")

nap()
! tick _ |> _
| woke |> leave()

[flag(fails)] std/panic:die(msg: "late")
"#;

#[test]
fn the_profiler_writes_a_chrome_trace() {
    let sandbox = Sandbox::with(&[("nap.k", PROFILED)]);
    let run = |flags: &str| finish(sandbox.command(&format!("run {flags} nap.k")).env_remove("KORU_PROFILE"));
    let events = |file: &str| serde_json::from_str::<Vec<serde_json::Value>>(&sandbox.read(file)).unwrap();
    run("").printed();
    assert!(!sandbox.path("koru-profile.json").exists());

    run("--flag profile").printed();
    let trace = events("koru-profile.json");
    let names: Vec<_> = trace.iter().filter(|event| event["cat"] == "outcome").map(|event| &event["name"]).collect();
    assert_eq!(names, ["koru:start", "main:nap", "main:leave", "koru:end"]);
    assert!(trace.len() == 1004 && trace.iter().all(|event| event["ph"] == "X"));
    let number = |at: usize, key: &str| trace[at][key].as_f64().unwrap();
    assert!((1..1004).all(|at| number(at - 1, "ts") + number(at - 1, "dur") <= number(at, "ts") + 0.002));
    assert!(number(1001, "dur") >= 30_000.0);
    assert_eq!(trace[1001]["args"], serde_json::json!({ "branch": "woke", "destination": "main:leave" }));

    let failing = "--flag profile --flag named --flag fails";
    run(failing).said(101, &["late"]);
    assert_eq!(events("named.json").len(), 1003);

    let redirected = |path: &str| finish(sandbox.command(&format!("run {failing} nap.k")).env("KORU_PROFILE", path));
    redirected("chosen.json");
    assert_eq!(events("chosen.json").len(), 1003);
    assert_eq!(
        redirected("absent/trace.json").err.matches("cannot write the profile to `absent/trace.json`").count(),
        1
    );
}

#[test]
fn a_fold_without_end_names_its_flow_and_its_limit() {
    let spin = "tor turn { n: i64 }\n| again i64\n| done\nturn => again n\n\
        [comptime] #top turn(n: 0)\n| again n |> @top(n)\n| done |> _\n";
    let hoard = "[comptime] tor hoard { n: i64 } -> i64\n\
        hoard = cond([n; 100_000])\n| c all |> hoard(n: n + 1): rest -> rest + all[0]\nhoard(n: 0)\n";
    let sandbox = Sandbox::with(&[("spin.k", spin), ("hoard.k", hoard)]);
    sandbox.koru("check spin.k").said(1, &["KORU313", "`turn`", "more than 10000000 steps", "spin.k:5"]);
    sandbox.koru("check hoard.k").said(1, &["KORU313", "`hoard`", "more than 256 MiB", "hoard.k:4"]);
}
