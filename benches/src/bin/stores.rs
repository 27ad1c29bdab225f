//! Stores against `hecs`, a `Vec` of structs and `HashMap`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use koru_benches::{Row, Table, black_box, noise, ratio};

koru::koru! {
    import std/store

    state Bodies

    std/store:new(bodies, capacity: 1_000_000) {
        x: f32, y: f32, vx: f32, vy: f32
        mass: i64, id: i64, charge: 0.0[f64], spin: 0.0[f64], age: 0[i64], tag: 0[i64]
    }

    tor spawn { id: i64, mass: i64, vx: f32, vy: f32 } -> i64
    spawn = std/store:insert(bodies) { x: 0.0, y: 0.0, vx, vy, mass, id }
    | row handle -> handle
    | full -> 0

    tor despawn { handle: i64 } -> i64
    despawn = std/store:take(bodies[handle])
    | item body -> body.mass

    tor advance {} -> usize
    advance = std/store:query(bodies)
    ! query b |> std/store:stored { b.x: b.x + b.vx, b.y: b.y + b.vy }
    -> bodies.len

    tor heavy { least: i64 } -> i64
    heavy = capture { sum: 0 }
    ! as cell |> std/store:query(bodies)
        ! query b when b.mass > least |> captured { sum: cell.sum + b.mass }
    | captured last -> last.sum
}

koru::koru! {
    import std/store
    import std/indexes

    state Accounts

    std/store:new(accounts, capacity: 1_000_000) { id: i64, cents: i64 }
    std/indexes:store(accounts, id)

    tor open { id: i64, cents: i64 }
    open = std/store:insert(accounts) { id, cents }

    tor balance { id: i64 } -> i64
    balance = std/store:query(accounts)
    ! first a when a.id == id -> a.cents
    | none -> 0

    tor close { id: i64 } -> i64
    close = std/store:query(accounts)
    ! first a when a.id == id |> std/store:take(accounts[a])
        | item account -> account.cents
    | none -> 0
}

#[derive(Clone, Copy)]
struct Position(f32, f32);
#[derive(Clone, Copy)]
struct Velocity(f32, f32);
#[derive(Clone, Copy)]
struct Mass(i64);

/// The fields that no sweep here reads.
#[derive(Clone, Copy)]
struct Rest([i64; 5]);

#[derive(Clone, Copy)]
struct Body(Position, Velocity, Mass, Rest);

const ROW_BYTES: usize = size_of::<Body>();
const SIZES: [(&str, usize); 2] = [("10k", 10_000), ("1M", 1_000_000)];

fn main() {
    let mut table = Table::new("Stores: rows of 64 bytes");
    for (size, rows) in SIZES {
        sweeps(&mut table, size, &random_bodies(rows));
    }
    for (size, rows) in SIZES {
        churn(&mut table, size, &random_bodies(rows));
    }
    table.print();

    let mut table = Table::new("An index on random keys");
    for (size, rows) in SIZES {
        lookups(&mut table, size, rows);
    }
    table.print();
    memory();
}

fn random_bodies(rows: usize) -> Vec<Body> {
    let body = |word: u64| {
        let velocity = Velocity(f32::from(word as u8), f32::from((word >> 8) as u8));
        Body(Position(0.0, 0.0), velocity, Mass((word >> 54) as i64), Rest([word as i64, 0, 0, 0, 0]))
    };
    noise(1).take(rows).map(body).collect()
}

fn spawned(store: &mut Bodies, Body(_, velocity, mass, Rest([id, ..])): Body) -> i64 {
    spawn(store, id, mass.0, velocity.0, velocity.1)
}

fn sweeps(table: &mut Table, size: &str, bodies: &[Body]) {
    let (mut store, mut world, mut structs) = (Bodies::new(), hecs::World::new(), bodies.to_vec());
    for &body in bodies {
        spawned(&mut store, body);
        world.spawn((body.0, body.1, body.2, body.3));
    }
    let step = |position: &mut Position, velocity: &Velocity| {
        position.0 += velocity.0;
        position.1 += velocity.1;
    };
    table.measure(
        Row::new(format!("`pos += vel`, {size}"))
            .with("Koru", || advance(black_box(&mut store)))
            .with("hecs", || {
                let moving = black_box(&mut world).query_mut::<(&mut Position, &Velocity)>();
                moving.into_iter().for_each(|(position, velocity)| step(position, velocity));
                world.len() as usize
            })
            .with("Vec<Struct>", || {
                black_box(&mut structs).iter_mut().for_each(|body| step(&mut body.0, &body.1));
                structs.len()
            }),
    );
    table.measure(
        Row::new(format!("guarded sum, {size}"))
            .with("Koru", || heavy(black_box(&mut store), black_box(512)))
            .with("hecs", || {
                let (masses, least) = (black_box(&mut world).query_mut::<&Mass>(), black_box(512));
                masses.into_iter().map(|mass| mass.0).filter(|&mass| mass > least).sum()
            })
            .with("Vec<Struct>", || {
                let least = black_box(512);
                black_box(&structs).iter().map(|body| body.2.0).filter(|&mass| mass > least).sum()
            }),
    );
}

