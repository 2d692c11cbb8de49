use std::process::ExitCode;

fn main() -> ExitCode {
    spectris::main()
}
