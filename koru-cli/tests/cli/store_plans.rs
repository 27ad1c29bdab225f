//! The store part of `koru explain`.

use crate::sandbox::Sandbox;

const PROGRAM: &str = "\
import std/store
import std/indexes
std/store:new(wanted) { code: i64, seen: i64 }
std/store:new(crates, capacity: 64) { code: i64, kg: f64 }
std/indexes:store(crates, code)
tor note {}
note = std/store:stored { wanted.seen: wanted.seen + 1 }
tor restock {}
restock = std/store:insert(crates) { code: 1, kg: 1.0 }
tor listed {}
! seen i64
listed = std/store:query(crates)
! query c when c.code == 1 |> seen(c)
std/store:query(crates)
! first c when c.code == 12 |> restock()
| none |> _
std/store:query(crates)
! query { [row]crate, [id]h } when wanted.code == crate.code |> note() |> std/store:stored { crate.kg: 0.0 }
std/store:query(crates)
! first c when c.code == 12 and c.kg > 1.0 |> note()
| none |> _
std/store:query(crates)
! query c when c.code == c |> note()
std/store:query(crates)
! query c when c.code == 1 |> restock()
std/store:query(crates)
! query c when c.code == 1 |> std/store:stored { c.code: 2 }
std/store:query(crates)
! query c when c.code == wanted.seen |> note()
std/store:stripe(crates)
listed()
! seen h |> std/store:stored { crates[h].code: 3 }
";

const PLANS: &str = "\
store wanted
  capacity = 1
  columns = 2
store crates
  capacity = 64
  columns = 2
  index = code
  query[0] = ! query c — sweep (line 12)
  query[1] = ! first c — index lookup on code (line 14)
  query[2] = ! query crate — index membership on code (line 17)
  query[3] = ! first c — sweep, stops at first match (line 19)
  query[4] = ! query c — sweep (line 22)
  query[5] = ! query c — sweep (line 24)
  query[6] = ! query c — sweep (line 26)
  query[7] = ! query c — sweep (line 28)
  query[8] = stripe — sweep (line 30)
";

#[test]
fn each_site_has_the_plan_that_its_code_follows() {
    let sandbox = Sandbox::with(&[("main.k", PROGRAM)]);
    let explained = sandbox.koru("explain main.k").printed().replace("\n\n", "\n");
    assert!(explained.starts_with(PLANS), "{explained}");
    let lowered = sandbox.koru("emit --stage lower main.k").printed();
    assert_eq!(lowered.matches("seek-crates(").count(), 2, "{lowered}");
}
