//! What a whole program does with its streams and files: order, prompts, and output that outlives a failure.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

/// One program serves every test, since each build starts rustc. Its first argument picks the job.
const PROGRAM: &str = r#"
import std/args
import std/fs
import std/io

tor say { what: string }
proc say { println!("{what}"); }

tor bracket {}
! inside
proc bracket { print!("<"); inside!(); print!(">"); }

tor quit { status: i32 }
proc quit { std::process::exit(status) }

tor abort {}
[pure] proc abort { std::process::abort() }

tor copy { path: string }
copy = std/fs:read-lines(path)
! line l |> print.ln("[{{ l:s }}]")
| done n |> print.ln("{{ n:d }} lines")
| failed why |> print.ln(why)

std/args:rest(): arguments |> print.ln("start") |> cond(arguments[0])
| c job when job == "endless" |> for(0..1_000_000_000)
    ! each i |> print.ln("line {{ i:d }}")
| c job when job == "index" |> print.ln("kept") |> print.ln("never {{ arguments[job.len]:s }}")
| c job when job == "abort" |> print.ln("kept") |> abort()
| c job when job == "exit" |> print.ln("kept") |> quit(status: 7)
| c job when job == "mixed" |> print("a") |> say(what: "b") |> eprint.ln("c") |> print("d") |> bracket()
    ! inside |> print("e")
| c job when job == "prompt" |> print("name? ") |> std/io:read-lines()
    ! line name |> print("hello {{ name:s }}\nname? ")
    | done _ |> _
    | failed why |> print.ln(why)
| c job when job == "write" |> std/fs:write-file(path: arguments[1], content: "one\r\ntwo")
    | written |> copy(path: arguments[1])
    | failed why |> print.ln(why)
| c _ |> copy(path: arguments[1])
"#;

fn program(arguments: &[&str]) -> Command {
    static EXECUTABLE: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let (source, executable) = (folder.join("streams.k"), folder.join("streams.exe"));
        fs::write(&source, PROGRAM).unwrap();
        let mut koru = Command::new(env!("CARGO_BIN_EXE_koru"));
        koru.env("KORU_CACHE_DIR", folder.join("cache")).arg("build").arg(source).arg("-o").arg(&executable);
        assert!(koru.status().unwrap().success());
        executable
    });
    let mut command = Command::new(&*EXECUTABLE);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(arguments: &[&str]) -> (String, String, Option<i32>) {
    let Output { stdout, stderr, status } = program(arguments).output().unwrap();
    (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap(), status.code())
}

/// Standard output and standard error, through one pipe.
fn both_streams(arguments: &[&str]) -> String {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut child = program(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    let text = std::io::read_to_string(&mut reader).unwrap();
    child.wait().unwrap();
    text
}

#[test]
fn a_closed_pipe_ends_the_program_with_a_message() {
    let mut child = program(&["endless"]).spawn().unwrap();
    let first: Vec<_> = BufReader::new(child.stdout.take().unwrap()).lines().take(2).map(Result::unwrap).collect();
    let end = child.wait_with_output().unwrap();
    assert_eq!(first, ["start", "line 0"]);
    assert_eq!(end.status.code(), Some(101));
    assert!(String::from_utf8_lossy(&end.stderr).contains("cannot write to standard output"));
}

#[test]
fn a_fault_follows_the_earlier_output_and_prints_no_half_line() {
    let text = both_streams(&["index"]);
    assert!(text.starts_with("start\nkept\n") && text.contains("out of") && !text.contains("never"), "{text}");
}

#[test]
fn an_exit_in_a_proc_keeps_the_earlier_output() {
    assert_eq!(run(&["exit"]), ("start\nkept\n".into(), String::new(), Some(7)));
}

/// A stack overflow and a failed allocation end in the same way.
#[test]
#[cfg(unix)]
fn an_abort_keeps_the_earlier_output() {
    assert_eq!(run(&["abort"]), ("start\nkept\n".into(), String::new(), None));
}

#[test]
fn templates_keep_their_order_with_procs_and_standard_error() {
    assert_eq!(both_streams(&["mixed"]), "start\nab\nc\nd<e>");
}

#[test]
fn each_prompt_is_written_before_the_program_waits() {
    let mut child = program(&["prompt"]).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    for (prompt, answer) in [("start\nname? ", "Åsa\n"), ("hello Åsa\nname? ", "Bo\r\n"), ("hello Bo\nname? ", "")] {
        let mut seen = vec![0; prompt.len()];
        output.read_exact(&mut seen).unwrap();
        assert_eq!(seen, prompt.as_bytes());
        input.write_all(answer.as_bytes()).unwrap();
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_written_file_reads_back_and_a_bad_one_ends_in_failed() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).into_os_string().into_string().unwrap();
    fs::write(path("latin"), b"good\nbad \xe9\nlater\n").unwrap();
    assert_eq!(run(&["write", &path("é.txt")]).0, "start\n[one]\n[two]\n2 lines\n");
    assert_eq!(run(&["write", &path("no/folder")]).0, "start\nFile not found\n");
    assert_eq!(run(&["read", &path("latin")]).0, "start\n[good]\nNot valid UTF-8\n");
    assert_eq!(run(&["read", &path("absent")]).0, "start\nFile not found\n");
}

#[test]
#[cfg(unix)]
fn an_argument_that_is_not_utf8_is_named() {
    use std::os::unix::ffi::OsStrExt;

    let end = program(&["read"]).arg(std::ffi::OsStr::from_bytes(b"caf\xe9")).output().unwrap();
    assert!(String::from_utf8_lossy(&end.stderr).contains("argument 2 is not valid UTF-8"));
}
