fn main() {
    koru::koru! {
        import std/taps

        tor net.send {}
        net.send = _

        tor report {}
        report = net.send()

        tap(net.*) |> report()
    }
}
