//! The cards that Linux sees, for telling which of them lack a driver.

use super::Info;
use std::path::Path;

pub const NVIDIA: u32 = 0x10de;
/// Each maker's number, name, and Debian's packages for computing on its cards.
const MAKERS: [(u32, &str, &str); 3] = [
    (NVIDIA, "NVIDIA", "`nvidia-driver` and `libcuda1`"),
    (
        0x1002,
        "AMD",
        "`rocm-opencl-icd`, or `mesa-opencl-icd` and set RUSTICL_ENABLE=radeonsi. Debian 12 has only \
         the second, and it must come from bookworm-backports",
    ),
    (
        0x8086,
        "Intel",
        "`intel-opencl-icd` (not in Debian 13), or `mesa-opencl-icd` and set RUSTICL_ENABLE=iris",
    ),
];
const DISPLAY_CLASS: u32 = 3;

/// A card that neither CUDA nor OpenCL offers.
#[derive(Debug)]
pub struct DriverlessCard {
    /// Where it is on the bus.
    pub address: String,
    /// Who made it.
    pub maker: &'static str,
    /// What to install, and to set.
    pub packages: &'static str,
}

/// The cards of the makers that have none among `offered`.
pub fn driverless_cards(offered: &[Info]) -> Vec<DriverlessCard> {
    cards_in("/sys/bus/pci/devices".as_ref(), offered)
}

fn cards_in(bus: &Path, offered: &[Info]) -> Vec<DriverlessCard> {
    let card = |entry: std::fs::DirEntry| {
        let number = |name: &str| {
            let text = std::fs::read_to_string(entry.path().join(name)).ok()?;
            u32::from_str_radix(text.trim().strip_prefix("0x")?, 16).ok()
        };
        let vendor = number("vendor")
            .filter(|_| number("class").is_some_and(|class| class >> 16 == DISPLAY_CLASS))?;
        let (_, maker, packages) = MAKERS.into_iter().find(|(known, ..)| *known == vendor)?;
        let is_offered = offered.iter().any(|info| info.is_card && info.vendor == vendor);
        let address = entry.file_name().to_string_lossy().into();
        (!is_offered).then_some(DriverlessCard { address, maker, packages })
    };
    bus.read_dir().into_iter().flatten().flatten().filter_map(card).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_graphics_card_without_a_driver_is_named() {
        let bus = tempfile::tempdir().unwrap();
        for (address, vendor, class) in
            [("a", "0x10de", "0x030200"), ("b", "0x1002", "0x030000"), ("c", "0x8086", "0x020000")]
        {
            let folder = bus.path().join(address);
            std::fs::create_dir(&folder).unwrap();
            std::fs::write(folder.join("vendor"), format!("{vendor}\n")).unwrap();
            std::fs::write(folder.join("class"), format!("{class}\n")).unwrap();
        }
        let cards = cards_in(bus.path(), &[Info::example()]);
        assert!(matches!(cards[..], [DriverlessCard { maker: "AMD", .. }]), "{cards:?}");
        assert!(cards[0].packages.contains("RUSTICL_ENABLE=radeonsi"));
    }
}
