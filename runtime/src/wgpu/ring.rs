//! The buffer that holds the uniforms of all draws that the GPU has not finished.
//!
//! wgpu runs all writes to a buffer before the commands of a submission. So two draws with different
//! uniforms need different bytes of the buffer, which they select with a dynamic offset.
//!
//! The buffer is handed out in pages. A pass fills its pages in memory and uploads them when it ends, and
//! they become free when the GPU has finished the pass. So passes may be recorded on several threads, and
//! submitted in any order. If no page is free, the ring moves to a buffer of twice the size. All pages lie
//! in one buffer so that one bind group serves them all.

use std::sync::{Arc, Mutex};

use wgpu::{Buffer, BufferUsages, Device, Queue};

use super::{Encoder, Pass};
use crate::shared::lock;

/// Enough for 256 draws that each change one small block.
const PAGE_SIZE: usize = 1 << 16;
const FIRST_BUFFER_SIZE: usize = 16 * PAGE_SIZE;
/// The largest buffer that every device has.
const LARGEST_BUFFER_SIZE: usize = 1 << 28;

/// The memory for the uniforms of all programs. Make one for each device.
#[derive(Debug)]
pub struct Ring {
    device: Device,
    queue: Queue,
    current: Mutex<Current>,
}

#[derive(Debug)]
struct Current {
    buffer: Buffer,
    /// The number of bytes that have been cut into pages.
    used: usize,
    free: FreePages,
}

/// The pages of one buffer that no pass is using.
type FreePages = Arc<Mutex<Vec<Page>>>;

impl Ring {
    /// A ring that uploads through `queue`.
    #[must_use]
    pub fn new(device: &Device, queue: &Queue) -> Ring {
        Ring {
            device: device.clone(),
            queue: queue.clone(),
            current: Mutex::new(Current::new(device, FIRST_BUFFER_SIZE)),
        }
    }

    /// Lets programs be bound in a render pass or a compute pass. `pass` may be owned or borrowed.
    pub fn attach<E: Encoder>(&self, pass: E) -> Pass<'_, E> {
        Pass::new(self, pass)
    }

    /// An empty page of at least `size` bytes, and the buffer that it lies in.
    pub(super) fn lease(&self, size: usize) -> (Buffer, Lease) {
        let size = size.next_multiple_of(PAGE_SIZE);
        let mut current = lock(&self.current);
        loop {
            if let Some(page) = current.take(size) {
                return (
                    current.buffer.clone(),
                    Lease {
                        page,
                        free: current.free.clone(),
                    },
                );
            }
            let doubled = (2 * current.buffer.size() as usize).min(LARGEST_BUFFER_SIZE);
            *current = Current::new(&self.device, doubled.max(size));
        }
    }

    pub(super) fn upload(&self, buffer: &Buffer, page: &Page) {
        self.queue
            .write_buffer(buffer, page.start as u64, &page.bytes);
    }
}

impl Current {
    fn new(device: &Device, size: usize) -> Current {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("shaderopt uniforms"),
            size: size as u64,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Current {
            buffer,
            used: 0,
            free: FreePages::default(),
        }
    }

    fn take(&mut self, size: usize) -> Option<Page> {
        let mut free = lock(&self.free);
        if let Some(at) = free.iter().rposition(|page| page.size >= size) {
            return Some(free.swap_remove(at));
        }
        let start = self.used;
        if (start + size) as u64 > self.buffer.size() {
            return None;
        }
        self.used += size;
        Some(Page {
            start,
            size,
            bytes: Vec::with_capacity(size),
            latest: Vec::new(),
        })
    }
}

/// A page in use. Dropping it frees the page. It holds no object of wgpu, so it can go into a callback.
pub struct Lease {
    pub page: Page,
    free: FreePages,
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut page = std::mem::take(&mut self.page);
        page.bytes.clear();
        page.latest.clear();
        lock(&self.free).push(page);
    }
}

/// A part of the buffer, and what has been written to it.
#[derive(Debug, Default)]
pub struct Page {
    start: usize,
    size: usize,
    bytes: Vec<u8>,
    /// The name, size and position in `bytes` of the last value of each block.
    latest: Vec<(&'static str, usize, usize)>,
}

impl Page {
    pub fn has_room(&self, size: usize) -> bool {
        self.bytes.len() + size <= self.size
    }

    /// Appends `size` zeroed bytes for the block `name`, calls `write` to fill them, and returns their
    /// offset in the buffer.
    ///
    /// If they equal the block's last value, that value is used again, whichever program wrote it. So a
    /// camera that all draws share takes its room once.
    pub fn add(&mut self, name: &'static str, size: usize, write: impl FnOnce(&mut [u8])) -> u32 {
        let mut position = self.bytes.len();
        self.bytes.resize(position + size, 0);
        let (old, new) = self.bytes.split_at_mut(position);
        write(new);
        match self
            .latest
            .iter_mut()
            .find(|it| (it.0, it.1) == (name, size))
        {
            Some(&mut (.., last)) if old[last..][..size] == *new => {
                self.bytes.truncate(position);
                position = last;
            }
            Some((.., last)) => *last = position,
            None => self.latest.push((name, size, position)),
        }
        (self.start + position) as u32
    }
}
