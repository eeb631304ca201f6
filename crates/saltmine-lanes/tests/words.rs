//! Every vector agrees, lane by lane, with the language's own integer arithmetic.

use saltmine_lanes::{
    Cell, InstructionSet, Interleave, Job, PlainRow, Row, RowJob, Scalar, Style, Tracer, Vector,
    Word,
};
use std::marker::PhantomData;
use std::num::Wrapping;

struct Agrees<S, const N: usize>(PhantomData<S>);

fn table_lookup(table: u64, a: u64, b: u64, c: u64) -> u64 {
    let cell = |bit: u64| (a >> bit & 1) * 4 + (b >> bit & 1) * 2 + (c >> bit & 1);
    (0..64).fold(0, |result, bit| result | (table >> cell(bit) & 1) << bit)
}

impl<S: Scalar, const N: usize> Job for Agrees<S, N> {
    type Scalar = S;
    type Output = ();
    const INTERLEAVE: Interleave = Interleave::always(N);

    fn run<V: Vector<Scalar = S>>(self) {
        let mut rng = fastrand::Rng::with_seed(1);
        let [a, b, c] = [(); 3].map(|()| {
            let mut word = V::zero();
            (0..V::LANES).for_each(|lane| word.set_lane(lane, S::truncate(rng.u64(..))));
            word
        });
        let check = |actual: V, expected: &dyn Fn(u64, u64, u64) -> u64| {
            for lane in 0..V::LANES {
                let [a, b, c] = [a, b, c].map(|word| word.lane(lane).into());
                assert_eq!(actual.lane(lane), S::truncate(expected(a, b, c)));
            }
        };
        check(a + b, &|a, b, _| a.wrapping_add(b));
        check(a & b | !c ^ a, &|a, b, c| a & b | !c ^ a);
        check(a.choose(b, c), &|a, b, c| a & b | !a & c);
        check(a.multiply_low(b), &|a, b, _| (a & 0xffff_ffff) * (b & 0xffff_ffff));
        let mut zipped = vec![S::default(); 2 * V::LANES];
        for (half, vector) in zipped.chunks_mut(V::LANES).zip(a.zip(b)) {
            vector.store(half);
        }
        assert!(zipped.iter().enumerate().all(|(i, &value)| value == [a, b][i % 2].lane(i / 2)));
        assert_eq!(V::load(&zipped[1..]).lane(V::LANES - 1), zipped[V::LANES]);
        for bits in 1..S::BITS {
            check(a << bits, &|a, _, _| a << bits);
            check(a >> bits, &|a, _, _| a >> bits);
            check(a.rotate_left(bits), &|a, _, _| a << bits | a >> (S::BITS - bits));
            check(a.rotate_right(bits), &|a, _, _| a >> bits | a << (S::BITS - bits));
        }
        macro_rules! tables {
            ($($table:literal)*) => {
                $(check(V::lut3::<$table>(a, b, c), &|a, b, c| table_lookup($table, a, b, c));)*
            };
        }
        // Each function of two inputs appears in both halves of the decomposition.
        tables!(0x10 0x31 0x12 0x73 0x14 0x35 0x16 0xf7 0x18 0x39 0x1a 0x7b 0x1c 0x3d 0x1e 0xff);
        tables!(0x00 0x20 0x30 0x40 0x50 0x60 0x70 0x80 0x90 0xa0 0xb0 0xc0 0xd0 0xe0 0xf0);
    }
}

#[test]
fn every_instruction_set_and_interleave_agrees_with_integers() {
    fn check<const N: usize>() {
        for simd in
            InstructionSet::detect().into_iter().flat_map(|set| set.variants::<Agrees<u32, N>>())
        {
            simd.run(Agrees::<u32, N>(PhantomData));
            simd.run(Agrees::<u64, N>(PhantomData));
        }
    }
    for check in [check::<1>, check::<2>, check::<3>, check::<4>] {
        check();
    }
    Agrees::<u32, 1>(PhantomData).run::<Wrapping<u32>>();
    Agrees::<u64, 1>(PhantomData).run::<Wrapping<u64>>();
}

#[test]
fn every_processor_of_this_kind_has_vectors() {
    let least = if cfg!(target_arch = "aarch64") { "neon" } else { "sse2" };
    assert!(InstructionSet::detect().iter().any(|set| set.to_string() == least));
}

#[test]
fn round_constants_print_as_immediates_or_table_entries() {
    let print = |tracer: Tracer| {
        let [x] = tracer.load::<u64, 1>("x");
        tracer.store("x", &[x + Word::round_constant(7)]);
        tracer.function("f", "u64 *x")
    };
    assert!(print(Tracer::begin()).contains("u64 t1 = 0x7UL;"));
    let tabled = print(Tracer::begin_in(Style { constants_in_table: true }));
    assert!(tabled.contains("f_k[] = {0x7UL}") && tabled.contains("u64 t1 = k[0];"));
}

