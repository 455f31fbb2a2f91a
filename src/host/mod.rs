//! The services that host pull requests. Only this part uses the network.

pub mod github;
