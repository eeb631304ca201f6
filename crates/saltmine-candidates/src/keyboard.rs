//! Where characters lie on keyboards.

/// Each row without Shift and with it. A space stands where a row starts further right.
pub struct Layout(pub [[&'static str; 2]; 4]);

pub const US: Layout = Layout([
    ["`1234567890-=", "~!@#$%^&*()_+"],
    [" qwertyuiop[]\\", " QWERTYUIOP{}|"],
    [" asdfghjkl;'", " ASDFGHJKL:\""],
    [" zxcvbnm,./", " ZXCVBNM<>?"],
]);
const GERMAN: Layout = Layout([
    ["^1234567890ß´", "°!\"§$%&/()=?`"],
    [" qwertzuiopü+#", " QWERTZUIOPÜ*'"],
    [" asdfghjklöä", " ASDFGHJKLÖÄ"],
    [" yxcvbnm,.-", " YXCVBNM;:_"],
]);
const FRENCH: Layout = Layout([
    ["²&é\"'(-è_çà)=", "²1234567890°+"],
    [" azertyuiop^$*", " AZERTYUIOP¨£µ"],
    [" qsdfghjklmù", " QSDFGHJKLM%"],
    [" wxcvbn,;:!", " WXCVBN?./§"],
]);
pub const RUSSIAN: Layout = Layout([
    ["ё1234567890-=", "Ё!\"№;%:?*()_+"],
    [" йцукенгшщзхъ\\", " ЙЦУКЕНГШЩЗХЪ/"],
    [" фывапролджэ", " ФЫВАПРОЛДЖЭ"],
    [" ячсмитьбю.", " ЯЧСМИТЬБЮ,"],
]);
const SPANISH: Layout = Layout([
    ["º1234567890'¡", "ª!\"·$%&/()=?¿"],
    [" qwertyuiop`+ç", " QWERTYUIOP^*Ç"],
    [" asdfghjklñ´", " ASDFGHJKLÑ¨"],
    [" zxcvbnm,.-", " ZXCVBNM;:_"],
]);
const BRITISH: Layout = Layout([
    ["`1234567890-=", "¬!\"£$%^&*()_+"],
    [" qwertyuiop[]#", " QWERTYUIOP{}~"],
    [" asdfghjkl;'", " ASDFGHJKL:@"],
    [" zxcvbnm,./", " ZXCVBNM<>?"],
]);
const ITALIAN: Layout = Layout([
    ["\\1234567890'ì", "|!\"£$%&/()=?^"],
    [" qwertyuiopè+ù", " QWERTYUIOPé*§"],
    [" asdfghjklòà", " ASDFGHJKLç°"],
    [" zxcvbnm,.-", " ZXCVBNM;:_"],
]);
const PORTUGUESE: Layout = Layout([
    ["\\1234567890'«", "|!\"#$%&/()=?»"],
    [" qwertyuiop+´~", " QWERTYUIOP*`^"],
    [" asdfghjklçº", " ASDFGHJKLÇª"],
    [" zxcvbnm,.-", " ZXCVBNM;:_"],
]);

/// The most used first. Dutch and Polish are mostly typed on the first.
pub const LAYOUTS: [&Layout; 8] =
    [&US, &GERMAN, &FRENCH, &RUSSIAN, &SPANISH, &BRITISH, &ITALIAN, &PORTUGUESE];

/// A key's row and column, and 1 if Shift is held.
pub type Key = (usize, usize, usize);

impl Layout {
    fn key_of(&self, character: char) -> Option<Key> {
        let column = |row: &str| row.chars().position(|own| own == character && own != ' ');
        (0..8).find_map(|i| Some((i / 2, column(self.0[i / 2][i % 2])?, i % 2)))
    }

    pub fn character(&self, (row, column, level): Key) -> Option<char> {
        self.0.get(row)?[level].chars().nth(column).filter(|&own| own != ' ')
    }

    /// What the keys that give `text` here give on an `other` layout.
    pub fn retyped(&self, text: &str, other: &Self) -> String {
        text.chars()
            .map(|own| self.key_of(own).and_then(|key| other.character(key)).unwrap_or(own))
            .collect()
    }
}

/// What `text` becomes if it is typed for the US layout on another, or the other way round.
pub fn on_wrong_layouts(text: &str) -> impl Iterator<Item = String> {
    LAYOUTS[1..].iter().flat_map(|other| [other.retyped(text, &US), US.retyped(text, other)])
}

/// What the same US key gives with Shift the other way.
pub fn shifted(character: char) -> char {
    let other = US
        .key_of(character)
        .and_then(|(row, column, level)| US.character((row, column, 1 - level)));
    other.unwrap_or_else(|| other_case(character))
}

pub fn other_case(character: char) -> char {
    let other = if character.is_lowercase() {
        character.to_uppercase().next()
    } else {
        character.to_lowercase().next()
    };
    other.unwrap_or(character)
}

/// The key so many rows `down` and columns to the `right`, on the first layout that has `character`.
pub fn beside(character: char, (down, right): (isize, isize)) -> Option<char> {
    let (layout, (row, column, level)) =
        LAYOUTS.iter().find_map(|layout| Some((layout, layout.key_of(character)?)))?;
    layout.character((row.checked_add_signed(down)?, column.checked_add_signed(right)?, level))
}

/// The keys that touch it. Each row lies half a key to the right of the one above.
pub fn neighbours(character: char) -> impl Iterator<Item = char> {
    [(0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0)]
        .into_iter()
        .filter_map(move |step| beside(character, step))
}
