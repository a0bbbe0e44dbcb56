//! Things that rays can hit.

mod cap;
mod huge_sphere;
mod interface;
mod mesh;
mod plane;
#[cfg(feature = "revolution")]
mod revolution;
mod simple;
mod sphere;
mod transformed;
mod triangle;

#[cfg(feature = "revolution")]
pub use self::revolution::Revolution;
pub(crate) use self::{
    cap::Cap,
    huge_sphere::HugeSphere,
    interface::solid_angle_pdf,
    mesh::with_attributes,
    simple::Simple,
    triangle::{FacePlane, uniform_barycentric},
};
pub use self::{
    interface::Shape,
    mesh::SharedMesh,
    plane::Plane,
    sphere::Sphere,
    transformed::Transformed,
    triangle::{Triangle, moller_trumbore},
};
