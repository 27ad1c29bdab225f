use crate::caught;
use crate::memory::leaks_nothing;

koru::koru! {
    [backend(zig)]
    import std/store

    state Yard

    std/store:new(till) { cash: 20[i64] }
    std/store:new(crates, capacity: 2) { kg: i64, label: char[8] }

    tor pay { amount: i64 } -> i64
    pay = std/store:stored { till.cash: till.cash + amount } -> till.cash

    tor stack { kg: i64, label: string } -> bool
    stack = std/store:insert(crates) { kg, label }
    | row _ -> true
    | full -> false

    tor list {}
    ! label string

    list = std/store:query(crates)
    ! query c |> label(c.label)
}

struct Labels(Vec<String>);

impl list::Handler for Labels {
    fn label(&mut self, label: &str) {
        self.0.push(label.into());
    }
}

#[test]
fn each_state_has_its_own_stores() {
    leaks_nothing(|| {
        let (mut first, mut second) = (Yard::new(), Yard::default());
        assert_eq!([pay(&mut first, 5), pay(&mut second, 1), pay(&mut first, 5)], [25, 21, 30]);
        assert_eq!(["figs", "yams", "nuts"].map(|label| stack(&mut first, 1, label)), [true, true, false]);
        let mut labels = Labels(Vec::new());
        list(&mut first, &mut labels);
        list(&mut second, &mut labels);
        assert_eq!(labels.0, ["figs", "yams"]);
    });
}

#[test]
fn a_state_moves_to_another_thread_and_outlives_a_trap() {
    let mut yard = Yard::new();
    assert!(caught(|| stack(&mut yard, 1, "far too long")).is_err());
    assert_eq!(std::thread::spawn(move || pay(&mut yard, 2)).join().unwrap(), 22);
}
