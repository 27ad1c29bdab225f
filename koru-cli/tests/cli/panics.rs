//! Where a program that fails says it did.

use crate::sandbox::Sandbox;

#[test]
fn a_panic_names_its_koru_file_and_line() {
    // The proc's string is two lines of the generated code, and looks like a place.
    let main = "import pick\nimport std/io\ntor one {} -> usize\nproc one { \"main.k:9\n\".len() - 8 }\none(): i |> pick:at(i: i + 1): n |> print.ln(\"{{ n:d }}\")\n";
    let pick = "pub tor at { i: usize } -> i64\n\nat -> [1, 2][i]\n";
    let sandbox = Sandbox::with(&[("main.k", main), ("pick.k", pick)]);
    sandbox
        .koru("run main.k")
        .said(101, &["panicked at pick.k:3:\nindex out of bounds: the len is 2 but the index is 2"]);
}
