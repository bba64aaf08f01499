//! Prints what the optimizer did, as text.

use shaderopt_core::{Change, Output};

use crate::jobs::Job;

const HEADINGS: [&str; 4] = ["program", "operations", "bytes", "slots"];

/// The full report of each program.
pub fn reports(jobs: &[Job], outputs: &[Output]) -> String {
    if let [output] = outputs {
        return output.report.to_string();
    }
    let report = |(job, output): (&Job, &Output)| format!("== {}\n{}", job.title(), output.report);
    let reports: Vec<String> = jobs.iter().zip(outputs).map(report).collect();
    reports.join("\n")
}

/// A table with a row for each program, and a row for their total.
pub fn table(jobs: &[Job], outputs: &[Output]) -> String {
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    for (job, output) in jobs.iter().zip(outputs) {
        rows.push(row(&job.title(), std::slice::from_ref(output)));
    }
    rows.push(row("total", outputs));

    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths = [0, 1, 2, 3].map(|column| width(column).unwrap_or(0));
    let mut text = String::new();
    for [name, figures @ ..] in &rows {
        text.push_str(&format!("{name:<0$}", widths[0]));
        for (figure, width) in figures.iter().zip(&widths[1..]) {
            text.push_str(&format!("   {figure:>width$}"));
        }
        text.push('\n');
    }
    text
}

fn row(name: &str, outputs: &[Output]) -> [String; 4] {
    let stages = || outputs.iter().flat_map(|output| &output.report.stages);
    let interfaces = outputs.iter().flat_map(|output| &output.report.interfaces);
    [
        name.to_owned(),
        sum(stages().map(|stage| stage.operations)),
        sum(stages().map(|stage| stage.bytes)),
        sum(interfaces.map(|interface| interface.slots)),
    ]
}

fn sum(changes: impl Iterator<Item = Change>) -> String {
    let mut total = Change::default();
    for change in changes {
        total.before += change.before;
        total.after += change.after;
    }
    total.to_string()
}
