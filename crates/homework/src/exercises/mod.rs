//! The student's files, one for each assignment. Replace each `todo!` with your answer.
//!
//! Add whatever functions and imports you like, but keep the names and types of those that are here.

// A blank uses neither its arguments nor the helpers that are imported for it.
#![allow(unused_variables, unused_imports)]

pub mod task0;
pub mod task1;
pub mod task2;
pub mod task3;
pub mod task4;
pub mod task5;
pub mod task6;
pub mod task7;
pub mod task8;
