//! Where characters lie on a US keyboard.

/// Each row without Shift and with it. A space stands where a row starts further right.
const ROWS: [[&[u8]; 2]; 4] = [
    [b"`1234567890-=", b"~!@#$%^&*()_+"],
    [b" qwertyuiop[]\\", b" QWERTYUIOP{}|"],
    [b" asdfghjkl;'", b" ASDFGHJKL:\""],
    [b" zxcvbnm,./", b" ZXCVBNM<>?"],
];

/// A key's row, column and level.
fn place_of(character: char) -> Option<(usize, usize, usize)> {
    let byte = u8::try_from(character).ok().filter(u8::is_ascii_graphic)?;
    (0..2 * ROWS.len())
        .find_map(|i| Some((i / 2, memchr::memchr(byte, ROWS[i / 2][i % 2])?, i % 2)))
}

/// What the same key gives with Shift the other way.
pub fn shifted(character: char) -> char {
    match place_of(character) {
        Some((row, column, level)) => ROWS[row][1 - level][column].into(),
        None => other_case(character),
    }
}

pub fn other_case(character: char) -> char {
    let other = if character.is_lowercase() {
        character.to_uppercase().next()
    } else {
        character.to_lowercase().next()
    };
    other.unwrap_or(character)
}

/// The keys that touch it. Each row lies half a key to the right of the one above.
pub fn neighbours(character: char) -> impl Iterator<Item = char> {
    let place = place_of(character);
    [(0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0)].into_iter().filter_map(
        move |(down, right)| {
            let (row, column, level) = place?;
            let key = ROWS.get(row.checked_add_signed(down)?)?[level]
                .get(column.checked_add_signed(right)?)?;
            (*key != b' ').then_some(char::from(*key))
        },
    )
}
