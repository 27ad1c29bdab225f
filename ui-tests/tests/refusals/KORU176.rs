fn main() {
    koru::koru! {
        const { width: height * 2, height: width / 2 }
    }
}
