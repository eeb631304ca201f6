//! Words that write down what is done to them, as straight-line C. Nothing is optimised here:
//! the device's compiler folds and fuses. Nothing is inlined either, since unrolled hashes would
//! then take minutes to build.

use crate::{Scalar, Word};
use std::cell::RefCell;
use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The choices in how a function is printed, of which the best depends on the device.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Whether each [`Word::round_constant`] is read from a table, instead of being an immediate.
    pub constants_in_table: bool,
}

#[derive(Default)]
struct Tape {
    statements: String,
    variables: usize,
    /// The round constants' type and values, if they go into a table.
    table: Option<(usize, Vec<String>)>,
}

thread_local! {
    // Operators and `splat` take no context, so the tape cannot be passed to them.
    static TAPE: RefCell<Tape> = RefCell::default();
}

/// A C variable of type `u32` or `u64`.
#[derive(Clone, Copy)]
pub struct Trace<S>(usize, PhantomData<S>);

impl<S: Scalar> Trace<S> {
    fn of(expression: impl fmt::Display) -> Self {
        TAPE.with_borrow_mut(|tape| {
            let variable = Self(tape.variables, PhantomData);
            tape.variables += 1;
            let _ = writeln!(tape.statements, "    u{} {variable} = {expression};", S::BITS);
            variable
        })
    }

    fn literal(value: S) -> String {
        format!("{:#x}{}", value.into(), if S::BITS == 64 { "UL" } else { "U" })
    }
}

impl<S> fmt::Display for Trace<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "t{}", self.0)
    }
}

macro_rules! operator {
    ($name:path, $method:ident, $rhs:ty, $symbol:literal) => {
        impl<S: Scalar> $name for Trace<S> {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: $rhs) -> Self {
                Self::of(format_args!("{self} {} {other}", $symbol))
            }
        }
    };
}

operator!(Add, add, Self, "+");
operator!(BitAnd, bitand, Self, "&");
operator!(BitOr, bitor, Self, "|");
operator!(BitXor, bitxor, Self, "^");
operator!(Shl<usize>, shl, usize, "<<");
operator!(Shr<usize>, shr, usize, ">>");

impl<S: Scalar> Not for Trace<S> {
    type Output = Self;

    #[inline(never)]
    fn not(self) -> Self {
        Self::of(format_args!("~{self}"))
    }
}

impl<S: Scalar> Word for Trace<S> {
    type Scalar = S;
    const ROTATES_IN_SUMS: bool = true;

    #[inline(never)]
    fn splat(value: S) -> Self {
        Self::of(Self::literal(value))
    }

    #[inline(never)]
    fn round_constant(value: S) -> Self {
        Self::of(TAPE.with_borrow_mut(|tape| match &mut tape.table {
            Some((bits, table)) => {
                *bits = S::BITS;
                table.push(Self::literal(value));
                format!("k[{}]", table.len() - 1)
            }
            None => Self::literal(value),
        }))
    }

    #[inline(never)]
    fn add_aside(self, other: Self) -> Self {
        // The carry of a wider sum would need the ALU after all.
        match S::BITS == 32 {
            true => Self::of(format_args!("add_aside_u32({self}, {other})")),
            false => self + other,
        }
    }

    #[inline(never)]
    fn rotate_left(self, bits: usize) -> Self {
        Self::of(format_args!("rotl_u{}({self}, {bits})", S::BITS))
    }

    #[inline(never)]
    fn lut3<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // A statement, since inline assembly cannot be part of an expression.
        let gate = Self::of(0);
        TAPE.with_borrow_mut(|tape| {
            let arguments = format!("{gate}, {a}, {b}, {c}, {TABLE:#04x}");
            let _ = writeln!(tape.statements, "    lut3_u{}({arguments});", S::BITS);
        });
        gate
    }

    // A gate is opaque to the compiler. As expressions, these fold and move out of loops.

    #[inline(never)]
    fn choose(self, set: Self, clear: Self) -> Self {
        (set ^ clear) & self ^ clear
    }

    #[inline(never)]
    fn majority(a: Self, b: Self, c: Self) -> Self {
        a & b | c & (a | b)
    }

    #[inline(never)]
    fn parity(a: Self, b: Self, c: Self) -> Self {
        a ^ b ^ c
    }
}

/// Records one C function. A thread records one at a time.
pub struct Tracer(PhantomData<*const ()>);

impl Tracer {
    /// Starts a function in the default style.
    pub fn begin() -> Self {
        Self::begin_in(Style::default())
    }

    /// Starts a function in `style`.
    pub fn begin_in(Style { constants_in_table }: Style) -> Self {
        let table = constants_in_table.then(Default::default);
        TAPE.set(Tape { table, ..Tape::default() });
        Self(PhantomData)
    }

    /// Reads the first `N` elements of a C array.
    pub fn load<S: Scalar, const N: usize>(&self, array: &str) -> [Trace<S>; N] {
        std::array::from_fn(|i| Trace::of(format_args!("{array}[{i}]")))
    }

    /// Like [`load`](Self::load), for a count that is only known at run time.
    pub fn load_many<S: Scalar>(&self, array: &str, count: usize) -> Vec<Trace<S>> {
        (0..count).map(|i| Trace::of(format_args!("{array}[{i}]"))).collect()
    }

    /// Writes `words` to the start of a C array.
    pub fn store<S: Scalar>(&self, array: &str, words: &[Trace<S>]) {
        TAPE.with_borrow_mut(|tape| {
            for (i, word) in words.iter().enumerate() {
                let _ = writeln!(tape.statements, "    {array}[{i}] = {word};");
            }
        });
    }

    /// The finished function, in the dialect of the kernels' prelude.
    pub fn function(self, name: &str, parameters: &str) -> String {
        let Tape { statements, table, .. } = TAPE.take();
        let head = format!("INLINE void {name}({parameters})");
        match table {
            Some((bits, table)) if !table.is_empty() => format!(
                "TABLE u{bits} {name}_k[] = {{{}}};\n{head} {{\n    \
                 TABLE_POINTER u{bits} *k = {name}_k;\n{statements}}}\n",
                table.join(", ")
            ),
            _ => format!("{head} {{\n{statements}}}\n"),
        }
    }
}
