//! Fish that graze, breed and starve in a pond. Koru keeps the stores, and Rust drives the days and rolls the dice:
//! `cargo run -p koru-example-pond`.
#![forbid(unsafe_code)]

use koru::koru;

koru! {
    import std/grid
    import std/indexes
    import std/store

    state Pond

    const { side: 16, thickest: 6 }

    std/grid:new(bed, dimensions: 16x16) { weed: 3[i32] }
    std/store:new(records) { born: u32, died: u32 }

    std/store:new(fish, capacity: 500) { tag: u32, x: usize, y: usize, energy: 8[i32] }
    ! inserted _ |> std/store:stored { records.born: records.born + 1 }
    ! removed _ |> std/store:stored { records.died: records.died + 1 }

    std/indexes:store(fish, tag)

    [name(starve)|depends_on(graze)]std/store:rule(fish)
    ! row f when f.energy <= 0 |> std/store:take(fish[f])
        | item _ |> _

    [name(graze)]std/store:rule(fish)
    ! row f |> std/store:stored { f.energy: f.energy + bed[f.x, f.y].weed - 2 }
        |> std/grid:stored { bed[f.x, f.y].weed: 0 }

    /// Puts a young fish in the pond, if there is room.
    tor release { x: usize, y: usize }
    | tagged u32
    | crowded

    release = std/store:insert(fish) { tag: records.born, x, y }
    | row _ => tagged records.born - 1
    | full => crowded

    /// One day. It asks for the way that each fish swims, and gives the number that are left.
    tor day {} -> usize
    ! heading -> u8

    day = std/store:query(fish)
    ! query f |> heading(): way
        |> std/store:stored { f.x: (f.x + side - 1 + (way % 3) as usize) % side, f.y: (f.y + side - 1 + (way / 3 % 3) as usize) % side }
    |> std/store:stripe(fish) |> breed() |> regrow()
    -> fish.len

    tor breed {}
    breed = std/store:query(fish)
    ! query f when f.energy > 20 |> release(f.x, f.y)
        | tagged _ |> std/store:stored { f.energy: f.energy - 12 }
        | crowded |> _

    tor regrow {}
    regrow = std/grid:sweep(bed)
    ! sweep patch |> std/grid:stored { patch.weed: @min(patch.weed + 1, thickest) }

    /// Looks a fish up through the index.
    tor find { tag: u32 }
    | swimming { x: usize, y: usize, energy: i32 }
    | gone

    find = std/store:query(fish)
    ! first f when f.tag == tag => swimming { f.x, f.y, f.energy }
    | none => gone

    tor totals {} -> { born: u32, died: u32 }
    totals -> { records.born, records.died }
}

/// A xorshift generator.
struct Dice(u64);

impl day::Handler for Dice {
    fn heading(&mut self) -> u8 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % 9) as u8
    }
}

fn stocked() -> Pond {
    let mut pond = Pond::new();
    for place in [2, 7, 12] {
        assert!(matches!(release(&mut pond, place, place), release::Outcome::Tagged(_)));
    }
    pond
}

fn main() {
    let (mut pond, mut dice) = (stocked(), Dice(7));
    for today in 1..=100 {
        let alive = day(&mut pond, &mut dice);
        if today % 10 == 0 {
            println!("day {today:>3}: {alive:>3} {}", "#".repeat(alive / 4));
        }
    }
    let totals::Output { born, died } = totals(&mut pond);
    println!("{born} born, {died} died");
    match find(&mut pond, 0) {
        find::Outcome::Swimming(first) => {
            println!("the first fish is at {}, {} with energy {}", first.x, first.y, first.energy);
        }
        find::Outcome::Gone => println!("the first fish is gone"),
    }
}

#[test]
fn the_records_and_the_index_agree_with_the_rows() {
    let (mut pond, mut dice) = (stocked(), Dice(7));
    let alive = (0..200).map(|_| day(&mut pond, &mut dice)).last().unwrap();
    let totals::Output { born, died } = totals(&mut pond);
    assert!(died > 0 && alive > 3);
    assert_eq!((born - died) as usize, alive);
    assert_eq!((0..born).filter(|&tag| matches!(find(&mut pond, tag), find::Outcome::Swimming(_))).count(), alive);
}

#[test]
fn each_pond_is_its_own_world() {
    let (mut first, mut second) = (stocked(), Pond::default());
    assert_eq!((day(&mut first, &mut Dice(1)), day(&mut second, &mut Dice(1))), (3, 0));
}
