//! Keeps a cpal stream open, on a thread of its own: opening a device can take any time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig,
};

use super::feed::{self, Feed};

/// The buffer period to ask of the sound device, in seconds. The device holds two periods. With a
/// shorter period, the wake-ups cost more CPU time than the whole emulation.
const PERIOD: f64 = 0.0128;
const RETRY: Duration = Duration::from_secs(2);
/// How long to wait after a stream error. If the device asks for samples within this time, it has
/// recovered.
const RECOVERY: Duration = Duration::from_millis(500);

/// What the stream and the speaker share with the thread that supervises the stream.
#[derive(Clone)]
struct Shared {
    /// Wakes the supervising thread. `Some` carries a stream error, and `None` means that
    /// `should_rest` has changed.
    alerts: SyncSender<Option<cpal::Error>>,
    has_played: Arc<AtomicBool>,
    should_rest: Arc<AtomicBool>,
}

/// Sound output to the system's default device. It follows the default if that changes.
pub struct Output {
    /// Receives a feed for each device that is opened, and an error the first time that none can
    /// be.
    pub feeds: Receiver<Result<Feed>>,
    shared: Shared,
}

impl Output {
    pub fn start() -> Self {
        let (sender, feeds) = mpsc::channel();
        let (alerts, inbox) = mpsc::sync_channel(1);
        let shared = Shared { alerts, has_played: Arc::default(), should_rest: Arc::default() };
        let output = Self { feeds, shared: shared.clone() };
        std::thread::spawn(move || {
            let mut has_warned = false;
            loop {
                if let Err(error) = play_until_failure(&sender, &shared, &inbox) {
                    if !std::mem::replace(&mut has_warned, true) {
                        let _ = sender.send(Err(error.context("playing without sound")));
                    }
                    std::thread::sleep(RETRY);
                }
            }
        });
        output
    }

    /// Pauses the stream if `should_rest` is true, and otherwise resumes it. A running stream costs
    /// more CPU time than the emulation does.
    pub fn set_resting(&self, should_rest: bool) {
        if self.shared.should_rest.swap(should_rest, Ordering::Relaxed) != should_rest {
            // If the channel is full, the thread is about to wake anyway.
            let _ = self.shared.alerts.try_send(None);
        }
    }
}

/// Opens the default device and plays until it fails, and then returns the error. It returns `Ok`
/// when another device has become the default.
fn play_until_failure(
    feeds: &Sender<Result<Feed>>,
    shared: &Shared,
    inbox: &Receiver<Option<cpal::Error>>,
) -> Result<()> {
    silence_alsa();
    inbox.try_iter().for_each(drop);
    let device = cpal::default_host().default_output_device().context("no sound device")?;
    let supported = device.default_output_config().context("no usable sound device")?;
    let mut config: StreamConfig = supported.into();

    // Ask for a small buffer. With the default size, a sound server may buffer two seconds.
    config.buffer_size = BufferSize::Fixed((f64::from(config.sample_rate) * PERIOD) as u32);
    let (stream, feed) =
        open(&device, config, supported.sample_format(), shared).or_else(|_| {
            config.buffer_size = BufferSize::Default;
            open(&device, config, supported.sample_format(), shared)
        })?;
    stream.play()?;
    let _ = feeds.send(Ok(feed));
    loop {
        // Errors from pausing are ignored, because a device that cannot pause just plays silence.
        let should_rest = shared.should_rest.load(Ordering::Relaxed);
        let _ = if should_rest { stream.pause() } else { stream.play() };
        let Some(error) = inbox.recv()? else { continue };
        // Wait to see whether the device recovers. PulseAudio's ALSA plug-in often reports an error
        // as it starts, and then plays normally.
        shared.has_played.store(false, Ordering::Relaxed);
        let _ = stream.play();
        std::thread::sleep(RECOVERY);
        match device_status(error.kind(), shared.has_played.load(Ordering::Relaxed)) {
            DeviceStatus::Recovered => {}
            DeviceStatus::Replaced => return Ok(()),
            DeviceStatus::Gone => return Err(error).context("the sound device has gone"),
        }
    }
}

/// What has become of a device that has reported an error.
#[derive(Debug, PartialEq)]
enum DeviceStatus {
    Recovered,
    Replaced,
    Gone,
}

fn device_status(error: ErrorKind, has_played_since: bool) -> DeviceStatus {
    match error {
        // Windows reports this error when the default device changes, and keeps playing on the old
        // device.
        ErrorKind::StreamInvalidated => DeviceStatus::Replaced,
        _ if has_played_since => DeviceStatus::Recovered,
        _ => DeviceStatus::Gone,
    }
}

fn open(
    device: &Device,
    config: StreamConfig,
    format: SampleFormat,
    shared: &Shared,
) -> Result<(Stream, Feed)> {
    let open = match format {
        SampleFormat::F32 => open_as::<f32>,
        SampleFormat::F64 => open_as::<f64>,
        SampleFormat::I8 => open_as::<i8>,
        SampleFormat::I16 => open_as::<i16>,
        SampleFormat::I24 => open_as::<cpal::I24>,
        SampleFormat::I32 => open_as::<i32>,
        SampleFormat::U8 => open_as::<u8>,
        SampleFormat::U16 => open_as::<u16>,
        SampleFormat::U32 => open_as::<u32>,
        other => bail!("the sound device wants {other} samples"),
    };
    open(device, config, shared.clone())
}

fn open_as<Sample: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    Shared { alerts, has_played, .. }: Shared,
) -> Result<(Stream, Feed)> {
    let (feed, mut drain) = feed::connect(config.sample_rate);
    let channels = usize::from(config.channels).max(1);
    let fill = move |output: &mut [Sample], _: &cpal::OutputCallbackInfo| {
        has_played.store(true, Ordering::Relaxed);
        for frame in output.chunks_mut(channels) {
            let [left, right] = drain.next_sample().map(|side| side.clamp(-1.0, 1.0));
            frame.fill(Sample::from_sample((left + right) / 2.0));
            if let [first, second, ..] = frame {
                (*first, *second) = (Sample::from_sample(left), Sample::from_sample(right));
            }
        }
    };
    // When a sound server dies, cpal calls this error callback continuously, so it must stay cheap.
    let on_error = move |error: cpal::Error| {
        if !matches!(
            error.kind(),
            ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied
        ) {
            let _ = alerts.try_send(Some(error));
        }
    };
    Ok((device.build_output_stream(config, fill, on_error, None)?, feed))
}

/// Stops ALSA from printing on this thread, by sending its messages to a fresh buffer. With no
/// sound card, it would print a screenful.
fn silence_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_that_is_invalid_is_replaced_even_though_it_still_plays() {
        assert_eq!(device_status(ErrorKind::StreamInvalidated, true), DeviceStatus::Replaced);
        assert_eq!(device_status(ErrorKind::BackendError, true), DeviceStatus::Recovered);
        assert_eq!(device_status(ErrorKind::BackendError, false), DeviceStatus::Gone);
    }
}
