fn main() {
    koru::koru! {
        import std/build

        tor sort {}
        sort|quick = _
        sort|merge = _

        std/build:variants { "main:sort": "quick" }
        std/build:variants { "main:sort": "merge" }

        sort()
    }
}
