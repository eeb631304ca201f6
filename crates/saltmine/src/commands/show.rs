use super::Exit;
use crate::{flags, output, recovered};
use anyhow::Result;
use saltmine_engine::shards::Job;

#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    files: flags::Files,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Show {
    pub fn run(self) -> Result<Exit> {
        let (accounts, store) = self.files.open()?;
        let mut known = store.find(&accounts.hashes)?;
        for job in Job::all_in(&self.files.state.folder()?)? {
            let pairs = known.iter_mut().zip(job.recovered(&accounts)?);
            pairs.for_each(|(known, unmerged)| *known = known.take().or(unmerged));
        }
        let found = recovered::list(&accounts, |target| known[target].as_ref());
        let all = output::count(accounts.list.len(), "account", "accounts");
        output::note(format_args!("Recovered {} of {all}.", found.len()));
        if self.json {
            output::json(
                &serde_json::json!({ "recovered": recovered::entries(&accounts, &found) }),
            )?;
        } else {
            recovered::print(&accounts, found)?;
        }
        Ok(Exit::Success)
    }
}
