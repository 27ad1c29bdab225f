mod without_state {
    koru::koru! {
        import std/store

        std/store:new(till) { cash: i32 }

        pub tor sell { cents: i64 }
        sell = std/store:stored { till.cash: cents }
    }
}

fn main() {
    koru::koru! {
        import std/store

        std/store:new(tank) { level: i64 }

        std/store:watch(tank)
        ! level v when v > 100 |> std/store:stored { tank.level: 100 }

        std/store:stored { tank.levle: 1 }
    }
}
