use hound::{SampleFormat, WavSpec, WavWriter};

use super::*;
use crate::testing::tapes::waveform;
use crate::testing::tetris_tape;

/// The tape as a square wave from -1 to 1, at rest in the middle during its pauses.
fn square(rate: u32) -> Vec<f32> {
    let mut samples = vec![0.0; rate as usize / 2];
    let mut time = 1_750_000;
    for pulse in tetris_tape().pulses() {
        time += pulse.t_states;
        let level = if pulse.high { 1.0 } else { -1.0 };
        let level = if pulse.is_signal() { level } else { 0.0 };
        samples.resize((time * u64::from(rate) / 3_500_000) as usize, level);
    }
    samples
}

/// Imitates a worn cassette: little treble or bass, hum, hiss, an offset and an uneven volume.
fn worn(samples: &[f32], rate: u32) -> Vec<f32> {
    let pole = |hertz: f32| 1.0 - (-std::f32::consts::TAU * hertz / rate as f32).exp();
    let mut treble = 0.0;
    let mut bass = 0.0;
    let mut noise = 1u32;
    let wear = |(place, sample): (usize, &f32)| {
        treble += (sample - treble) * pole(3500.0);
        bass += (treble - bass) * pole(150.0);
        noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let seconds = place as f32 / rate as f32;
        let hiss = (noise >> 8) as f32 / (1 << 24) as f32 - 0.5;
        (treble - bass) * (0.3 + 0.12 * (seconds * 9.0).sin())
            + 0.03 * hiss
            + 0.02 * (seconds * 314.0).sin()
            + 0.2
    };
    samples.iter().enumerate().map(wear).collect()
}

fn wav(samples: &[f32], sample_rate: u32, bits_per_sample: u16, sides: &[f32]) -> Vec<u8> {
    let sample_format = if bits_per_sample == 32 { SampleFormat::Float } else { SampleFormat::Int };
    let spec =
        WavSpec { channels: sides.len() as u16, sample_rate, bits_per_sample, sample_format };
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    for sample in samples.iter().flat_map(|sample| sides.iter().map(move |gain| gain * sample)) {
        match bits_per_sample {
            32 => writer.write_sample(sample).unwrap(),
            bits => writer.write_sample((sample * ((1 << (bits - 1)) - 1) as f32) as i32).unwrap(),
        }
    }
    writer.finalize().unwrap();
    file.into_inner()
}

fn bytes_heard(file: &[u8]) -> Vec<u8> {
    tape_as(&tape_in(file).value, Format::Tap)
}

#[test]
fn a_wav_of_any_depth_rate_volume_and_wiring_gives_the_tapes_bytes() {
    let forms: [(u32, u16, &[f32]); 7] = [
        (44_100, 8, &[1.0]),
        (11_025, 8, &[-0.5]),
        (22_050, 16, &[0.02]),
        (48_000, 24, &[0.7, 0.7]),
        (44_100, 16, &[0.7, -0.7]),
        (44_100, 16, &[0.0, 0.7]),
        (96_000, 32, &[0.9]),
    ];
    for (rate, bits, sides) in forms {
        assert!(
            bytes_heard(&wav(&square(rate), rate, bits, sides)) == TETRIS,
            "{rate} {bits} {sides:?}"
        );
    }
}

#[test]
fn a_worn_cassette_gives_the_tapes_bytes_and_splits_at_its_gaps() {
    for rate in [22_050, 44_100] {
        let file = wav(&worn(&square(rate), rate), rate, 16, &[1.0]);
        assert!(bytes_heard(&file) == TETRIS, "{rate}");
    }
    assert_eq!(tape_in(&wav(&square(44_100), 44_100, 16, &[0.5])).value.blocks().len(), 2);
}

#[test]
fn a_loud_click_does_not_deafen_it_to_a_quiet_recording() {
    let mut samples: Vec<f32> = square(44_100).iter().map(|sample| sample * 0.01).collect();
    samples[100..120].copy_from_slice([[1.0; 10], [-1.0; 10]].as_flattened());
    assert!(bytes_heard(&wav(&samples, 44_100, 16, &[1.0])) == TETRIS);
}

#[test]
fn every_format_keeps_the_bytes_of_every_other() {
    let formats = [Format::Tzx, Format::Pzx, Format::Csw, Format::Wav];
    for first in formats {
        let tape = tape_in(&tape_as(&tetris_tape(), first)).value;
        for second in formats {
            assert!(bytes_heard(&tape_as(&tape, second)) == TETRIS, "{first:?} to {second:?}");
        }
    }
}

#[test]
fn a_cut_recording_keeps_what_it_has_and_warns() {
    for format in [Format::Wav, Format::Csw] {
        let file = tape_as(&tetris_tape(), format);
        let Parsed { value, warnings } = tape_in(&file[..file.len() * 3 / 4]);
        assert!(tape_as(&value, Format::Tap).starts_with(&TETRIS[..21]));
        assert_eq!(texts(&warnings), ["the recording is cut short"]);
        assert!(refusal("", &file[..30]).starts_with("the recording is cut short"));
    }
    assert_eq!(refusal("", &wav(&[0.3; 9000], 8000, 16, &[1.0])), "the recording is silent");
}

