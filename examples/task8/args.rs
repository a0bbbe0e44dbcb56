//! The command line of assignment 8.

use course::viewer;

pub const MOST_STEPS: u32 = 1 << 16;

/// Swings two ropes: a blue one by Euler's method and a green one by Verlet's. In the window, - halves the
/// steps and = doubles them, Space pauses, R starts again and Esc quits.
#[derive(clap::Parser)]
#[command(name = "task8", allow_negative_numbers = true)]
pub struct Args {
    /// Steps in each frame. A frame is one simulated second
    #[arg(short, long, default_value = "64", value_parser = clap::value_parser!(u32).range(1..=MOST_STEPS as i64))]
    pub steps: u32,
    /// The mass of each node
    #[arg(short, long, default_value = "1", value_parser = positive)]
    pub mass: f64,
    /// The acceleration of gravity, with y upwards
    #[arg(short, long, num_args = 2, value_names = ["X", "Y"], default_values = ["0", "-1"])]
    #[arg(action = clap::ArgAction::Set, value_parser = viewer::finite)]
    pub gravity: Vec<f32>,
    /// The stiffness of each spring
    #[arg(short = 'k', long, value_name = "K", default_value = "100", value_parser = positive)]
    pub stiffness: f64,
    /// Nodes in each rope
    #[arg(long, value_name = "N", default_value = "16", value_parser = clap::value_parser!(u16).range(2..))]
    pub nodes: u16,
    /// How long the ropes swing before the picture is taken
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = viewer::within(0.0..=1e6))]
    pub time: f32,
    /// Move the blue rope by explicit Euler, which soon blows up, instead of semi-implicit Euler
    #[arg(long)]
    pub explicit: bool,
    /// Multiplies the damping of both ropes
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = viewer::within(0.0..=1e4))]
    pub damping: f32,
    #[command(flatten)]
    pub flags: course::Flags,
}

fn positive(text: &str) -> Result<f64, String> {
    let number = viewer::finite(text)?;
    if number > 0.0 { Ok(number.into()) } else { Err("give a number above 0".into()) }
}
