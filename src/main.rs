use std::process::ExitCode;

use cfmini::cli::Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> ExitCode {
    Allocator::count_small_blocks();
    cfmini::cli::main()
}
