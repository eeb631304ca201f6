//! OpenCL's devices, and what each maker's figures mean.

use crate::gpu::driver::{failed, usable_memory};
use crate::gpu::info::{Api, Info, THREADS_PER_UNIT};
use crate::{Error, Result};
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device};
use opencl3::error_codes::DLOPEN_RUNTIME_LOAD_FAILED;
use opencl3::platform::get_platforms;
use parking_lot::Mutex;
use saltmine_system::names;

/// Maxwell. Older cards lack some of the prelude's instructions, and get the portable kernels.
const OLDEST_FOR_PTX: u32 = 50;
/// NVIDIA's compiler takes a few bytes of a group's shared memory for itself.
const NVIDIA_COMPILER_BYTES: usize = 16;
/// Four hardware threads of 16 lanes, of the seven or eight that one of Intel's EUs holds.
const THREADS_PER_EU: usize = 64;

pub fn devices() -> Result<Vec<Device>> {
    // Some drivers set themselves up in the first call, and break if two threads make it.
    static LISTING: Mutex<()> = Mutex::new(());
    let _alone = LISTING.lock();
    let platforms = get_platforms().map_err(|error| {
        let has_loader = error.0 != DLOPEN_RUNTIME_LOAD_FAILED;
        Error::Missing(if has_loader { names::NO_OPENCL_DRIVER } else { names::NO_OPENCL }.into())
    })?;
    // A platform without devices answers with an error.
    let ids = platforms.iter().flat_map(|p| p.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default());
    let is_usable = |device: &Device| {
        device.available().is_ok_and(|is| is)
            && device.compiler_available().is_ok_and(|has| has)
            && device.opencl_c_version().is_ok_and(|version| is_recent(&version))
    };
    Ok(ids.map(Device::new).filter(is_usable).collect())
}

/// Whether a compiler takes OpenCL C 1.2. Mesa's Clover, which is installed with rusticl, does not.
fn is_recent(version: &str) -> bool {
    !matches!(version.split(' ').nth(2), Some("1.0" | "1.1"))
}

fn has(device: Device, extension: &str) -> opencl3::Result<bool> {
    Ok(device.extensions()?.split(' ').any(|name| name == extension))
}

/// Ten times the major version plus the minor, under NVIDIA's driver.
fn capability(device: Device) -> opencl3::Result<Option<u32>> {
    if !has(device, "cl_nv_compiler_options")? {
        return Ok(None);
    }
    Ok(Some(10 * device.compute_capability_major_nv()? + device.compute_capability_minor_nv()?))
}

/// The capability of a card that takes the prelude's PTX.
pub fn ptx_capability(device: Device) -> opencl3::Result<Option<u32>> {
    Ok(capability(device)?.filter(|&capability| capability >= OLDEST_FOR_PTX))
}

/// OpenCL tells only a group's shared memory, and NVIDIA's multiprocessors hold several of those.
fn as_nvidia(info: Info, capability: u32) -> Info {
    let kibibytes = match capability {
        ..50 => 48,
        52 | 61 | 70 | 72 => 96,
        50..80 => 64,
        80 | 87 => 164,
        90..120 => 228,
        _ => 100,
    };
    Info {
        shared_per_group: info.shared_per_group - NVIDIA_COMPILER_BYTES,
        shared_per_unit: kibibytes << 10,
        shared_reserve: if capability >= 80 { 1024 } else { 0 },
        is_nvidia: capability >= OLDEST_FOR_PTX,
        ..info
    }
}

/// Intel's driver counts EUs, but a group and its shared memory belong to a subslice, or Xe core.
fn as_intel(info: Info, eus_per_subslice: usize) -> Info {
    Info {
        // Some subslices have an EU switched off.
        units: info.units.div_ceil(eus_per_subslice),
        threads_per_unit: THREADS_PER_EU * eus_per_subslice,
        ..info
    }
}

fn describe(index: usize, device: Device) -> opencl3::Result<Info> {
    let is_card = device.dev_type()? & CL_DEVICE_TYPE_GPU != 0;
    let is_integrated = is_card && device.host_unified_memory().unwrap_or(false);
    let shared = device.local_mem_size()? as usize;
    let info = Info {
        api: Api::OpenCl,
        index,
        name: device.name()?,
        vendor: device.vendor_id()?,
        uuid: device.uuid_khr().ok().filter(|uuid| *uuid != [0; 16]),
        is_card,
        units: device.max_compute_units()? as usize,
        threads_per_unit: THREADS_PER_UNIT,
        memory: usable_memory(device.global_mem_size()?, is_integrated),
        max_allocation: device.max_mem_alloc_size()?,
        shared_per_group: shared,
        shared_per_unit: shared,
        shared_reserve: 0,
        is_nvidia: false,
    };
    Ok(if let Some(capability) = capability(device)? {
        as_nvidia(info, capability)
    } else if is_card && has(device, "cl_intel_device_attribute_query")? {
        as_intel(info, device.device_num_eus_per_sub_slice_intel()?.max(1) as usize)
    } else {
        info
    })
}

pub fn list() -> Result<Vec<Info>> {
    let infos = devices()?.into_iter().enumerate().map(|(index, device)| describe(index, device));
    infos.collect::<opencl3::Result<_>>().map_err(failed("asking about the device"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reported(units: usize, shared: usize) -> Info {
        Info {
            units,
            shared_per_group: shared,
            shared_per_unit: shared,
            shared_reserve: 0,
            is_nvidia: false,
            ..Info::example()
        }
    }

    #[test]
    fn clover_is_left_out() {
        let versions = ["OpenCL C 1.1 ", "OpenCL C 1.2 ", "OpenCL C 1.2 PoCL", "OpenCL C 2.0 "];
        assert_eq!(versions.map(is_recent), [false, true, true, true]);
    }

    /// The multiprocessors' sizes are those of NVIDIA's programming guide.
    #[test]
    fn nvidia_keeps_shared_memory_for_each_group_only_from_ampere_on() {
        let card = |capability| as_nvidia(reported(1, 48 << 10), capability);
        let groups =
            [50, 52, 61, 70, 75, 80, 86, 90].map(|card_of| card(card_of).groups_per_unit(4096));
        assert_eq!(groups, [16, 24, 24, 24, 16, 32, 20, 45]);
        assert!(card(50).is_nvidia && !card(35).is_nvidia);
    }

    /// UHD Graphics 610 and 630 with 12 and 23 EUs, Iris Xe, Arc A770 and Arc B580.
    #[test]
    fn intels_units_are_its_subslices() {
        let cards = [(12, 8), (23, 8), (96, 16), (512, 16), (160, 8)];
        let units = cards.map(|(eus, each)| as_intel(reported(eus, 64 << 10), each).units);
        assert_eq!(units, [2, 3, 6, 32, 20]);
    }
}
