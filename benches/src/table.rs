//! Measured rows as a Markdown table.

use std::fmt::{self, Debug, Display};

use crate::{Measured, Row};

/// Shows the time of each row's first contender, and for every other one how many times as long it takes.
pub struct Table {
    title: String,
    rows: Vec<Measured>,
}

impl Table {
    pub fn new(title: impl Into<String>) -> Table {
        Table { title: title.into(), rows: Vec::new() }
    }

    /// Measures `row` and adds it. Rows need not have the same contenders.
    pub fn measure<R: PartialEq + Debug>(&mut self, row: Row<'_, R>) -> &Measured {
        self.add(row.measure())
    }

    /// Adds times that were taken elsewhere, such as in another process.
    pub fn add(&mut self, row: Measured) -> &Measured {
        self.rows.push(row);
        &self.rows[self.rows.len() - 1]
    }

    pub fn print(&self) {
        println!("{self}");
    }

    fn columns(&self) -> Vec<&str> {
        let mut columns = Vec::new();
        for (name, _) in self.rows.iter().flat_map(|row| &row.times) {
            if !columns.contains(&name.as_str()) {
                columns.push(name);
            }
        }
        columns
    }

    fn cells(&self) -> Vec<Vec<String>> {
        let columns = self.columns();
        let header = std::iter::once("").chain(columns.iter().copied()).map(String::from).collect();
        let line = |row: &Measured| {
            let cell = |column: &&str| match row.times.first() {
                Some((first, seconds)) if first == column => duration(*seconds),
                _ => row.speedup(column).map(ratio).unwrap_or_default(),
            };
            std::iter::once(row.name.replace('|', "\\|")).chain(columns.iter().map(cell)).collect()
        };
        std::iter::once(header).chain(self.rows.iter().map(line)).collect()
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Grid { title: &self.title, lines: self.cells() }.fmt(f)
    }
}

/// A Markdown table of ready cells. The first line is its header.
pub struct Grid<'a> {
    pub title: &'a str,
    pub lines: Vec<Vec<String>>,
}

impl Display for Grid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = &self.lines;
        let width = |column: usize| cells.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..cells[0].len()).map(width).collect();
        writeln!(f, "**{}**\n", self.title)?;
        for (number, line) in cells.iter().enumerate() {
            write!(f, "| {:1$} |", line[0], widths[0])?;
            line.iter().zip(&widths).skip(1).try_for_each(|(cell, width)| write!(f, " {cell:>width$} |"))?;
            writeln!(f)?;
            if number == 0 {
                write!(f, "|{}|", "-".repeat(widths[0] + 2))?;
                widths[1..].iter().try_for_each(|width| write!(f, "{}:|", "-".repeat(width + 1)))?;
                writeln!(f)?;
            }
        }
        Ok(())
    }
}

/// Such as `0.97x`, `12.4x` or `3100x`.
pub fn ratio(value: f64) -> String {
    format!("{}x", three_digits(value))
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let logs: Vec<f64> = values.into_iter().map(f64::ln).collect();
    (logs.iter().sum::<f64>() / logs.len() as f64).exp()
}

/// Such as `1.25 ms`.
pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", three_digits(seconds / size))
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
