//! Leaving out the vertices that no triangle uses.

/// Numbers the vertices that some triangles use from 0, in time that does not depend on how many
/// others there are.
#[derive(Default)]
pub(crate) struct Renumbering {
    /// One more than the new number of each vertex. All zero between calls.
    numbers: Vec<u32>,
}

impl Renumbering {
    /// Renumbers `triangles`, and returns the old number of each new vertex.
    pub(crate) fn apply(&mut self, triangles: &mut [[u32; 3]]) -> Vec<u32> {
        let mut origins = Vec::new();
        for index in triangles.as_flattened_mut() {
            if self.numbers.len() <= *index as usize {
                self.numbers.resize(*index as usize + 1, 0);
            }
            let number = &mut self.numbers[*index as usize];
            if *number == 0 {
                origins.push(*index);
                *number = origins.len() as u32;
            }
            *index = *number - 1;
        }
        origins.iter().for_each(|&origin| self.numbers[origin as usize] = 0);
        origins
    }
}
