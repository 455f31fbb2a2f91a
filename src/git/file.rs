//! One file of a snapshot, and reading it within a limit.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use gix::ObjectId;
use gix::objs::Kind;

use super::Git;
use crate::error::{Error, Result};
use crate::text::limits;
use crate::text::source::{self, Encoding};

#[derive(Debug, Clone)]
pub enum File {
    Blob(ObjectId),
    /// With its blob's ID and its size, when the index shows that the file is unchanged.
    Disk(PathBuf, Option<(ObjectId, u64)>),
    /// Already read, so that what is checked is also what the journal records.
    Held(Arc<[u8]>, Option<ObjectId>),
    /// It is there, and this is why it cannot be read.
    Broken(String),
}

#[derive(Debug)]
pub enum ReadError {
    /// The file's own fault: a finding.
    File(String),
    /// Git LFS or git-crypt keeps its content, for this reason. Nothing is wrong with the file.
    Withheld(&'static str),
    /// The repository's fault: the run cannot go on.
    Repository(Error),
}

impl ReadError {
    /// Why the file cannot be read, or the error that ends the run.
    pub fn cause(self) -> Result<String> {
        match self {
            Self::File(cause) => Ok(cause),
            Self::Withheld(cause) => Ok(cause.into()),
            Self::Repository(error) => Err(error),
        }
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::File(format!("it cannot be opened: {error}"))
    }
}

impl File {
    /// Equal IDs mean equal content.
    pub fn id(&self) -> Option<ObjectId> {
        match self {
            Self::Blob(id) => Some(*id),
            Self::Disk(_, known) => known.map(|(id, _)| id),
            Self::Held(_, id) => *id,
            Self::Broken(_) => None,
        }
    }

    pub fn read(&self, git: Option<&Git>, limit: u64) -> Result<Vec<u8>, ReadError> {
        let within = |size: u64| match size {
            _ if size > limit => Err(ReadError::File(limits::too_large(limit))),
            _ => Ok(size as usize),
        };
        let bytes = match (self, git) {
            (Self::Blob(id), Some(git)) => {
                within(git.blob_size(*id).unwrap_or(0))?;
                git.object(*id, Kind::Blob).map_err(ReadError::Repository)?
            }
            (Self::Blob(_), None) => return Err(ReadError::File("git is not at hand".into())),
            (Self::Disk(path, _), _) => {
                let file = std::fs::File::open(path)?;
                let mut bytes = Vec::with_capacity(within(file.metadata()?.len())?);
                file.take(limit + 1).read_to_end(&mut bytes)?;
                bytes
            }
            (Self::Held(bytes, _), _) => bytes.to_vec(),
            (Self::Broken(cause), _) => return Err(ReadError::File(cause.clone())),
        };
        within(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// `None` if it is no text, or is past the limit. A few stray bytes do not keep it from being read.
    pub fn text(&self, git: Option<&Git>, limit: u64) -> Result<Option<(String, Encoding)>> {
        match self.read(git, limit) {
            Ok(bytes) => Ok(source::decode_prose(bytes).ok()),
            Err(error) => error.cause().map(|_| None),
        }
    }

    /// For a file that is read a line at a time. Git can only hand over a whole blob.
    pub fn stream(&self, git: Option<&Git>, limit: u64) -> Result<Box<dyn BufRead>, ReadError> {
        let Self::Disk(path, _) = self else {
            return Ok(Box::new(Cursor::new(self.read(git, limit)?)));
        };
        let file = std::fs::File::open(path)?;
        if file.metadata()?.len() > limit {
            return Err(ReadError::File(limits::too_large(limit)));
        }
        Ok(Box::new(BufReader::with_capacity(1 << 16, file)))
    }
}
