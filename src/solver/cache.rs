//! The hash table: what searches have proved, shared between threads without locks.

use std::io;
use std::slice;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::MmapMut;

const KEY_BITS: u32 = 49;
/// An entry holds this many bits of its hash, above a byte each of work, upper and lower bound.
/// One word is read and written whole, so threads can lose an entry but never tear one.
const CHECK_BITS: u32 = 40;
const WORK: u64 = 0xff << 16;
/// Bounds are stored as distances from ±`NO_BOUND`, so that a zeroed entry says nothing.
pub const NO_BOUND: i32 = 32;

type Bucket = [AtomicU64; 4];

/// A position's key, scrambled one to one. The bucket fixes its high bits and the entry holds the
/// rest, so no position is ever taken for another.
#[derive(Clone, Copy, Default)]
pub struct Hash(u64);

impl Hash {
    #[inline(always)]
    pub fn of(key: u64) -> Self {
        Self(key.wrapping_mul(0x9e37_79b9_7f4a_7c15 << (64 - KEY_BITS)))
    }

    #[inline(always)]
    fn check(self) -> u64 {
        (self.0 >> (64 - KEY_BITS)) & ((1 << CHECK_BITS) - 1)
    }
}

/// Bounds on the scores of positions, in a fixed amount of memory.
pub struct Cache {
    memory: MmapMut,
}

impl Cache {
    /// With less, the bucket would not fix all the bits that an entry leaves out.
    const FEWEST_BYTES: usize = size_of::<Bucket>() << (KEY_BITS - CHECK_BITS + 1);

    pub fn new(bytes: usize) -> io::Result<Self> {
        let mut memory = MmapMut::map_anon(bytes.max(Self::FEWEST_BYTES))?;
        crate::os::prefer_huge_pages(&memory);
        // Page faults can take milliseconds each, so they happen now and not against a deadline.
        memory.iter_mut().step_by(4096).for_each(|byte| *byte = 0);
        Ok(Self { memory })
    }

    #[inline(always)]
    pub fn buckets(&self) -> Buckets<'_> {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping is page-aligned, writable and zeroed, it outlives the borrow, and it
        // is only ever reached through these atomics.
        Buckets(unsafe { slice::from_raw_parts(self.memory.as_ptr().cast(), count) })
    }
}

/// A view of a [`Cache`] that is cheap to pass down a search.
#[derive(Clone, Copy)]
pub struct Buckets<'a>(&'a [Bucket]);

impl Buckets<'_> {
    #[inline(always)]
    fn of(&self, hash: Hash) -> &Bucket {
        &self.0[((u128::from(hash.0) * self.0.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: Hash) {
        let _address = self.of(hash).as_ptr();
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
        unsafe {
            std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
    }

    /// The lower and upper bound known for a position.
    #[inline(always)]
    pub fn get(&self, hash: Hash) -> (i32, i32) {
        let mut found = 0;
        for slot in self.of(hash) {
            let entry = slot.load(Relaxed);
            found = std::hint::select_unpredictable(entry >> 24 == hash.check(), entry, found);
        }
        (
            i32::from(found as u8) - NO_BOUND,
            NO_BOUND - i32::from((found >> 8) as u8),
        )
    }

    /// Makes every entry the first to be replaced. Dear entries would otherwise stay for ever.
    pub fn forget_work(&self) {
        for slot in self.0.as_flattened() {
            slot.store(slot.load(Relaxed) & !WORK, Relaxed);
        }
    }

    /// Adds bounds that took `nodes` to prove, in place of the bucket's cheapest entry.
    #[inline(always)]
    pub fn put(&self, hash: Hash, (low, high): (i32, i32), nodes: u64) {
        let bucket = self.of(hash);
        let mut cheapest = u64::MAX;
        for (index, slot) in bucket.iter().enumerate() {
            let entry = slot.load(Relaxed);
            let same = entry >> 24 == hash.check();
            let worth = std::hint::select_unpredictable(same, 0, (entry & WORK) + (1 << 16));
            cheapest = cheapest.min(worth | index as u64);
        }
        let slot = &bucket[cheapest as usize % bucket.len()];
        let old = slot.load(Relaxed);
        let old = std::hint::select_unpredictable(old >> 24 == hash.check(), old, 0);
        let work = u64::from(u64::BITS - nodes.leading_zeros()) << 16;
        let high = ((NO_BOUND - high) as u64) << 8;
        let low = (NO_BOUND + low) as u64;
        slot.store(
            hash.check() << 24
                | work.max(old & WORK)
                | high.max(old & 0xff00)
                | low.max(old & 0xff),
            Relaxed,
        );
    }
}
