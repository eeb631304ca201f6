use super::Exit;
use crate::setting::read_beginning;
use crate::{attacker, flags, output};
use anyhow::{Context, Result, ensure};
use saltmine_candidates::{Lines, Policy, Rank, Ranker, escape};
use saltmine_engine::audit::Guesses;
use saltmine_formats::{MAX_PASSWORD, Scheme, Setting};
use serde::Serialize;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use zeroize::Zeroizing;

#[derive(clap::Args)]
#[command(
    after_help = "The passwords are the lines of standard input, or are asked for on a terminal.\n\n\
    Exit codes: 0 none is below --min-rank, 1 one is, 2 error."
)]
pub struct Strength {
    /// End with code 1 if a password comes before this guess, such as 1e9
    #[arg(long, value_name = "N", value_parser = least_rank)]
    min_rank: Option<f64>,
    /// The scheme that lifetimes are given for: its name, or the beginning of a hash such as '$2b$12$'
    #[arg(long, value_name = "SCHEME", default_value = "yescrypt", value_parser = setting)]
    scheme: (&'static Scheme, Setting),
    /// The account's name, which guesses are also made from
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// The rule under which the passwords were set, such as 'length=8,classes=3'
    #[arg(long, value_name = "RULE")]
    policy: Option<Policy>,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    knowledge: flags::KnowledgeFlags,
}

fn least_rank(text: &str) -> Result<f64> {
    let rank = text
        .replace([',', '_'], "")
        .parse()
        .ok()
        .filter(|rank: &f64| rank.is_finite() && *rank >= 0.0);
    rank.context("expected a number of guesses, such as 1000000 or 1e9")
}

fn setting(text: &str) -> Result<(&'static Scheme, Setting)> {
    match flags::scheme(text) {
        Ok(scheme) => Ok((scheme, crate::setting::new_setting(scheme, None)?)),
        Err(error) => read_beginning(None, text).map_err(|_| error),
    }
}

#[derive(Serialize)]
struct Rating {
    line: usize,
    rank: serde_json::Number,
    /// `exact`, `about` or `beyond`.
    certainty: &'static str,
    scheme: &'static str,
    cost: String,
    /// Until an attacker with one H100 comes to it.
    seconds: Option<f64>,
    accepted: bool,
}

impl Rating {
    fn cells(&self) -> [String; 4] {
        let rank = output::large_number(self.rank.as_f64().unwrap_or_default());
        [
            self.line.to_string(),
            if self.certainty == "exact" { rank } else { format!("about {rank}") },
            self.seconds.map(output::span).unwrap_or_default(),
            if self.accepted { "" } else { "below --min-rank" }.into(),
        ]
    }
}

impl Strength {
    pub fn run(self) -> Result<Exit> {
        let guesses =
            self.knowledge.guesses(&flags::Hints::default(), None, &flags::Encodings::default())?;
        let guesses = self.policy.into_iter().fold(guesses, Guesses::with_policy);
        let (mut ranker, mut ratings) = (Ranker::new(Arc::new(guesses.merged())), Vec::new());
        let mut add = |text: Option<&[u8]>| -> Result<()> {
            let line = ratings.len() + 1;
            // pam_exec ends the password with a zero.
            let password = text.map(|text| {
                Zeroizing::new(
                    escape::decode(text.strip_suffix(b"\0").unwrap_or(text)).into_owned(),
                )
            });
            let password = password.filter(|password| password.len() <= MAX_PASSWORD);
            let password = password
                .with_context(|| format!("line {line}: it is longer than {MAX_PASSWORD} bytes"))?;
            ratings.push(self.rate(line, &password, &guesses, &mut ranker)?);
            Ok(())
        };
        if io::stdin().is_terminal() {
            add(Some(Zeroizing::new(rpassword::prompt_password("Password: ")?).as_bytes()))?;
        } else {
            let mut last = Ok(());
            Lines::new(saltmine_candidates::decoded(io::stdin(), None), 4 * MAX_PASSWORD).visit(
                |line| {
                    last = add(line);
                    if last.is_ok() { Continue(()) } else { Break(()) }
                },
            )?;
            last?;
        }
        ensure!(!ratings.is_empty(), "no password was given");
        self.print(&ratings)?;
        Ok(if ratings.iter().all(|rating| rating.accepted) {
            Exit::Success
        } else {
            Exit::Findings
        })
    }

    fn rate(
        &self,
        line: usize,
        password: &[u8],
        guesses: &Guesses,
        ranker: &mut Ranker,
    ) -> Result<Rating> {
        let (scheme, setting) = &self.scheme;
        // Only so much of it is hashed, so whatever gives that opens the account.
        let shared = [password, scheme.significant(password)]
            .into_iter()
            .map(|password| ranker.rank(password));
        let own = self.user.as_ref().and_then(|user| guesses.rank_for(user.as_bytes(), password));
        let ranks = shared
            .chain(own.map(|rank| Ok(Rank::About(rank))))
            .collect::<Result<Vec<Rank>, _>>()?;
        let least = ranks
            .into_iter()
            .min_by(|a, b| a.guesses().total_cmp(&b.guesses()))
            .expect("there are two");
        let (rank, certainty) = match least {
            Rank::Exact(rank) => (rank.into(), "exact"),
            Rank::About(rank) => (rank.into(), "about"),
            Rank::Beyond(rank) if rank < 1e18 => ((rank as u64).into(), "beyond"),
            Rank::Beyond(rank) => {
                (serde_json::Number::from_f64(rank).expect("it is finite"), "beyond")
            }
        };
        Ok(Rating {
            line,
            rank,
            certainty,
            scheme: scheme.name,
            cost: setting.kdf.describe(),
            seconds: attacker::rate(setting.kdf).map(|rate| least.guesses() / rate),
            accepted: self.min_rank.is_none_or(|needed| least.guesses() >= needed),
        })
    }

    fn print(&self, ratings: &[Rating]) -> io::Result<()> {
        if self.json {
            return output::json(&ratings);
        }
        output::table(["LINE", "RANK", "LIFETIME", "VERDICT"], ratings.iter().map(Rating::cells))?;
        let setting = output::setting(ratings[0].scheme, &ratings[0].cost);
        match ratings[0].seconds {
            Some(_) => output::line(format_args!(
                "\nA lifetime is what one {} takes to come to it under {setting}.",
                attacker::CARD
            )),
            None => output::line(format_args!("\nThere is no figure from a card for {setting}.")),
        }
    }
}
