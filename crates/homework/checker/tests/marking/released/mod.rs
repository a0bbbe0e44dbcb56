//! The exercise files of version 0.1.0, filled in. A student's must go on compiling and marking, so **never change
//! these to follow the checker**.
//!
//! They use every name that was given, and where they can they go another way than the textbook does.

pub mod task0;
pub mod task1;
pub mod task2;
pub mod task3;
pub mod task4;
pub mod task5;
pub mod task6;
pub mod task7;
pub mod task8;

pub use self::{
    task1::lecture,
    task2::{OFFSETS, rasterize, sides},
    task3::lit,
    task4::stroke,
    task5::solve,
    task6::{enter_and_exit, search},
    task7::reflected,
};

pub fn all() -> homework_checker::Answers {
    homework_framework::answers_in_scope!()
}
