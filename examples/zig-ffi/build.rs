fn main() {
    koru_zig::build();
}