/// Inserts every row, then takes each by its handle: oldest first, and in a random order.
fn churn(table: &mut Table, size: &str, bodies: &[Body]) {
    let (mut store, mut world) = (Bodies::new(), hecs::World::new());
    let (mut handles, mut entities) = (Vec::new(), Vec::new());
    for (name, order) in [("in order", (0..bodies.len()).collect()), ("shuffled", shuffled(bodies.len()))] {
        let by_store = || {
            handles.clear();
            handles.extend(black_box(bodies).iter().map(|&body| spawned(&mut store, body)));
            order.iter().map(|&at: &usize| despawn(&mut store, handles[at])).sum::<i64>()
        };
        let by_hecs = || {
            entities.clear();
            entities.extend(black_box(bodies).iter().map(|body| world.spawn((body.0, body.1, body.2, body.3))));
            let taken = |&at: &usize| {
                let mass = world.query_one_mut::<&Mass>(entities[at]).map_or(0, |mass| mass.0);
                world.despawn(entities[at]).map_or(0, |()| mass)
            };
            order.iter().map(taken).sum::<i64>()
        };
        table.measure(
            Row::new(format!("insert, then take {name}, {size}")).with("Koru", by_store).with("hecs", by_hecs),
        );
    }
}

fn shuffled(count: usize) -> Vec<usize> {
    let mut order: Vec<_> = noise(2).zip(0..count).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, at)| at).collect()
}

fn lookups(table: &mut Table, size: &str, rows: usize) {
    let keys: Vec<i64> = noise(3).take(2 * rows).map(u64::cast_signed).collect();
    let (present, absent) = keys.split_at(rows);
    let asked: Vec<i64> = shuffled(rows).into_iter().map(|at| present[at]).collect();
    let (mut store, mut map) = (Accounts::new(), HashMap::new());
    table.measure(
        Row::new(format!("insert, then take by key, {size}"))
            .with("Koru", || {
                black_box(present).iter().for_each(|&id| open(&mut store, id, id & 0xff));
                asked.iter().map(|&id| close(&mut store, id)).sum::<i64>()
            })
            .with("HashMap", || {
                black_box(present).iter().for_each(|&id| _ = map.insert(id, id & 0xff));
                asked.iter().map(|id| map.remove(id).unwrap_or(0)).sum::<i64>()
            }),
    );
    for &id in present {
        open(&mut store, id, id & 0xff);
        map.insert(id, id & 0xff);
    }
    for (name, asked) in [("hit", &asked[..]), ("miss", absent)] {
        table.measure(
            Row::new(format!("lookups that {name}, {size}"))
                .with("Koru", || black_box(asked).iter().map(|&id| balance(&mut store, id)).sum::<i64>())
                .with("HashMap", || black_box(asked).iter().map(|id| map.get(id).copied().unwrap_or(0)).sum::<i64>()),
        );
    }
}

struct Counting;

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.fetch_add(layout.size(), Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.fetch_add(layout.size(), Ordering::Relaxed);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        ALLOCATED.fetch_sub(layout.size(), Ordering::Relaxed);
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The bytes for each of `rows` that the result of `fill` holds.
fn bytes_per_row<T>(rows: usize, fill: impl FnOnce() -> T) -> f64 {
    let before = ALLOCATED.load(Ordering::Relaxed);
    let _held = black_box(fill());
    (ALLOCATED.load(Ordering::Relaxed) - before) as f64 / rows as f64
}

fn memory() {
    let bodies = random_bodies(SIZES[1].1);
    let keyed = || bodies.iter().map(|body| (body.3.0[0], body.2.0));
    let store = bytes_per_row(bodies.len(), || {
        let mut store = Bodies::new();
        bodies.iter().for_each(|&body| _ = spawned(&mut store, body));
        store
    });
    let hecs = bytes_per_row(bodies.len(), || {
        let mut world = hecs::World::new();
        bodies.iter().for_each(|body| _ = world.spawn((body.0, body.1, body.2, body.3)));
        world
    });
    let indexed = bytes_per_row(bodies.len(), || {
        let mut store = Accounts::new();
        keyed().for_each(|(id, cents)| open(&mut store, id, cents));
        store
    });
    let map = bytes_per_row(bodies.len(), || keyed().collect::<HashMap<_, _>>());
    println!("**Memory of 1M rows**\n\n| | bytes for each row | against its columns |\n|---|--:|--:|");
    let lines = [
        ("store, with its handles", store, ROW_BYTES),
        ("hecs", hecs, ROW_BYTES),
        ("store of two `i64`, with handles and an index", indexed, 16),
        ("`HashMap<i64, i64>`", map, 16),
    ];
    for (name, bytes, columns) in lines {
        println!("| {name} | {bytes:.1} | {} |", ratio(bytes / columns as f64));
    }
}
