use super::Exit;
use crate::output;
use anyhow::Result;
use saltmine_devices::gpu::Info;
use saltmine_engine::kernels::Kernels;
use saltmine_formats::{SCHEMES, Scheme};
use serde_json::json;

#[derive(clap::Args)]
pub struct List {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn has_kernels(scheme: &Scheme) -> bool {
    !Kernels::of(scheme).programs(&Info::example(), 8).is_empty()
}

impl List {
    pub fn run(self) -> Result<Exit> {
        if self.json {
            let entry = |&scheme: &&Scheme| {
                let costs = scheme.extras.costs.as_ref().map(|c| json!({ "least": c.range.start(), "usual": c.usual, "most": c.range.end() }));
                json!({
                    "name": scheme.name,
                    "aliases": scheme.extras.aliases,
                    "prefixes": scheme.prefixes,
                    "costs": costs,
                    "significant_bytes": scheme.significant_bytes(),
                    "gpu": has_kernels(scheme),
                    "summary": scheme.summary,
                })
            };
            output::json(&json!({ "schemes": SCHEMES.iter().map(entry).collect::<Vec<_>>() }))?;
        } else {
            let row = |&scheme: &&Scheme| {
                let costs = scheme
                    .extras
                    .costs
                    .as_ref()
                    .map(|c| format!("{} to {}", c.range.start(), c.range.end()));
                [
                    scheme.name.into(),
                    scheme.prefixes[..scheme.prefixes.len().min(4)].join(" ")
                        + if scheme.prefixes.len() > 4 { " …" } else { "" },
                    costs.unwrap_or_default(),
                    if has_kernels(scheme) { "CPU, GPU" } else { "CPU" }.into(),
                    scheme.summary.into(),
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
