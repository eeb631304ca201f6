//! A term at fixed lengths as C, all in registers.

use crate::search::expression::circuit::{Byte, Circuit, Input, Register, Step, Work};
use saltmine_core::kdf::expression::{Lengths, Term};
use saltmine_devices::gpu::Source;

fn registers(all: &[Register]) -> String {
    Vec::from_iter(all.iter().map(|register| format!("r[{register}]"))).join(", ")
}

fn gathered(bytes: [Byte; 4]) -> String {
    let mut sources = Vec::from_iter(bytes.iter().filter_map(|byte| Some(byte.from?.0)));
    let is_full = sources.len() == 4;
    sources.sort_unstable();
    sources.dedup();
    // What is not from the first source is a zero, or from the second.
    let selector = |first: Register, has_second: bool| {
        let digit = |byte: &Byte| match byte.from {
            Some((from, place)) if from == first => place,
            Some((_, place)) if has_second => 4 + place,
            _ => 4,
        };
        bytes.iter().rev().fold(0, |selector, byte| selector << 4 | u32::from(digit(byte)))
    };
    let mut parts = match sources[..] {
        [a, b] if is_full => {
            vec![format!("pick_from_two(r[{a}], r[{b}], {:#x})", selector(a, true))]
        }
        _ => Vec::from_iter(
            sources.iter().map(|&a| format!("pick_bytes(r[{a}], {:#x})", selector(a, false))),
        ),
    };
    parts.push(format!("{:#x}U", u32::from_le_bytes(bytes.map(|byte| byte.flips))));
    parts.join(" ^ ")
}

fn statement(Step { work, to, .. }: &Step) -> String {
    let in_state = |state: &[Register], call: String| {
        let copies = String::from_iter(
            (0..state.len()).map(|i| format!("r[{}] = {}; ", to + i, registers(&state[i..=i]))),
        );
        format!("{copies}{call};")
    };
    match *work {
        Work::Read(Input::Password, word) => format!("r[{to}] = password[{word}];"),
        Work::Read(Input::Salt, word) => format!("r[{to}] = salt[{word}];"),
        Work::Read(Input::Last, word) => format!("r[{to}] = last[{word}];"),
        Work::Gather(bytes) => format!("r[{to}] = {};", gathered(bytes)),
        Work::Xor(a, b) => format!("r[{to}] = r[{a}] ^ r[{b}];"),
        Work::Digits(from, bit) => format!("r[{to}] = hex_digits(r[{from}], {bit});"),
        Work::Recase(from, first) => format!("r[{to}] = recase(r[{from}], {first});"),
        Work::Compress(function, ref read) => {
            let (state, block) = read.split_at(read.len() - function.block_bytes() / 4);
            in_state(
                state,
                format!(
                    "{{ u32 block[] = {{{}}}; take_{}(r + {to}, block); }}",
                    registers(block),
                    function.name()
                ),
            )
        }
        Work::OldMySql(read) => {
            in_state(&read[..3], format!("old_mysql(r + {to}, r[{}])", read[3]))
        }
    }
}

/// Appends `prepare` and `circuit`, which take words, and `fixed.h`. The first has the steps that need
/// none of the [inputs](Input::bit) that are `varying`: the compiler would leave long ones in a loop.
pub fn with_circuit(source: Source, term: &Term, lengths: Lengths, varying: u64) -> Source {
    const INPUTS: &str = "u32 *r, const u32 *password, const u32 *salt";
    let circuit = Circuit::new(term, lengths);
    let lines = |does_vary: bool| {
        let steps = circuit.steps.iter().filter(|step| (step.needs & varying != 0) == does_vary);
        String::from_iter(steps.map(|step| format!("    {}\n", statement(step))))
    };
    let outputs =
        circuit.output.iter().enumerate().map(|(i, from)| format!("    value[{i}] = r[{from}];\n"));
    let rest = lines(true) + &String::from_iter(outputs);
    source
        .define("PASSWORD_BYTES", lengths.password)
        .define("SALT_BYTES", lengths.salt)
        .define("REGISTERS", circuit.registers())
        .code(&format!("INLINE void prepare({INPUTS}) {{\n{}}}\n", lines(false)))
        .code(&format!("INLINE void circuit(u32 *value, {INPUTS}, const u32 *last) {{\n{rest}}}\n"))
        .code(include_str!("fixed.h"))
}
