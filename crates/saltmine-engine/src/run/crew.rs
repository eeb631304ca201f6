//! The devices of a run. Drivers take up to a second to start, so one core may begin without them.

use super::api::{Event, Setup, Work};
use super::board::Board;
use super::state::Role;
use super::worker::Workers;
use crate::{Limits, Result};
use saltmine_devices::{Choice, Cpu, Device, contain_panic};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Where there is no driver, looking for one ends within this.
const PATIENCE: Duration = Duration::from_millis(30);

/// The devices, and what to say of those that were passed over.
type Opened = (saltmine_devices::Result<Vec<Device>>, Vec<String>);

/// Devices that are being opened.
pub struct Opening {
    opened: Receiver<Opened>,
    patience: Duration,
}

impl Opening {
    /// A run that `is_eager` does not wait for devices that nobody named.
    pub fn begin(setup: &Setup, is_eager: bool) -> Self {
        let (choices, options) = (setup.devices.clone(), setup.options.clone());
        let is_eager = is_eager && choices.iter().all(|choice| *choice == Choice::Auto);
        let (sender, opened) = mpsc::channel();
        std::thread::spawn(move || {
            let mut notices = Vec::new();
            let devices = contain_panic(|| {
                Choice::open_all(&choices, &options, &mut |notice| notices.push(notice))
            });
            // The run may be over.
            _ = sender.send((devices, notices));
        });
        Self { opened, patience: if is_eager { PATIENCE } else { Duration::MAX } }
    }
}

pub struct Crew<'a> {
    board: &'a Arc<Board>,
    limits: Limits,
    setup: &'a Setup,
    opened: Receiver<Opened>,
    teams: Vec<Arc<Workers>>,
    /// Those of the chosen devices, or of the stopgap until they are open.
    descriptions: Vec<String>,
}

impl<'a> Crew<'a> {
    pub fn new(
        board: &'a Arc<Board>,
        limits: Limits,
        setup: &'a Setup,
        Opening { opened, patience }: Opening,
        listen: &mut dyn FnMut(Event<'_>),
    ) -> Result<Self> {
        let mut crew =
            Self { board, limits, setup, opened, teams: Vec::new(), descriptions: Vec::new() };
        if let Ok(opened) = crew.opened.recv_timeout(patience) {
            crew.take_on(opened, listen)?;
        } else {
            let core = Device::Cpu(Cpu { threads: 1, ..Cpu::new(&setup.options) });
            crew.descriptions.push(core.description());
            crew.start(vec![(core, Role { is_standby: false, on_host: true, is_stopgap: true })]);
        }
        Ok(crew)
    }

    /// Starts the devices, if they have just been opened.
    pub fn welcome(&mut self, listen: &mut dyn FnMut(Event<'_>)) -> Result<()> {
        self.opened.try_recv().map_or(Ok(()), |opened| self.take_on(opened, listen))
    }

    /// The CPU stands by if it is not among them.
    fn take_on(
        &mut self,
        (devices, notices): Opened,
        listen: &mut dyn FnMut(Event<'_>),
    ) -> Result<()> {
        notices.iter().for_each(|notice| listen(Event::Notice(notice)));
        let devices = devices?;
        self.descriptions = devices.iter().map(Device::description).collect();
        listen(Event::Started(&self.descriptions));
        let is_cpu = |device: &Device| matches!(device, Device::Cpu(_));
        let standby =
            (!devices.iter().any(is_cpu)).then(|| Device::Cpu(Cpu::new(&self.setup.options)));
        let with_role = |(device, is_standby): (Device, bool)| {
            let role = Role { is_standby, on_host: is_cpu(&device), is_stopgap: false };
            (device, role)
        };
        let all = devices.into_iter().map(|own| (own, false)).chain(standby.map(|own| (own, true)));
        self.start(all.map(with_role).collect());
        Ok(())
    }

    /// All are on the board before any works, or one that fails would seem to have been the last.
    fn start(&mut self, devices: Vec<(Device, Role)>) {
        let add = |(device, role)| (self.board.lock().add_device(role), device);
        let numbered = Vec::from_iter(devices.into_iter().map(add));
        let team = |device| Workers::start(self.board, device, self.limits, self.setup);
        self.teams.extend(numbered.into_iter().map(team));
    }

    /// What its devices are, and what they did.
    pub fn report(self) -> (Vec<String>, Vec<Work>) {
        let work = self.teams.iter().flat_map(|workers| workers.report(&self.board.lock().tracks));
        (self.descriptions, work.collect())
    }
}
