//! Where the camera is: on an orbit, or where the file puts one of its own.

use raster::{Error, Projection, Result, prelude::*};
use raster_viewer::{Event, Orbit, Row, Size};

use super::{
    args::Args,
    names::choose,
    player,
    studio::{FLOOR_RADIUS, Studio},
    subject::Subject,
};

const FIELD_OF_VIEW: f32 = 30.0;
/// Within this many model radii of the centre, the eye may be among things.
const AMONG: f32 = 1.5;
/// The least [`Orbit::scale`], in model radii, so that a wide lens does not slow a walk.
const SCALE: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Viewpoint {
    orbit: Orbit,
    /// The file's camera that is looked through, in place of the orbit.
    camera: Option<usize>,
}

impl Viewpoint {
    /// Unless the flags say otherwise, it is as near as it can be with the whole unit ball in view.
    pub fn new(args: &Args, studio: &Studio) -> Result<Self> {
        let (pose, fov, subject) = (&args.pose, args.pose.fov.unwrap_or(FIELD_OF_VIEW), &studio.subject);
        let narrowest = ((fov.to_radians() / 2.0).tan() * aspect(args.size()).min(1.0)).atan();
        // The file's coordinates stand up with the model.
        let place =
            |point| rotation(Vec3::x_axis(), degrees(pose.tilt)).transform_vector(&subject.place(point));
        let target = pose.target.map_or(Vec3::zeros(), place);
        let mut orbit =
            Orbit { yaw: pose.yaw, pitch: pose.pitch, fov, ..Orbit::new(target, 1.08 / narrowest.sin()) };
        orbit.scale = orbit.scale.max(SCALE);
        if let Some(eye) = pose.eye.map(place) {
            if !(eye - target).norm().is_normal() {
                return Err(Error::Invalid(
                    "--eye must be a finite way from the point that it looks at; move it or --target".into(),
                ));
            }
            orbit = Orbit { is_walking: is_inside(eye, args, studio), ..orbit.looking(eye, target) };
        }
        orbit.distance /= pose.zoom;
        let camera =
            pose.camera.as_ref().map(|name| choose("camera", name, &subject.camera_names())).transpose()?;
        Ok(Self { orbit, camera })
    }

    /// The camera, with a depth range that holds the model and the floor.
    pub fn camera(&self, args: &Args, subject: &Subject, size: Size) -> Result<Camera> {
        // An animation that the framing did not allow for may have left the unit ball.
        let bounds =
            subject.objects.iter().fold(Bounds::EMPTY, |bounds, object| bounds.union(object.bounds()));
        let reach = if bounds.is_empty() { 0.0 } else { bounds.min.abs().sup(&bounds.max.abs()).norm() };
        let (aspect, reach) = (aspect(size), args.pose.offset.norm() + reach.max(2.0 * FLOOR_RADIUS));
        let Some((own, matrices)) = self.camera.and_then(|number| subject.cameras().nth(number)) else {
            let far = self.orbit.eye().norm() + reach;
            // Among things, what is nearest may be far nearer than the target.
            let is_among = args.pose.eye.is_some() || (self.orbit.eye() - args.pose.offset).norm() < AMONG;
            let near = (0.05 * self.orbit.distance).min(far * if is_among { 2e-4 } else { 0.02 });
            return self.orbit.camera(aspect, near, far);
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

    /// The orbit, or one that would take over from the file's camera where that is `now`.
    pub fn orbit(&self, now: &Camera, args: &Args, studio: &Studio) -> Orbit {
        if self.camera.is_none() {
            return self.orbit;
        }
        let (eye, forwards) = (now.eye(), now.axes() * -Vec3::z());
        let mut orbit = self.orbit.looking(eye, eye + forwards * (-eye.dot(&forwards)).max(0.2));
        if let Projection::Perspective { fov } = now.projection() {
            orbit.fov = fov.to_degrees();
        }
        Orbit { is_walking: is_inside(eye, args, studio), ..orbit }
    }

    /// Follows the user, and returns whether `event` was for the camera.
    pub fn handle(&mut self, event: Event, now: &Camera, args: &Args, studio: &Studio) -> bool {
        let mut orbit = self.orbit(now, args, studio);
        let is_taken = orbit.handle(event, now);
        if is_taken {
            *self = Self { orbit, camera: None };
        }
        is_taken
    }

    /// Whether the two give the same picture.
    pub fn sees_as(&self, other: &Self) -> bool {
        self.camera == other.camera
            && Orbit { is_walking: other.orbit.is_walking, ..self.orbit } == other.orbit
    }

    /// The panel's row, if the files have cameras.
    pub fn row(&self, subject: &Subject) -> Option<Row> {
        let value = self.camera.map_or("orbit".into(), |number| number.to_string());
        subject.cameras().next().map(|_| ["J".into(), "camera".into(), value])
    }
}

fn aspect((width, height): Size) -> f32 {
    width as f32 / height as f32
}

/// Whether `eye` is within the models' AABB, as in a room, where an orbit would pass through the walls.
fn is_inside(eye: Vec3, args: &Args, studio: &Studio) -> bool {
    let bounds =
        studio.models(args).iter().fold(Bounds::EMPTY, |bounds, object| bounds.union(object.bounds()));
    (bounds.min..=bounds.max).contains(&eye)
}
