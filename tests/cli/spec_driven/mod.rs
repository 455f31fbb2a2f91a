//! spec-kit, Kiro, OpenSpec and BMAD.
