//! The sieve of Eratosthenes on a grid: `cargo run -p koru-example-sieve`.
#![forbid(unsafe_code)]

use koru::koru;

#[derive(Debug, PartialEq)]
struct Census {
    primes: u32,
    twins: u32,
    largest: usize,
}

/// The primes below a million. The grid and the store live for this one evaluation.
fn census() -> Census {
    koru! {
        import std/grid
        import std/store

        const { size: 1_000_000 }

        std/grid:new(numbers, size: 1_000_000) { composite: false[bool] }
        std/store:new(found) { primes: u32, twins: u32, largest: usize }

        tor strike { prime: usize }
        strike = for(prime..(size - 1) / prime + 1)
        ! each factor |> std/grid:stored { numbers[prime * factor].composite: true }

        std/grid:stored { numbers[0].composite: true, numbers[1].composite: true }

        for(2..1000)
        ! each prime when !numbers[prime].composite |> strike(prime)

        std/grid:sweep(numbers)
        ! sweep number when !number.composite |> std/store:stored { found.primes: found.primes + 1 }

        std/grid:for(2..size, numbers)
        ! each n when !numbers[n].composite
            |> std/store:stored { found.largest: n, found.twins: found.twins + u32::from(!numbers[n - 2].composite) }
        | done -> Census { primes: found.primes, twins: found.twins, largest: found.largest }
    }
}

fn main() {
    let Census { primes, twins, largest } = census();
    println!("{primes} primes below a million, with {twins} twin pairs; the largest is {largest}");
}

#[test]
fn the_census_matches_the_known_counts() {
    assert_eq!(census(), Census { primes: 78_498, twins: 8_169, largest: 999_983 });
}
