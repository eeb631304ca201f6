//! This process: its console's events, its priority and its memory.
#![expect(unsafe_code)]

use memmap2::MmapMut;
use std::io;
use std::sync::Mutex;
use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_LOWEST,
    TerminateProcess,
};
use windows_sys::core::BOOL;

static HANDLERS: Mutex<Vec<Box<dyn Fn() + Send>>> = Mutex::new(Vec::new());

/// Keeps a crash from Windows Error Reporting, whose dump would hold hashes and passwords.
pub fn protect() {
    // SAFETY: it takes only flags.
    unsafe { SetErrorMode(SEM_NOGPFAULTERRORBOX | SEM_FAILCRITICALERRORS) };
}

extern "system" fn handle(event: u32) -> BOOL {
    HANDLERS.lock().iter().flat_map(|all| all.iter()).for_each(|handler| handler());
    // After a closed window or a shutdown, the process ends as soon as this returns.
    if event >= CTRL_CLOSE_EVENT {
        std::thread::sleep(std::time::Duration::from_secs(20));
    }
    true.into()
}

/// Has Ctrl-C and a request to end call `handler`, and no longer end the process.
pub fn on_interrupt(handler: impl Fn() + Send + 'static) -> io::Result<()> {
    HANDLERS.lock().expect("no handler panics").push(Box::new(handler));
    // SAFETY: `handle` has the type that is asked for, and may run on any thread.
    match unsafe { SetConsoleCtrlHandler(Some(handle), true.into()) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Ends it without running any library's destructors.
pub fn exit_at_once(code: i32) -> ! {
    // SAFETY: the handle is always valid.
    unsafe { TerminateProcess(GetCurrentProcess(), code.cast_unsigned()) };
    std::process::exit(code)
}

/// Lets other threads go before the calling one. Should that fail, the job is only slower.
pub fn give_way() {
    // SAFETY: the handle is always valid.
    unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST) };
}

/// Large pages take a privilege that users lack, so ordinary ones serve.
pub fn prefer_huge_pages(_: &MmapMut) {}

/// The heap does so by itself.
pub fn return_large_blocks() {}

/// And this too.
pub fn return_free_memory() {}

/// The bytes that it may still take, if a job's limits say so. Those of a job object are not read.
pub fn memory_limit() -> Option<u64> {
    None
}
