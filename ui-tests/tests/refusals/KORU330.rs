koru::koru! {
    [backend(zig)]
    tor width { text: string } -> usize
    width -> text.chars().count()

    tor first { bytes: Vec<u8> } -> u8
    first -> 0
}

macro_rules! constant {
    ($name:ident) => {
        koru::koru! {
            [backend(zig)]
            tor $name {} -> u8
            $name -> 1
        }
    };
}

constant!(one);

fn main() {}
