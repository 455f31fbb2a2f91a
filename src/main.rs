use std::process::ExitCode;

fn main() -> ExitCode {
    reqgate::run()
}
