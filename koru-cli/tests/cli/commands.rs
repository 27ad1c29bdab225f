//! Each command on `.k` files.

use std::fs;

use crate::sandbox::{Sandbox, finish};

const WEIGH: &str = r#"import std/io

tor weigh { kg: i64 }
! ?tare
| light
| heavy i64
weigh = if(kg > 5)
| then => heavy kg
| else => light

tor post { kg: i64 }
post = std/io:print.ln("{{ kg:d }} kg")

weigh(kg: 7)
| light |> _
| heavy kg |> post(kg)
"#;

fn weigh() -> Sandbox {
    Sandbox::with(&[("weigh.k", WEIGH), ("faulty.k", &WEIGH.replace("| light |> _\n", ""))])
}

fn program(text: &str) -> Sandbox {
    Sandbox::with(&[("main.k", text)])
}

#[test]
fn run_writes_nothing_beside_the_source_and_follows_edits() {
    let sandbox = program(WEIGH);
    assert_eq!(sandbox.koru("run main.k").printed(), "7 kg\n");
    assert_eq!(sandbox.koru("run main.k").printed(), "7 kg\n");
    sandbox.write("main.k", WEIGH.replace("kg: 7", "kg: 8"));
    assert_eq!(sandbox.koru("run main.k").printed(), "8 kg\n");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn run_rebuilds_a_proc_that_reads_its_surroundings() {
    let sandbox = program("tor show {}\nproc show { println!(\"{}\", env!(\"SHADE\")) }\nshow()\n");
    for shade in ["red", "teal"] {
        assert_eq!(finish(sandbox.command("run main.k").env("SHADE", shade)).printed(), format!("{shade}\n"));
    }
}

#[test]
fn the_runtime_ignores_the_cargo_settings_around_it() {
    let sandbox = weigh();
    let settings = "[build]\nrustflags = ['-Cpanic=abort']\n[profile.release]\nlto = true\npanic = 'abort'\n";
    sandbox.write(".cargo/config.toml", settings);
    let mut first_run = sandbox.command("run weigh.k");
    assert_eq!(finish(first_run.env("KORU_CACHE_DIR", sandbox.path("a new cache"))).printed(), "7 kg\n");
}

#[test]
fn run_passes_on_arguments_and_the_status() {
    let body = r#"println!("{:?}", std::env::args().skip(1).collect::<Vec<_>>()); std::process::exit(7)"#;
    let sandbox = program(&format!("tor leave {{}}\nproc leave {{ {body} }}\nleave()\n"));
    let finished = sandbox.koru("run main.k --release -- -h é").said(7, &[]);
    assert_eq!(finished.out, "[\"--release\", \"--\", \"-h\", \"é\"]\n");
}

#[test]
fn runs_at_the_same_time_keep_apart() {
    let sandbox =
        &Sandbox::with(&[("0.k", &WEIGH.replace("kg: 7", "kg: 20")), ("1.k", &WEIGH.replace("kg: 7", "kg: 21"))]);
    std::thread::scope(|scope| {
        for number in [0, 1, 0, 1] {
            scope.spawn(move || {
                assert_eq!(sandbox.koru(&format!("run {number}.k")).printed(), format!("2{number} kg\n"))
            });
        }
    });
}

#[test]
fn release_wraps_and_sets_its_gate() {
    let sandbox = program(
        r#"import std/io
tor next { n: u8 } -> u8
next -> n + 1
[release] std/io:print.ln("release")
[flag(loud)] std/io:print.ln("loud")
for(255..256)
! each i |> next(n: @intCast(i)): n |> std/io:print.ln("{{ n:d }}")
"#,
    );
    assert_eq!(sandbox.koru("run --flag loud main.k").said(101, &["overflow"]).out, "loud\n");
    assert_eq!(sandbox.koru("run --release main.k").printed(), "release\n0\n");
}

#[test]
fn build_writes_an_executable_and_spares_sources() {
    let sandbox = weigh();
    for _ in 0..2 {
        assert_eq!(sandbox.koru("build weigh.k -o scale").printed(), "");
        assert_eq!(finish(&mut sandbox.tool(sandbox.path("scale"))).printed(), "7 kg\n");
    }
    sandbox.koru("build weigh.k -o faulty.k").said(2, &["names a source file"]);
    sandbox.koru("build faulty.k -o never").said(1, &["error[KORU022]"]);
    assert!(!sandbox.path("never").exists());
}

#[test]
fn a_fault_reads_as_rustc_would_write_it() {
    let finished = weigh().koru("check weigh.k faulty.k").said(1, &["help: add `| light"]);
    let lines: Vec<_> = finished.err.lines().collect();
    assert!(lines[0].starts_with("error[KORU022]: "), "{lines:#?}");
    assert_eq!(lines[1..4], ["  --> faulty.k:14:1", "   |", "14 | weigh(kg: 7)"]);
    assert!(lines[4].starts_with("   | ^^^^^"), "{lines:#?}");
    assert_eq!(finished.out, "");
}

#[test]
fn check_needs_no_compiler_and_a_warning_does_not_fail_it() {
    let sandbox = weigh();
    sandbox.write("draft.k", format!("[prototype]\n{}", sandbox.read("faulty.k")));
    assert_eq!(finish(sandbox.command("check weigh.k").env("PATH", "")).printed(), "");
    assert!(sandbox.koru("check draft.k").said(0, &[]).err.starts_with("warning["));
    sandbox.koru("check --release draft.k").said(1, &["error[KORU029]"]);
}

#[test]
fn a_wrong_call_has_status_2() {
    let sandbox = weigh();
    sandbox.write("lib.rs", "");
    for call in ["", "polish", "check", "check absent.k", "check .", "run lib.rs", "build weigh.k", "explain KORU999"] {
        let finished = sandbox.koru(call).said(2, &[]);
        assert!(finished.out.is_empty() && !finished.err.is_empty(), "{call}: {finished:?}");
    }
}

#[test]
fn a_file_that_is_not_text_is_named() {
    let sandbox = weigh();
    sandbox.write("latin.k", b"// caf\xe9\n");
    for command in ["check", "fmt", "run"] {
        sandbox.koru(&format!("{command} latin.k")).said(1, &["latin.k", "UTF-8"]);
    }
}

#[test]
fn help_lists_every_command() {
    let sandbox = weigh();
    let help = sandbox.koru("--help").printed();
    for command in ["run", "build", "check", "emit", "explain", "test", "fmt", "graph"] {
        assert!(help.contains(&format!("\n  {command} ")), "{help}");
        assert!(sandbox.koru(&format!("{command} --help")).printed().contains(&format!("Usage: koru {command}")));
    }
}

#[test]
fn colour_stays_out_of_pipes_unless_it_is_asked_for() {
    let sandbox = weigh();
    assert!(!sandbox.koru("check faulty.k").err.contains('\x1b'));
    assert!(finish(sandbox.command("check faulty.k").env("CLICOLOR_FORCE", "1")).err.contains("\x1b["));
}

#[test]
fn control_characters_of_a_source_stay_off_the_terminal() {
    let sandbox = program("absent(\"\x1b[2J\") // \x1b]0;title\x07\n\x1b");
    let finished = finish(sandbox.command("check main.k").env("CLICOLOR_FORCE", "1")).said(1, &[]);
    assert!(!finished.err.contains("\x1b[2J") && !finished.err.contains("\x1b]"), "{:?}", finished.err);
}

#[test]
fn a_closed_pipe_ends_things_quietly() {
    let sandbox = weigh();
    for call in ["emit weigh.k", "graph weigh.k", "explain KORU022", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(finish(sandbox.command(call).stdout(writer)).printed(), "", "{call}");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    finish(sandbox.command("check faulty.k").stderr(writer)).said(1, &[]);
}

#[test]
fn emit_prints_formatted_code_of_either_language() {
    let sandbox = weigh();
    let rust = sandbox.koru("emit weigh.k").printed();
    assert!(syn::parse_file(&rust).is_ok() && rust.contains("fn main() {\n"), "{rust}");
    let zig = sandbox.koru("emit --backend zig weigh.k").printed();
    assert!(zig.contains("fn tor_weigh("), "{zig}");
}

#[test]
fn emit_shows_what_each_stage_did() {
    let sandbox = program(
        r#"import std/io
[comptime] tor square { n: i64 } -> i64
square -> n * n
tor post { kg: i64 }
post = std/io:print.ln("{{ kg:d }}")
post -> *
| done |> std/io:print.ln("tapped")
square(n: 12): kg |> post(kg)
"#,
    );
    let flows = |stage: &str| {
        let listing = sandbox.koru(&format!("emit --stage {stage} main.k")).printed();
        listing.split("\n\n").find(|part| part.starts_with("flows")).unwrap().to_string()
    };
    let (folded, tapped) = (flows("fold"), flows("taps"));
    assert!(folded.contains("144") && !folded.contains("square"), "{folded}");
    assert!(folded.contains("taps see post") && !tapped.contains("taps see post"), "{tapped}");
    assert!(flows("optimize").contains("144"));
}

#[test]
fn explain_prints_a_page_without_its_markup() {
    let page = weigh().koru("explain KORU022").printed();
    assert!(page.starts_with("KORU022: ") && !page.contains("```"), "{page}");
    assert!(page.contains("Wrong:\n\n    import") && page.contains("Right:\n\n    import"), "{page}");
}

#[test]
fn graph_draws_tors_branches_calls_and_taps() {
    let sandbox = program(&format!("{WEIGH}\nweigh -> *\n| heavy kg |> post(kg)\n"));
    let diagram = sandbox.koru("graph main.k").printed();
    let node = |label: &str| {
        let declaration = diagram[..diagram.find(label).unwrap()].rsplit(' ').next().unwrap();
        declaration.chars().take_while(char::is_ascii_alphanumeric).collect::<String>()
    };
    let [start, weigh, tare, heavy, post, tap] =
        ["\"start", "\"weigh", "\"! tare", "\"| heavy", "\"post", "\"tap weigh"].map(node);
    assert!(diagram.starts_with("flowchart LR\n"));
    for edge in [
        format!("{start} ==> {weigh}\n"),
        format!("{weigh} -.-> {tare}{{"),
        format!("{weigh} --> {heavy}("),
        format!("{heavy} ==> {post}\n"),
        format!("{heavy} -.-o {tap}\n"),
        format!("{tap} ==> {post}\n"),
    ] {
        assert!(diagram.contains(&edge), "no `{edge}` in\n{diagram}");
    }
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let sandbox = weigh();
    let code = sandbox.koru("emit weigh.k").printed();
    for text in
        [WEIGH.replace('\n', "\r\n"), format!("\u{feff}{WEIGH}"), WEIGH.replace('\n', " \t\n"), WEIGH.trim().into()]
    {
        sandbox.write("weigh.k", &text);
        assert_eq!(sandbox.koru("emit weigh.k").printed(), code, "{text:?}");
        sandbox.koru("fmt weigh.k").printed();
        assert_eq!(sandbox.read("weigh.k"), WEIGH);
    }
}

#[test]
fn a_lone_carriage_return_cannot_hide_code_in_a_comment() {
    let sandbox = program(&format!("// Parcels\n{WEIGH}").replace('\n', "\r"));
    sandbox.koru("check main.k").said(1, &["error[PARSE001]", "main.k:1:11", "carriage return"]);
}

#[test]
fn fmt_check_changes_nothing_and_a_broken_file_is_left_alone() {
    let (untidy, broken) = (WEIGH.replace("kg: 7", "kg:7"), WEIGH.replace("kg: 7", "kg:  ("));
    let sandbox = Sandbox::with(&[("tidy.k", WEIGH), ("untidy.k", &untidy), ("broken.k", &broken)]);
    assert_eq!(sandbox.koru("fmt --check tidy.k").printed(), "");
    sandbox.koru("fmt --check tidy.k untidy.k").said(1, &["untidy.k:14"]);
    assert_eq!(sandbox.read("untidy.k"), untidy);
    sandbox.koru("fmt broken.k untidy.k").said(1, &["error[PARSE004]"]);
    assert_eq!((sandbox.read("broken.k"), sandbox.read("untidy.k")), (broken, WEIGH.into()));
}
