use std::process::ExitCode;

/// A check makes many small allocations, and spent a fifth of its time in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    reqgate::run()
}
