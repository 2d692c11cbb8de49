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

/// Seconds of sound that the device is asked to take at a time. It holds two such periods. A
/// shorter one costs more CPU in wake-ups than the whole emulation does.
const PERIOD: f64 = 0.0128;
const RETRY: Duration = Duration::from_secs(2);
/// A device that asks for sound within this long of an error is still there.
const RECOVERY: Duration = Duration::from_millis(500);

/// What a stream tells its supervisor.
#[derive(Clone)]
struct Report {
    errors: SyncSender<cpal::Error>,
    has_played: Arc<AtomicBool>,
}

/// Gives a feed for each device that it opens, and an error the first time that there is none.
pub fn supervise() -> Receiver<Result<Feed>> {
    let (sender, feeds) = mpsc::channel();
    std::thread::spawn(move || {
        let mut has_warned = false;
        while let Err(error) = play_until_failure(&sender) {
            if !std::mem::replace(&mut has_warned, true) {
                let _ = sender.send(Err(error.context("playing without sound")));
            }
            std::thread::sleep(RETRY);
        }
    });
    feeds
}

/// Opens the default device, and returns the error that ends it. It returns `Ok` only when the
/// feeds are no longer wanted.
fn play_until_failure(feeds: &Sender<Result<Feed>>) -> Result<()> {
    silence_alsa();
    let device = cpal::default_host().default_output_device().context("no sound device")?;
    let supported = device.default_output_config().context("no usable sound device")?;
    let mut config: StreamConfig = supported.into();
    let (errors, failures) = mpsc::sync_channel(1);
    let report = Report { errors, has_played: Arc::default() };

    // Left to choose, a sound server may buffer two seconds.
    config.buffer_size = BufferSize::Fixed((f64::from(config.sample_rate) * PERIOD) as u32);
    let (stream, feed) =
        open(&device, config, supported.sample_format(), &report).or_else(|_| {
            config.buffer_size = BufferSize::Default;
            open(&device, config, supported.sample_format(), &report)
        })?;
    stream.play()?;
    if feeds.send(Ok(feed)).is_err() {
        return Ok(());
    }
    loop {
        // PulseAudio's ALSA plug-in often gives an error as it starts, and then plays.
        let error = failures.recv()?;
        report.has_played.store(false, Ordering::Relaxed);
        std::thread::sleep(RECOVERY);
        if !report.has_played.load(Ordering::Relaxed) {
            return Err(error).context("the sound device has gone");
        }
    }
}

fn open(
    device: &Device,
    config: StreamConfig,
    format: SampleFormat,
    report: &Report,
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
    open(device, config, report.clone())
}

fn open_as<Sample: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    Report { errors, has_played }: Report,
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
    // When a sound server dies this is called without pause, so it must stay cheap.
    let on_error = move |error: cpal::Error| {
        if !matches!(
            error.kind(),
            ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied
        ) {
            let _ = errors.try_send(error);
        }
    };
    Ok((device.build_output_stream(config, fill, on_error, None)?, feed))
}

/// With no sound card, ALSA prints a screenful on this thread. This sends it to a fresh buffer.
fn silence_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}
