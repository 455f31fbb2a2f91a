//! Requirements in every form and scheme that people write.
