//! Prints the program of a seed: `cargo run -p koru-generator --example sample 7`.

fn main() -> Result<(), std::num::ParseIntError> {
    let seed = std::env::args().nth(1).unwrap_or_default().parse()?;
    print!("{}", koru_generator::Sample::new(seed).source());
    Ok(())
}
