//! Files whose content git keeps elsewhere, or keeps encrypted: Git LFS and git-crypt.

use std::io::BufRead;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{File, Git, ReadError, name};

/// By the specification of Git LFS, a pointer is shorter than this.
const POINTER_BYTES: usize = 1024;

pub enum Content<T> {
    Given(T),
    /// It is not in this clone in a form that can be read, and this is why. Nothing is wrong with it.
    Withheld(&'static str),
}

impl<T> Content<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Content<U> {
        match self {
            Self::Given(content) => Content::Given(change(content)),
            Self::Withheld(cause) => Content::Withheld(cause),
        }
    }
}

enum StandIn {
    /// With the digest under which the content is stored.
    Pointer(String),
    Encrypted,
}

impl StandIn {
    fn of(start: &[u8]) -> Option<Self> {
        if start.starts_with(b"\0GITCRYPT\0") {
            return Some(Self::Encrypted);
        }
        let is_pointer = start.len() < POINTER_BYTES
            && start.starts_with(b"version https://git-lfs.github.com/spec/");
        let text = is_pointer.then(|| String::from_utf8_lossy(start))?;
        let digest = text.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
        (digest.len() == 64 && digest.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .then(|| Self::Pointer(digest.into()))
    }

    /// The file that it stands for, as far as that can be had without the network.
    fn resolve(&self, git: Option<&Git>, path: &str, stored: &File) -> Content<File> {
        let found = git.and_then(|git| {
            let local =
                if let Self::Pointer(digest) = self { lfs_object(git, digest) } else { None };
            local.map(|path| File::Disk(path, None)).or_else(|| smudged(git, path, stored))
        });
        found.map_or_else(|| Content::Withheld(self.cause()), Content::Given)
    }

    fn cause(&self) -> &'static str {
        match self {
            Self::Pointer(_) => {
                "it is a Git LFS pointer, whose content is not here (`git lfs pull` gets it)"
            }
            Self::Encrypted => "git-crypt has encrypted it (`git-crypt unlock` opens it)",
        }
    }
}

fn lfs_object(git: &Git, digest: &str) -> Option<PathBuf> {
    let moved = git.repo.config_snapshot().string("lfs.storage").map(|folder| folder.to_string());
    let store =
        git.repo.current_dir().join(git.repo.common_dir()).join(moved.as_deref().unwrap_or("lfs"));
    Some(store.join("objects").join(&digest[..2]).join(&digest[2..4]).join(digest))
        .filter(|path| path.is_file())
}

/// What a checkout would write for a blob.
fn smudged(git: &Git, path: &str, stored: &File) -> Option<File> {
    let File::Blob(id) = stored else { return None };
    let mut command = Command::new("git");
    command.arg("--git-dir").arg(git.dir()).args(["cat-file", "--filters", "--path"]);
    command.arg(name::on_disk("".as_ref(), path)).arg(id.to_string()).current_dir(git.work_tree()?);
    let output = command.env("GIT_LFS_SKIP_SMUDGE", "1").stdin(Stdio::null()).output().ok()?;
    let is_content = output.status.success() && StandIn::of(&output.stdout).is_none();
    is_content.then(|| File::Held(output.stdout.into(), None))
}

impl File {
    /// As `read`, for what the file at `path` stands for.
    pub fn content(
        &self,
        git: Option<&Git>,
        path: &str,
        limit: u64,
    ) -> Result<Content<Vec<u8>>, ReadError> {
        let bytes = self.read(git, limit)?;
        match StandIn::of(&bytes).map(|stand_in| stand_in.resolve(git, path, self)) {
            None => Ok(Content::Given(bytes)),
            Some(Content::Given(file)) => file.read(git, limit).map(Content::Given),
            Some(Content::Withheld(cause)) => Ok(Content::Withheld(cause)),
        }
    }

    /// As `stream`, likewise.
    pub fn streamed_content(
        &self,
        git: Option<&Git>,
        path: &str,
        limit: u64,
    ) -> Result<Content<Box<dyn BufRead>>, ReadError> {
        let mut input = self.stream(git, limit)?;
        match StandIn::of(input.fill_buf()?).map(|stand_in| stand_in.resolve(git, path, self)) {
            None => Ok(Content::Given(input)),
            Some(Content::Given(file)) => file.stream(git, limit).map(Content::Given),
            Some(Content::Withheld(cause)) => Ok(Content::Withheld(cause)),
        }
    }
}
