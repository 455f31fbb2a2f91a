//! The services that host pull requests. Only this part uses the network.

mod failure;
pub mod github;
pub mod sticky;
