//! Nothing is lost, whatever the disk or another process does.
