//! Orders a round's instructions for a core with few registers. Small circuits are deep, so one
//! box alone would leave most of its units waiting.

const REGISTERS: usize = 16;
/// Those that a later box leaves to the earliest unfinished one.
const RESERVED: usize = 3;
/// The instructions that a core starts in a cycle, and the cycles that each takes, as on Zen 5.
const WIDTH: usize = 4;
const LATENCY: usize = 2;
/// How much shorter a chain counts for being in the next box.
const STAGGER: usize = 14;

/// One instruction.
pub struct Step {
    pub sbox: usize,
    pub code: String,
    /// The earlier steps whose results it takes.
    pub reads: Vec<usize>,
}

/// In each cycle, those that head the longest chains go first, as far as their results have registers.
pub fn scheduled(steps: &[Step]) -> Vec<&Step> {
    let (mut readers, mut heights) = (vec![0; steps.len()], vec![0; steps.len()]);
    for (place, step) in steps.iter().enumerate().rev() {
        for &read in &step.reads {
            readers[read] += 1;
            heights[read] = heights[read].max(heights[place] + 1);
        }
    }
    let (mut waiting, mut order) = (Vec::from_iter(0..steps.len()), Vec::new());
    let (mut ready_at, mut live, mut slot) = (vec![usize::MAX; steps.len()], 0, 0);
    while let Some(&earliest) = waiting.first() {
        let is_ready =
            |place: &usize| steps[*place].reads.iter().all(|&read| ready_at[read] <= slot / WIDTH);
        let live_after = |place: usize| {
            let freed = steps[place].reads.iter().filter(|&&read| readers[read] == 1).count();
            live + usize::from(readers[place] > 0) - freed
        };
        let fits = |&place: &usize| {
            let reserved = if steps[place].sbox > steps[earliest].sbox { RESERVED } else { 0 };
            live_after(place) <= live.max(REGISTERS - reserved)
        };
        let urgency = |&place: &usize| heights[place] + STAGGER * (8 - steps[place].sbox);
        let best = waiting.iter().copied().filter(is_ready).filter(fits).max_by_key(urgency);
        // With no result under way, only a spill helps.
        let is_stuck = order.last().is_none_or(|&last: &usize| ready_at[last] <= slot / WIDTH);
        if let Some(place) = best.or(is_stuck.then_some(earliest)) {
            (live, ready_at[place]) = (live_after(place), slot / WIDTH + LATENCY);
            steps[place].reads.iter().for_each(|&read| readers[read] -= 1);
            waiting.retain(|&other| other != place);
            order.push(place);
        }
        slot += 1;
    }
    order.into_iter().map(|place| &steps[place]).collect()
}
