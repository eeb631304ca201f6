//! The report as JSON.

use super::depth::Depth;
use super::evidence::Evidence;
use super::finding::Standard;
use super::summary::{ChangeCounts, Counts, Point};
use super::{Report, Run};
use saltmine_engine::audit::{BreachList, Remedy};
use serde::ser::{Serialize, Serializer};
use serde_json::{Value, json};

/// Entries are made as they are written, since there may be millions.
struct Entries<'a>(&'a Report<'a>);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.entries())
    }
}

#[derive(serde::Serialize)]
struct Whole<'a> {
    accounts: Entries<'a>,
    summary: &'a Counts,
    actions: Vec<String>,
    changes: &'a Option<ChangeCounts>,
    trend: Vec<Point>,
    depth: &'a [Depth],
    breached: Vec<Value>,
    remedies: Vec<Value>,
    standards: [Standard; 6],
    policy: Option<String>,
    suggested_policy: Option<String>,
    evidence: &'a Evidence,
    #[serde(flatten)]
    run: &'a Option<Run>,
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let remedy = |Remedy { scheme, cost, accounts, problem, mend }: &Remedy| json!({ "scheme": scheme, "cost": cost, "accounts": accounts, "problem": problem, "mend": mend });
        let list = |BreachList { hash, entries, looked_up, found, problems, .. }: &BreachList| json!({ "hash": hash, "entries": entries, "looked_up": looked_up, "found": found, "problems": problems });
        let whole = Whole {
            accounts: Entries(self),
            summary: &self.counts,
            actions: self.actions(),
            changes: &self.change_counts,
            trend: self.trend().iter().map(Point::of).collect(),
            depth: &self.depths,
            breached: self.context.breaches.lists.iter().map(list).collect(),
            remedies: self.remedies.iter().map(remedy).collect(),
            standards: self.standards(),
            policy: self.policy.map(|policy| policy.to_string()),
            suggested_policy: self.suggested_policy.map(|policy| policy.to_string()),
            evidence: &self.context.evidence,
            run: &self.run,
        };
        whole.serialize(serializer)
    }
}