#[test]
fn csw_1_is_read() {
    // 35 kHz, so that a sample is 100 T-states; it starts high.
    let file =
        b"Compressed Square Wave\x1A\x01\x01\xB8\x88\x01\x01\0\0\0\x03\x05\0\x2C\x01\0\0\x01";
    assert_eq!(waveform(&tape_in(file).value), [300, -500, 30_000, -100, 3500]);
}

#[test]
fn a_csw_that_unpacks_past_the_limit_is_refused() {
    let packed = fields::deflate(&vec![9; (32 << 20) + 1]).unwrap();
    let header =
        [csw::SIGNATURE, &[2, 0, 0x44, 0xAC, 0, 0, 0, 0, 0, 0, 2, 0, 0], &[0; 16]].concat();
    let head = [0, 0, 0x44, 0xAC, 0, 2, 0, 0, 0, 0];
    let block = [&[0x18][..], &(packed.len() as u32 + 10).to_le_bytes(), &head, &packed].concat();
    for file in [[header, packed].concat(), tzx(&[&block])] {
        assert!(refusal("", &file).contains("limit of 32 MiB"));
    }
}

#[test]
fn a_wav_with_an_odd_number_of_samples_gets_its_pad_byte() {
    // A tone of one pulse, which lasts 3 samples at 44.1 kHz, or 4.
    for t_states in [238u16, 317] {
        let tone = [&[0x12], &t_states.to_le_bytes()[..], &[1, 0]].concat();
        let file = tape_as(&tape_in(&tzx(&[&tone])).value, Format::Wav);
        let size_at = |place: usize| u32::from_le_bytes(*file[place..].first_chunk().unwrap());
        assert_eq!(size_at(4) as usize, file.len() - 8);
        assert_eq!(file.len(), 44 + size_at(40).next_multiple_of(2) as usize);
    }
}

#[test]
fn a_wav_may_have_any_chunks_and_careless_fields() {
    let chunk = |tag: &[u8], body: &[u8]| [tag, &(body.len() as u32).to_le_bytes(), body].concat();
    let plain = wav(&square(22_050), 22_050, 16, &[0.5]);
    let format = &plain[20..36];
    let samples = &plain[44..];
    let with_format = |format: &[u8]| [chunk(b"fmt ", format), chunk(b"data", samples)].concat();
    let with_field = |place: usize, bytes: &[u8]| {
        with_format(&[&format[..place], bytes, &format[place + bytes.len()..]].concat())
    };
    let after = |extra: &[u8]| [&chunk(b"fmt ", format), extra, &chunk(b"data", samples)].concat();
    let of_length = |length: u32| {
        [&chunk(b"fmt ", format), &b"data"[..], &length.to_le_bytes(), samples].concat()
    };
    let extension = [&[22, 0, 12, 0, 4, 0, 0, 0, 1][..], &[0; 15]].concat();
    let cases = [
        ("an odd chunk", after(&[chunk(b"bext", &[b'x'; 603]), vec![0]].concat())),
        ("an odd chunk with no pad byte", after(&chunk(b"bext", &[b'x'; 603]))),
        ("a long fact", after(&chunk(b"fact", &[0; 8]))),
        ("a chunk before the format", [chunk(b"JUNK", &[0; 28]), with_format(format)].concat()),
        ("a long format", with_format(&[format, &[0; 4]].concat())),
        ("an extensible format", with_format(&[&[0xFE, 0xFF], &format[2..], &extension].concat())),
        ("a wrong byte rate", with_field(8, &[1; 4])),
        ("no frame size", with_field(12, &[0, 0])),
        ("12 bits", with_field(14, &[12, 0])),
        ("a length of zero", of_length(0)),
        ("an endless length", of_length(u32::MAX)),
        ("half a sample", of_length(samples.len() as u32 - 1)),
    ];
    for (oddity, chunks) in cases {
        let file = [&b"RIFF\0\0\0\0WAVE"[..], &chunks].concat();
        assert!(bytes_heard(&file) == TETRIS, "{oddity}");
        assert_eq!(warnings("", &file), "", "{oddity}");
    }
}

#[test]
fn a_wav_from_alsa_is_read_and_a_compressed_or_too_wide_one_is_refused() {
    let with_format = |encoding: u16, sample_length: u16, bits: u16, samples: &[u8]| {
        let format = [encoding, 1, 22_050, 0, 0, 0, sample_length, bits].map(u16::to_le_bytes);
        let start = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0";
        [start, format.as_flattened(), b"data\0\0\0\0", samples].concat()
    };
    // The top byte of each sample is padding, and here does not repeat the sign.
    let padded = |level: f32| ((level * 4e6) as i32 & 0xFF_FFFF).to_le_bytes();
    let samples = Vec::from_iter(square(22_050).into_iter().flat_map(padded));
    assert!(bytes_heard(&with_format(1, 4, 24, &samples)) == TETRIS);
    assert!(refusal("", &with_format(2, 1, 4, &samples)).contains("compressed"));
    assert!(refusal("", &with_format(3, 8, 64, &samples)).contains("64-bit samples"));
}
