//! Walks on the keyboard: a few strokes along rows or columns, some with Shift held.

use crate::grammar::Tally;
use crate::keyboard::{LAYOUTS, Layout};

/// A row and a column for each key.
type Stroke = Vec<(usize, usize)>;
/// By layout.
const SHARES: [f64; 8] = [1.0, 0.2, 0.12, 0.02, 0.03, 0.05, 0.02, 0.02];

/// Each walk as its strokes, with its weight.
fn walks() -> Vec<(Vec<Stroke>, f64)> {
    let row = |row: usize, first: usize, count: usize| {
        Stroke::from_iter((first..first + count).map(|column| (row, column)))
    };
    let column = |column: usize, top: usize| Stroke::from_iter((top..4).map(|row| (row, column)));
    let reversed = |strokes: &[Stroke]| {
        Vec::from_iter(strokes.iter().map(|stroke| Stroke::from_iter(stroke.iter().rev().copied())))
    };
    let mut walks = Vec::new();
    for (count, weight) in [(2, 6.0), (3, 3.0), (4, 1.0)] {
        for (first, top, own) in [(1, 0, 1.0), (1, 1, 0.4), (2, 0, 0.1), (3, 0, 0.05)] {
            let down = Vec::from_iter((first..first + count).map(|place| column(place, top)));
            let up = reversed(&down);
            let by_turns = Vec::from_iter(
                (0..count).map(|place| if place % 2 == 0 { &up } else { &down }[place].clone()),
            );
            let [down_twice, up_twice] =
                [&down, &up].map(|strokes| [&strokes[..count / 2]; 2].concat());
            let all = [(down, 1.0), (up, 0.4), (by_turns, 0.6), (down_twice, 0.3), (up_twice, 0.2)];
            walks.extend(all.map(|(strokes, share)| (strokes, weight * own * share)));
        }
    }
    for (count, weight) in [(3, 1.5), (4, 1.5), (5, 0.5), (6, 0.4)] {
        let orders: [(&[usize], f64); 13] = [
            (&[0, 1], 1.5),
            (&[1, 0], 1.5),
            (&[2, 0], 0.8),
            (&[0, 2], 0.3),
            (&[3, 0], 0.3),
            (&[1, 2], 0.5),
            (&[0, 1, 2], 0.6),
            (&[1, 2, 3], 0.5),
            (&[1, 2, 0], 0.4),
            (&[1, 0, 1], 0.4),
            (&[0, 1, 0], 0.3),
            (&[1, 0, 0], 0.4),
            (&[0, 0, 1], 0.3),
        ];
        walks.extend(orders.map(|(rows, share)| {
            (rows.iter().map(|&own| row(own, 1, count)).collect(), weight * share)
        }));
        for rows in [[0, 1], [1, 0]] {
            let zigzag =
                Stroke::from_iter((1..=count).flat_map(|column| rows.map(|row| (row, column))));
            let weight = weight * if rows[0] == 0 { 2.0 } else { 1.2 };
            walks.extend([
                (vec![zigzag.clone()], weight),
                (Vec::from_iter(zigzag.chunks(4).map(Vec::from)), weight / 3.0),
            ]);
        }
    }
    walks.extend(
        (1..4).flat_map(|own| {
            (6..=10).map(move |count| (vec![row(own, 1, count)], 0.5 / own as f64))
        }),
    );
    walks
}

/// `strokes` on a `layout`, with Shift held for those whose bit is set in `held`.
fn typed(layout: &Layout, strokes: &[Stroke], held: usize) -> Option<String> {
    // Some layouts need Shift for digits.
    let digits = usize::from(layout.character((0, 1, 0)) != Some('1'));
    let keys = strokes.iter().enumerate().flat_map(|(place, stroke)| {
        stroke.iter().map(move |&(row, column)| (row, column, held >> place & 1))
    });
    keys.map(|(row, column, level)| {
        layout.character((row, column, if row == 0 { level ^ digits } else { level }))
    })
    .collect()
}

pub fn all() -> Tally {
    let mut all = Tally::default();
    for (layout, share) in LAYOUTS.iter().zip(SHARES) {
        for (strokes, weight) in walks() {
            for (held, text) in (0..1 << strokes.len())
                .filter_map(|held| Some((held, typed(layout, &strokes, held)?)))
            {
                let weight = share * weight / f64::from(held.count_ones().max(1));
                all.add(&text, weight);
                let letter = text.find(char::is_alphabetic).unwrap_or(0);
                all.add(
                    text[..letter].to_owned() + &crate::spelling::capital(&text[letter..]),
                    weight * if held == 0 { 1.2 } else { 0.15 },
                );
                all.add(text.to_uppercase(), weight * 0.05);
            }
        }
    }
    all
}
