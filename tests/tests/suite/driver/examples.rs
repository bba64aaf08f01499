//! The examples draw the same pictures with optimized shaders as with the original ones.

use std::fs::File;
use std::io::BufReader;

use crate::users::{cargo, succeed, workspace};

const EXAMPLES: [&str; 3] = ["fur", "variants", "host"];

fn draw(example: &str, shaderopt: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    let mut run = cargo(workspace());
    run.args(["run", "-p", "example-draw", "--features", "driver"]);
    succeed(
        run.args(["--bin", example])
            .arg(&path)
            .env("SHADEROPT", shaderopt),
    );

    let decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn examples_draw_the_same_with_optimization_off() {
    let optimized = EXAMPLES.map(|example| draw(example, "on"));
    for (example, optimized) in EXAMPLES.into_iter().zip(optimized) {
        let background = &optimized[..3];
        let drawn = optimized.chunks(3).filter(|&pixel| pixel != background);
        assert!(
            drawn.count() > optimized.len() / 30,
            "{example} is nearly empty"
        );

        let pairs = optimized.iter().zip(draw(example, "off"));
        let differing = pairs.filter(|&(&ours, authors)| ours != authors).count();
        assert_eq!(differing, 0, "values that differ in {example}");
    }
}
