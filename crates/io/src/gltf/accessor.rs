//! Reading typed arrays out of buffers.
//!
//! The library's readers panic on a wrong type or count, know nothing of quantised attributes, and read
//! a whole array even for a primitive that uses little of it.

use ::gltf::{
    Accessor, Document,
    accessor::{DataType, sparse::IndexType},
    buffer::View,
    json::Value,
};

use super::data::Buffers;

/// An accessor that is known to lie within its buffers.
pub(super) struct Array<'a> {
    pub len: usize,
    /// Numbers in each element.
    pub width: usize,
    /// Without these, elements are zero.
    dense: Option<Elements<'a>>,
    /// Rising indices, and the elements that replace those.
    sparse: Option<(Elements<'a>, Elements<'a>)>,
    /// The numbers, if they were compressed.
    decoded: Option<Vec<f32>>,
    /// What stands for 1.
    one: f64,
    is_normalized: bool,
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    len: usize,
    data_type: DataType,
}

impl<'a> Array<'a> {
    /// Fails unless each element has one of `widths` numbers.
    pub(super) fn new(accessor: &Accessor, widths: &[usize], buffers: &'a Buffers) -> Result<Self, String> {
        let (len, width, data_type) =
            (accessor.count(), accessor.dimensions().multiplicity(), accessor.data_type());
        let broken = |why: &str| format!("accessor {} {why}", accessor.index());
        if !widths.contains(&width) {
            return Err(broken("has the wrong type"));
        }
        let elements = |view: View, offset: usize, len: usize, width: usize, data_type: DataType| {
            let size = width * data_type.size();
            let stride = view.stride().unwrap_or(size);
            let end = len.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
            let bytes = buffers.view(&view)?.get(offset..).and_then(|rest| rest.get(..end));
            Ok::<_, String>(Elements {
                bytes: bytes.ok_or_else(|| broken("reaches past the end of its buffer view"))?,
                stride,
                len,
                data_type,
            })
        };
        let dense = accessor
            .view()
            .map(|view| elements(view, accessor.offset(), len, width, data_type))
            .transpose()?;
        let sparse = accessor.sparse().map(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            let index_type = match indices.index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            };
            let indices = elements(indices.view(), indices.offset(), sparse.count(), 1, index_type)?;
            Ok::<_, String>((
                indices,
                elements(values.view(), values.offset(), sparse.count(), width, data_type)?,
            ))
        });
        // With no bytes behind it, nothing else bounds the count.
        if dense.is_none() && len > 3 * raster_scene::limits::TRIANGLES {
            return Err(broken("is too long"));
        }
        let (sparse, is_normalized) = (sparse.transpose()?, accessor.normalized());
        Ok(Self { len, width, dense, sparse, decoded: None, one: one(data_type), is_normalized })
    }

    /// Like [`new`](Self::new), for an accessor's number in JSON that has not been validated.
    pub(super) fn at(
        index: &Value,
        widths: &[usize],
        document: &Document,
        buffers: &'a Buffers,
    ) -> Result<Self, String> {
        let accessor = index.as_u64().and_then(|index| document.accessors().nth(index as usize));
        Self::new(&accessor.ok_or("it uses an accessor that does not exist")?, widths, buffers)
    }

    /// The array with `numbers` in place of its own.
    #[cfg(feature = "draco")]
    pub(super) fn replaced(self, numbers: Vec<f32>) -> Self {
        Self { len: numbers.len() / self.width, decoded: Some(numbers), ..self }
    }

    /// Element `i`, which must be below `len`, as an index.
    pub(super) fn index(&self, i: usize) -> u32 {
        self.locate(i).map_or(0, |(elements, i)| elements.number(i, 0) as u32)
    }

    /// The first `N` numbers of element `i`, which must be below `len`, padded with ones.
    pub(super) fn get<const N: usize>(&self, i: usize) -> [f32; N] {
        let place = self.locate(i);
        std::array::from_fn(|k| {
            let number = match (&self.decoded, place) {
                _ if k >= self.width => return 1.0,
                (Some(numbers), _) => numbers[i * self.width + k].into(),
                (None, Some((elements, i))) => elements.number(i, k),
                (None, None) => 0.0,
            };
            (if self.is_normalized { (number / self.one).max(-1.0) } else { number }) as f32
        })
    }

    fn locate(&self, i: usize) -> Option<(&Elements<'a>, usize)> {
        let replaced = self.sparse.as_ref().and_then(|(indices, values)| Some((values, indices.search(i)?)));
        replaced.or(self.dense.as_ref().map(|dense| (dense, i)))
    }
}

impl Elements<'_> {
    /// Number `k` of element `i`. A double holds each of the types exactly.
    fn number(&self, i: usize, k: usize) -> f64 {
        let b = &self.bytes[i * self.stride + k * self.data_type.size()..];
        match self.data_type {
            DataType::I8 => (b[0] as i8).into(),
            DataType::U8 => b[0].into(),
            DataType::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            DataType::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            DataType::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            DataType::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }

    /// Where `index` is among these rising indices.
    fn search(&self, index: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.len);
        while low < high {
            let middle = low.midpoint(high);
            match (self.number(middle, 0) as usize).cmp(&index) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

/// The number that stands for 1 in a normalised accessor.
fn one(data_type: DataType) -> f64 {
    match data_type {
        DataType::I8 => i8::MAX.into(),
        DataType::U8 => u8::MAX.into(),
        DataType::I16 => i16::MAX.into(),
        DataType::U16 => u16::MAX.into(),
        DataType::U32 => u32::MAX.into(),
        DataType::F32 => 1.0,
    }
}
