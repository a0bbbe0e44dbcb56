//! Assignment 8.

use raster_testkit::*;
use textbook::rope::*;

fn task8(arguments: &str) -> std::process::Command {
    let mut command = example("task8");
    command.args(arguments.split_whitespace());
    command
}

/// Six nodes of mass 2 on springs of stiffness 50, level at first and 10 long, after 64 steps a second.
fn swung(method: Method, seconds: usize) -> Rope {
    let physics =
        Physics { mass: 2.0, stiffness: 50.0, gravity: Vector::new(0.0, -3.0), laws: Laws::default() };
    let mut rope = Rope::new(Vector::zeros(), Vector::new(10.0, 0.0), 6, physics, method);
    (0..64 * seconds).for_each(|_| rope.step(1.0 / 64.0));
    rope
}

#[test]
fn a_damped_rope_settles_at_the_analytic_length() {
    // Each spring carries the weight of the nodes below it.
    let length = 10.0 + f64::from(1 + 2 + 3 + 4 + 5) * 2.0 * 3.0 / 50.0;
    for method in
        [Method::Explicit { drag: 4.0 }, Method::SemiImplicit { drag: 2.0 }, Method::Verlet { loss: 0.02 }]
    {
        let rope = swung(method, 120);
        assert!((rope.length() - length).abs() < 1e-6, "{method:?}: {}", rope.length());
        assert!((rope.positions()[5] - Vector::new(0.0, -length)).norm() < 1e-4, "{method:?}");
    }
}

#[test]
fn without_damping_only_explicit_euler_gains_energy() {
    // The ropes start with none, and falling frees about 200.
    assert!(swung(Method::Explicit { drag: 0.0 }, 20).energy() > 1000.0);
    assert!(swung(Method::SemiImplicit { drag: 0.0 }, 20).energy().abs() < 5.0);
    assert!(swung(Method::Verlet { loss: 0.0 }, 20).energy().abs() < 5.0);
}

#[test]
fn the_ropes_match_their_snapshots() {
    assert_snapshot!("task8", picture(&mut task8("--size 240x160")));
    assert_snapshot!(
        "task8_wind",
        picture(&mut task8("--size 240x160 -g -0.5 -1 -m 3 -s 32 --nodes 5 --time 20"))
    );
}

#[test]
fn the_flags_reach_the_ropes_and_a_blow_up_is_reported() {
    let folder = tempdir().unwrap();
    let printed = |arguments| stdout(task8(arguments).current_dir(&folder));
    assert_eq!(
        printed("--nodes 3 -m 5 -g 0 -2 --damping 50 --time 3000").matches("length 400.300").count(),
        2
    );
    assert!(printed("--explicit").contains("explicit Euler: blew up"));
    assert!(printed("-s 2 --time 500").contains("Verlet: blew up"));
    for arguments in ["-s 0", "-m 0", "-m -1", "-g 1", "-g 0 nan", "--nodes 1", "--time -1", "--time 1e30"] {
        assert!(failure(&mut task8(arguments)).starts_with("error: "), "{arguments}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_swings_pauses_and_restarts() {
    let display = Display::launch(&mut task8("--size 300x200 --time 0"), "task8");
    let start = picture(&mut task8("--size 300x200 --time 0"));
    display.wait_for_picture((300, 200), |shown| *shown != start && shown.packed.pixels().contains(&0xff00));
    display.send("key space r equal equal minus");
    display.wait_for_title("128 steps | 0 s");
    display.wait_for_picture((300, 200), |shown| *shown == start);
    display.close();
}
