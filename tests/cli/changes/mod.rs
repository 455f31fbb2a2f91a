//! What a change did to the meaning of the requirements.

mod meaning;
