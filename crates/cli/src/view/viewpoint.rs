//! Where the camera is: on an orbit, or where the file puts one of its own.

use raster::{Error, Projection, Result, prelude::*};
use raster_viewer::{Event, Orbit};

use super::{args::Args, names::choose, player, studio::FLOOR_RADIUS, subject::Subject};

const FIELD_OF_VIEW: f32 = 30.0;

#[derive(Clone, Copy)]
pub struct Viewpoint {
    orbit: Orbit,
    fov: Angle,
    /// The file's camera that is looked through, in place of the orbit.
    camera: Option<usize>,
}

impl Viewpoint {
    /// Unless the flags say otherwise, it is as near as it can be with the whole unit ball in view.
    pub fn new(args: &Args, subject: &Subject) -> Result<Self> {
        let (pose, fov) = (&args.pose, degrees(args.pose.fov.unwrap_or(FIELD_OF_VIEW)));
        let narrowest = ((fov.to_radians() / 2.0).tan() * aspect(args).min(1.0)).atan();
        let target = pose.target.map_or(Vec3::zeros(), |target| subject.place(target));
        let mut orbit = Orbit::new(target, 1.08 / narrowest.sin());
        (orbit.yaw, orbit.pitch) = (pose.yaw, pose.pitch);
        if let Some(eye) = pose.eye.map(|eye| subject.place(eye)) {
            if !(eye - target).norm().is_normal() {
                return Err(Error::Invalid(
                    "--eye must be a finite way from the point that it looks at; move it or --target".into(),
                ));
            }
            orbit = Orbit::from_eye(eye, target);
        }
        orbit.distance /= pose.zoom;
        let camera =
            pose.camera.as_ref().map(|name| choose("camera", name, &subject.camera_names())).transpose()?;
        Ok(Self { orbit, fov, camera })
    }

    /// The camera, with a depth range that holds the model and the floor.
    pub fn camera(&self, args: &Args, subject: &Subject) -> Result<Camera> {
        // An animation that the framing did not allow for may have left the unit ball.
        let bounds =
            subject.objects.iter().fold(Bounds::EMPTY, |bounds, object| bounds.union(object.bounds()));
        let reach = if bounds.is_empty() { 0.0 } else { bounds.min.abs().sup(&bounds.max.abs()).norm() };
        let (aspect, reach) = (aspect(args), args.pose.offset.norm() + reach.max(2.0 * FLOOR_RADIUS));
        let Some((own, matrices)) = self.camera.and_then(|number| subject.cameras().nth(number)) else {
            let far = self.orbit.eye().norm() + reach;
            // An eye that the user has placed may be among things, far from its target.
            let near = (0.05 * self.orbit.distance).min(if args.pose.eye.is_some() {
                2e-3 * far
            } else {
                0.5 * far
            });
            return self.orbit.aim(Camera::perspective(self.fov, aspect, near, far)?);
        };
        let (eye, forwards, up) = own
            .frame(matrices)
            .map_err(|_| Error::Invalid("this camera is scaled to nothing; choose another".into()))?;
        let far = subject.length(own.far).min(eye.norm() + reach);
        // Any nearer, and depths could not be told apart.
        let near = subject.length(own.near).clamp(1e-5 * far, 0.999 * far);
        // A narrower picture than the author's shows more above and below, and loses nothing at the sides.
        let widening = own.aspect.map_or(1.0, |own| (own / aspect).max(1.0));
        let lens = match own.projection {
            Projection::Perspective { fov } => {
                let widened = radians(2.0 * ((fov.to_radians() / 2.0).tan() * widening).atan());
                Camera::perspective(args.pose.fov.map_or(widened, degrees), aspect, near, far)?
            }
            Projection::Orthographic { height } => {
                Camera::orthographic(subject.length(height) * widening, aspect, near, far)?
            }
        };
        lens.look_at(eye, eye + *forwards * eye.norm().max(1.0), *up)
    }

    /// Steps through the file's cameras and the orbit.
    pub fn next_camera(&mut self, subject: &Subject, backwards: bool) {
        self.camera = player::next(self.camera, subject.cameras().count(), backwards);
    }

    /// Follows the mouse, and returns whether the camera moved. An orbit takes over from where the file's camera stood.
    pub fn handle(&mut self, event: Event, now: &Camera) -> bool {
        if matches!(event, Event::Drag { .. } | Event::Scroll(_)) && self.camera.take().is_some() {
            let forwards = now.axes() * -Vec3::z();
            self.orbit =
                Orbit::from_eye(now.eye(), now.eye() + forwards * (-now.eye().dot(&forwards)).max(0.2));
            if let Projection::Perspective { fov } = now.projection() {
                self.fov = fov;
            }
        }
        self.orbit.handle(event)
    }

    /// The panel's row, if the files have cameras.
    pub fn row(&self, subject: &Subject) -> Option<[String; 3]> {
        let value = self.camera.map_or("orbit".into(), |number| number.to_string());
        subject.cameras().next().map(|_| ["J".into(), "camera".into(), value])
    }
}

fn aspect(args: &Args) -> f32 {
    args.size().0 as f32 / args.size().1 as f32
}
