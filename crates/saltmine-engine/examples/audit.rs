//! Audits two accounts, follows the events, and cancels at the first weak one.

use saltmine_engine::audit::{self, Guesses, Knowledge, Status};
use saltmine_engine::candidates::{Encoding, tailored::Month};
use saltmine_engine::{Accounts, End, Event, Setup, Store, run};

const SHADOW: &str = "www:$1$$I2o9Z7NcvQAKp7wyCTlia0\nbackup:$1$Xk29fLq0$WglhrKlrQfE19R3nJpeZq1\n";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut accounts = Accounts::default();
    accounts.read_from(SHADOW.as_bytes(), "shadow".as_ref())?;
    let guesses = Guesses::new(Knowledge {
        month: Month { year: 2027, number: 1 },
        words: vec!["acme".into()],
        trained: None,
        like: None,
        encoding: Encoding::default(),
    });
    let (attack, setup) = (guesses.attack(&accounts, &[], true), Setup::default());

    let listen = |event: Event<'_>| match event {
        Event::Started(devices) => println!("Using {}.", devices.join(", ")),
        Event::Recovered([_, ..]) => setup.stop.request(),
        _ => {}
    };
    let outcome = run(&accounts.hashes, &attack, &setup, &mut Store::in_memory()?, listen)?;

    let verdicts = audit::verdicts(&accounts, &outcome, &guesses);
    assert_eq!((outcome.end, verdicts[0].status), (End::Interrupted, Status::Weak));
    assert_ne!(verdicts[1].status, Status::Weak);
    Ok(())
}
