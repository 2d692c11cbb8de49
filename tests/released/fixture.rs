//! Reads the fixtures: the stored files, and the commands with what the release gave for each.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use sha1::{Digest, Sha1};

use crate::support::{Folder, Outcome};

/// A new folder with the files of those folders of fixtures. A `.gz` file is unpacked.
pub fn folder_with(sources: &[&str]) -> Folder {
    let (folder, fixtures) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    for source in sources {
        for entry in fixtures.join("tests/released").join(source).read_dir().unwrap() {
            let entry = entry.unwrap();
            let name = entry.file_name().into_string().unwrap();
            let (mut file, mut bytes) = (File::open(entry.path()).unwrap(), Vec::new());
            if name.ends_with(".gz") {
                GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
            } else {
                file.read_to_end(&mut bytes).unwrap();
            }
            folder.put(name.trim_end_matches(".gz"), bytes);
        }
    }
    folder
}

/// One command, and what the release gave for it.
#[derive(Default)]
pub struct Case {
    /// The command's line in its script, from 1.
    line: usize,
    pub arguments: Vec<&'static str>,
    /// The steps that are given with `-e`.
    steps: Vec<&'static str>,
    /// The steps that are given on standard input.
    input: Vec<&'static str>,
    stdout: String,
    /// The command prints help or the like, so any output will do but none.
    output_may_change: bool,
    /// The names of files that the command writes, each with its SHA-1.
    checksums: Vec<(&'static str, &'static str)>,
    pub status: Option<i32>,
}

impl Case {
    pub fn all_in(script: &'static str) -> Vec<Self> {
        let mut cases: Vec<Self> = Vec::new();
        for (line, text) in (1..).zip(script.lines()) {
            let (mark, rest) = text.split_once(' ').unwrap_or((text, ""));
            match (mark, cases.last_mut()) {
                ("" | "#", _) => {}
                ("$", _) => {
                    let arguments = rest.split(' ').skip(1).collect();
                    cases.push(Self { line, arguments, ..Self::default() });
                }
                (">", Some(case)) => case.steps.push(rest),
                ("<", Some(case)) => case.input.push(rest),
                ("|", Some(case)) => case.stdout.extend([rest, "\n"]),
                ("~", Some(case)) => case.output_may_change = true,
                ("=", Some(case)) => case.checksums.push(rest.split_once(' ').unwrap()),
                ("?", Some(case)) => case.status = Some(rest.parse().unwrap()),
                _ => panic!("line {line} is no part of a command: {text}"),
            }
        }
        cases
    }

    /// Whether the command uses a line of `forms.txt`.
    pub fn uses(&self, form: &str) -> bool {
        let words: Vec<&str> = form.split(' ').collect();
        let starts_with = |given: &[&str], wanted: &[&str]| {
            let fits = |(word, pattern): (&&str, &&str)| match pattern.split_once('*') {
                Some((start, end)) => word.starts_with(start) && word.ends_with(end),
                None => word == pattern,
            };
            given.len() >= wanted.len() && given.iter().zip(wanted).all(fits)
        };
        match words[..] {
            ["option", "-e"] => !self.steps.is_empty(),
            ["option", ref wanted @ ..] => {
                self.arguments.windows(wanted.len()).any(|given| starts_with(given, wanted))
            }
            ["subcommand", ref wanted @ ..] => starts_with(&self.arguments, wanted),
            ["step", ref wanted @ ..] => (self.steps.iter().chain(&self.input))
                .any(|step| starts_with(&Vec::from_iter(step.split(' ')), wanted)),
            _ => panic!("`{form}` is not an option, a subcommand or a step"),
        }
    }

    /// Runs today's program, and describes the first way in which it differs from the release.
    pub fn difference(&self, folder: &Folder) -> Option<String> {
        let Outcome { status, stdout, stderr } = self.run(folder);
        let difference = if status != self.status {
            format!("the status was {:?}, and is {status:?}", self.status)
        } else {
            self.difference_in_output(&stdout).or_else(|| self.difference_in_files(folder))?
        };
        Some(format!("line {}, `{}`: {difference}\n{stderr}", self.line, self.arguments.join(" ")))
    }

    fn run(&self, folder: &Folder) -> Outcome {
        folder.put("input", String::from_iter(self.input.iter().flat_map(|step| [step, "\n"])));
        let mut command = folder.command(&self.arguments, "");
        command.args(self.steps.iter().flat_map(|step| ["-e", step]));
        command.stdin(File::open(folder.path("input")).unwrap()).output().unwrap().into()
    }

    fn difference_in_output(&self, stdout: &str) -> Option<String> {
        if self.output_may_change {
            return stdout.is_empty().then(|| "nothing is printed".to_owned());
        }
        (stdout != self.stdout).then(|| {
            let [then, now] = [&self.stdout, stdout].map(|text| text.split_inclusive('\n'));
            let same = then.clone().zip(now.clone()).take_while(|(then, now)| then == now).count();
            let [then, now] = [then, now].map(|mut lines| lines.nth(same).unwrap_or(""));
            format!("line {} of the output\n   was {then:?}\nand is {now:?}", same + 1)
        })
    }

    fn difference_in_files(&self, folder: &Folder) -> Option<String> {
        let checksum = |name| -> String {
            let bytes = std::fs::read(folder.path(name)).unwrap_or_default();
            Sha1::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
        };
        let (name, _) = self.checksums.iter().find(|&&(name, then)| checksum(name) != then)?;
        Some(format!("{name} is missing, or has other bytes"))
    }
}