#[test]
fn only_narrow_sums_go_aside() {
    fn print<S: Scalar>() -> String {
        let tracer = Tracer::begin();
        let [a, b] = tracer.load::<S, 2>("x");
        tracer.store("x", &[a.add_aside(b)]);
        tracer.function("f", "word *x")
    }
    assert!(print::<u64>().contains("t0 + t1") && print::<u32>().contains("add_aside_u32(t0, t1)"));
}

struct RowsAgree;

impl RowJob for RowsAgree {
    type Output = usize;
    const MOST_HASHES: Interleave = Interleave::always(4);

    fn run<R: Row, const N: usize>(self) -> usize {
        let row = R::of(&Cell([u32::MAX, 2, 3, 4]));
        assert_eq!(row.turn(1).cell(), Cell([2, 3, 4, u32::MAX]));
        assert_eq!(row.turn(2).first_pair(), 4 << 32 | 3);
        assert_eq!(row.turn(3).rotate_left(31).cell(), Cell([2, u32::MAX, 1, 1 << 31 | 1]));
        assert_eq!(row.multiply_pairs(R::of(&Cell([3, 0, 1, 7]))).cell(), Cell([1, 2, 13, 7]));
        let table = std::array::from_fn(|i| Cell([i as u32; 4]));
        let found = R::of(&Cell([u32::MAX, 0xf12f, 0, 0])).look_up([&table, &table]);
        assert_eq!(found.map(Row::cell), [Cell([255; 4]), Cell([0x12; 4])]);
        N
    }
}

#[test]
fn every_row_agrees_with_integers() {
    for simd in InstructionSet::detect().into_iter().flat_map(|set| set.row_variants::<RowsAgree>())
    {
        assert_eq!(simd.run_rows(RowsAgree), simd.hashes());
    }
    RowsAgree.run::<PlainRow, 1>();
}

struct ShaAgrees;

/// FIPS 180-4's rounds, with any constants.
fn sha256_rounds(mut state: [u32; 8], block: [u32; 16], constants: &[u32; 64]) -> [u32; 8] {
    let sum = |terms: &[u32]| terms.iter().fold(0u32, |sum, &term| sum.wrapping_add(term));
    let two = |x: u32, p: u32, q: u32| x.rotate_right(p) ^ x.rotate_right(q);
    let mut w = block.to_vec();
    for t in 16..64 {
        let (x, y) = (w[t - 15], w[t - 2]);
        w.push(sum(&[w[t - 16], two(x, 7, 18) ^ x >> 3, w[t - 7], two(y, 17, 19) ^ y >> 10]));
    }
    for (&word, &constant) in w.iter().zip(constants) {
        let [a, b, c, d, e, f, g, h] = state;
        let first = sum(&[h, two(e, 6, 11) ^ e.rotate_right(25), e & f | !e & g, constant, word]);
        let second = sum(&[two(a, 2, 13) ^ a.rotate_right(22), a & b | c & (a | b)]);
        state = [sum(&[first, second]), a, b, c, sum(&[d, first]), e, f, g];
    }
    state
}

impl Job for ShaAgrees {
    type Scalar = u32;
    /// Whether the word has instructions for it.
    type Output = bool;
    const INTERLEAVE: Interleave = Interleave::always(1);
    const IS_SHA256: bool = true;

    fn run<V: Vector<Scalar = u32>>(self) -> bool {
        let number = |i: usize| (i as u32 + 1).wrapping_mul(0x9e37_79b1).rotate_left(i as u32);
        let word = |i: usize| {
            let mut word = V::zero();
            (0..V::LANES).for_each(|lane| word.set_lane(lane, number(100 * lane + i)));
            word
        };
        let (state, block): ([V; 8], [V; 16]) =
            (std::array::from_fn(word), std::array::from_fn(|i| word(8 + i)));
        let constants = std::array::from_fn(|i| number(1000 + i));
        let Some(result) = V::sha256_rounds(&state, &block, &constants) else { return false };
        for lane in 0..V::LANES {
            let own = |word: V| word.lane(lane);
            assert_eq!(result.map(own), sha256_rounds(state.map(own), block.map(own), &constants));
        }
        true
    }
}

#[test]
fn the_sha_instructions_agree_with_the_standard() {
    for set in InstructionSet::detect() {
        let has_them = set.variants::<ShaAgrees>()[0].run(ShaAgrees);
        assert_eq!(has_them, set.to_string() == "sha");
        println!("{set}: {has_them}");
    }
}
