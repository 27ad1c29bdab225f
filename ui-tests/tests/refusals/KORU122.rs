fn main() {
    koru::koru! {
        tor sort {}
        sort|quick = _
        sort|merge = _

        sort|heap()
    }
}
