//! A bar for each kernel's gain, on a logarithmic scale.

use koru_benches::ratio;

use crate::summary::Outcome;

const ROW: usize = 18;
/// Where a gain of 1 lies, and how far each doubling moves it.
const PARITY: f64 = 330.0;
const DOUBLING: f64 = 72.0;
const SETS: [(&str, &str); 3] =
    [("tuned on", "#2a6fb0"), ("tuned on at short lengths", "#3a9a5b"), ("written after all tuning", "#d9822b")];

pub fn svg(sets: &[Vec<Outcome>; 3]) -> String {
    let mut bars: Vec<_> =
        sets.iter().zip(SETS).flat_map(|(set, (_, colour))| set.iter().map(move |bar| (bar, colour))).collect();
    bars.sort_by(|(a, _), (b, _)| b.gain().total_cmp(&a.gain()));
    let (bottom, x) = (44 + ROW * bars.len(), |gain: f64| PARITY + DOUBLING * gain.log2());
    let mut lines = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {}" font-family="sans-serif" font-size="12">"#, bottom + 24),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        r#"<text x="10" y="18" font-weight="bold">Speed of Koru over the faster of a hand loop and an iterator chain, 10,000 elements</text>"#.into(),
    ];
    for (at, (name, colour)) in SETS.into_iter().enumerate() {
        lines.push(format!(r#"<text x="{}" y="36" fill="{colour}">■ {name}</text>"#, 10 + 190 * at));
    }
    for gain in [1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
        lines.push(format!(r##"<path d="M{} 42V{bottom}" stroke="#ccc"/>"##, x(gain)));
        lines.push(format!(r#"<text x="{}" y="{}" text-anchor="middle">{gain}x</text>"#, x(gain), bottom + 16));
    }
    for (row, (bar, colour)) in bars.into_iter().enumerate() {
        let (y, end, name) =
            (52 + ROW * row, x(bar.gain()), bar.kernel.name.replace('&', "&amp;").replace('<', "&lt;"));
        lines.push(format!(r#"<text x="{}" y="{}" text-anchor="end">{name}</text>"#, PARITY - 40.0, y + 4));
        lines.push(format!(r#"<path d="M{PARITY} {y}H{end:.1}" stroke="{colour}" stroke-width="12"/>"#));
        lines.push(format!(r#"<text x="{:.1}" y="{}">{}</text>"#, end.max(PARITY) + 4.0, y + 4, ratio(bar.gain())));
    }
    lines.join("\n") + "\n</svg>\n"
}
