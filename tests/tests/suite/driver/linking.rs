//! Linked and packed programs on the driver.

use shaderopt_core::Options;
use shaderopt_tests::check_all;
use shaderopt_tests::driver::{Evidence, compare_runs};
use shaderopt_tests::interfaces::Values;

use super::compile;
use crate::packing::programs;

#[test]
fn generated_interfaces_draw_the_same() {
    let all = programs(Values::Distinct, 40).chain(programs(Values::Redundant, 40));
    check_all(all, |generated| {
        let before = generated.program;
        let after = compile(&before, &Options::default())?;
        match compare_runs(&before, &after, &[]) {
            Ok(Evidence::Drawn) => Ok(()),
            Ok(_) => Err(format!("nothing was drawn\n{before}")),
            Err(fault) => Err(format!("{fault}\n{before}\n{after}")),
        }
    });
}
