use super::Exit;
use crate::output;
use anyhow::Result;
use saltmine_devices::gpu::Info;
use saltmine_schemes::{SCHEMES, Scheme, aliases};
use serde_json::json;

#[derive(clap::Args)]
pub struct List {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn has_kernels(scheme: &dyn Scheme) -> bool {
    !scheme.programs(&Info::example(), 8).is_empty()
}

impl List {
    pub fn run(self) -> Result<Exit> {
        if self.json {
            let entry = |&scheme: &&dyn Scheme| {
                let about = scheme.about();
                let costs = about.costs.as_ref().map(|c| json!({ "least": c.range.start(), "usual": c.usual, "most": c.range.end() }));
                json!({
                    "name": about.name,
                    "aliases": Vec::from_iter(aliases(scheme)),
                    "prefixes": about.prefixes,
                    "costs": costs,
                    "significant_bytes": about.significant_bytes,
                    "gpu": has_kernels(scheme),
                    "summary": about.summary,
                })
            };
            output::json(&json!({ "schemes": SCHEMES.iter().map(entry).collect::<Vec<_>>() }))?;
        } else {
            let row = |&scheme: &&dyn Scheme| {
                let about = scheme.about();
                let costs = about
                    .costs
                    .as_ref()
                    .map(|c| format!("{} to {}", c.range.start(), c.range.end()));
                [
                    about.name.into(),
                    about.prefixes[..about.prefixes.len().min(4)].join(" ")
                        + if about.prefixes.len() > 4 { " …" } else { "" },
                    costs.unwrap_or_default(),
                    if has_kernels(scheme) { "CPU, GPU" } else { "CPU" }.into(),
                    about.summary.into(),
                ]
            };
            output::table(
                ["SCHEME", "PREFIX", "COST", "RUNS ON", "FOUND IN"],
                SCHEMES.iter().map(row),
            )?;
        }
        Ok(Exit::Success)
    }
}
