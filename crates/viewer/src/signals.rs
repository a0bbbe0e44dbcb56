//! Ctrl-C, SIGTERM and SIGHUP as requests to stop, so that the picture so far can be saved.

use std::{
    io,
    sync::{
        Arc, LazyLock, Mutex, Once,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use raster::{Error, Result};
use signal_hook::{consts, flag};

/// `timeout` and a closing terminal send their signal twice. Within this time, two count as one.
const DEBOUNCE: Duration = Duration::from_millis(500);
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Locked while the program must not end.
static CRITICAL: Mutex<()> = Mutex::new(());

/// Whether a signal has asked the program to stop. Work that takes long should ask often.
pub fn is_interrupted() -> bool {
    STOP.load(Relaxed)
}

/// Does `work`, such as saving, with no signal ending the program meanwhile. It must not be nested.
///
/// From then on a first signal only makes [`is_interrupted`] true.
pub fn uninterrupted<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch()?;
    let _locked = CRITICAL.lock();
    work()
}

/// From now on a signal makes [`is_interrupted`] true, and a further Ctrl-C or SIGTERM ends the program.
pub(crate) fn catch() -> Result<()> {
    static ONCE: Once = Once::new();
    let mut result = Ok(());
    ONCE.call_once(|| result = register());
    result.map_err(|error| Error::Invalid(format!("cannot catch Ctrl-C ({error})")).caused_by(error))
}

fn register() -> io::Result<()> {
    let quit = Arc::<AtomicBool>::default();
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register(signal, Arc::clone(&STOP))?;
        flag::register(signal, Arc::clone(&quit))?;
    }
    // `nohup` asks that the program outlive its terminal.
    #[cfg(unix)]
    if !is_ignored(consts::SIGHUP) {
        flag::register(consts::SIGHUP, Arc::clone(&STOP))?;
    }
    thread::Builder::new().spawn(move || {
        wait_for(&STOP);
        thread::sleep(DEBOUNCE);
        quit.store(false, Relaxed);
        wait_for(&quit);
        let _locked = CRITICAL.lock();
        signal_hook::low_level::exit(INTERRUPTED)
    })?;
    Ok(())
}

fn wait_for(flag: &AtomicBool) {
    while !flag.load(Relaxed) {
        thread::sleep(Duration::from_millis(50));
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only writes to `current`.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
