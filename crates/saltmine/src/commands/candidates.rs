use super::Exit;
use crate::{flags, progress};
use anyhow::Result;
use saltmine_candidates::{Shard, ShardCursor, escape};
use std::io::{self, Write};
use std::sync::Arc;

const CHUNK: u64 = 1 << 16;

#[derive(clap::Args)]
#[command(mut_group("KnowledgeFlags", |group| group.conflicts_with_all(["wordlist", "mask"])))]
pub struct List {
    /// Stop after this many guesses
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Start at this position, counted from 0
    #[arg(long, value_name = "N", default_value = "0", value_parser = clap::value_parser!(u64).range(..=1 << 60))]
    skip: u64,
    #[command(flatten)]
    share: flags::Share,
    #[command(flatten)]
    attack: flags::AttackFlags,
    #[command(flatten)]
    hints: flags::Hints,
    #[command(flatten)]
    encodings: flags::Encodings,
    #[command(flatten)]
    knowledge: flags::KnowledgeFlags,
}

impl List {
    pub fn run(self) -> Result<Exit> {
        let candidates = match self.attack.candidates(&self.hints, &self.encodings)? {
            Some((candidates, _)) => candidates,
            None => Arc::new(self.knowledge.guesses(&self.hints, None, &self.encodings)?.allowed()),
        };
        let shard = self.share.get()?.unwrap_or(Shard::WHOLE);
        let mut cursor = ShardCursor::new(&*candidates, shard, self.skip)?;
        let (mut stretch, mut left) =
            (shard.stretch_from(self.skip), self.limit.unwrap_or(u64::MAX));
        let (mut text, mut skipped) = (String::new(), 0);
        while left > 0
            && let Some(chunk) = cursor.next(&*candidates, stretch, left.min(CHUNK), false)?
        {
            stretch = shard.stretch_from(chunk.positions.end);
            text.clear();
            chunk.visit(|_, guess| text.extend([&*escape::encode(guess), "\n"]));
            left -= chunk.guesses.count() as u64;
            skipped += chunk.skipped as u64;
            match io::stdout().write_all(text.as_bytes()) {
                // The reader has had enough.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                result => result?,
            }
        }
        progress::note_skipped(skipped);
        Ok(Exit::Success)
    }
}
