//! Files whose content git keeps elsewhere, or keeps encrypted: Git LFS and git-crypt.

use std::io::BufRead;
use std::process::{Command, Stdio};

use super::{File, Git, ReadError, name};

/// By the specification of Git LFS, a pointer is shorter than this.
const POINTER_BYTES: usize = 1024;

const IN_LFS: &str = "it is a Git LFS pointer, whose content is not here (`git lfs pull` gets it)";
const ENCRYPTED: &str = "git-crypt has encrypted it (`git-crypt unlock` opens it)";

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
}

fn lfs_object(git: &Git, digest: &str) -> Option<File> {
    let moved = git.repo.config_snapshot().string("lfs.storage").map(|folder| folder.to_string());
    let store = git.common_dir().join(moved.as_deref().unwrap_or("lfs"));
    let path = store.join("objects").join(&digest[..2]).join(&digest[2..4]).join(digest);
    path.is_file().then_some(File::Disk(path, None))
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
    /// The file that this one, which begins with `start`, stands in for. The network is not used.
    fn original(
        &self,
        git: Option<&Git>,
        path: &str,
        start: &[u8],
    ) -> Result<Option<File>, ReadError> {
        let (local, cause) = match StandIn::of(start) {
            Some(StandIn::Pointer(digest)) => {
                (git.and_then(|git| lfs_object(git, &digest)), IN_LFS)
            }
            Some(StandIn::Encrypted) => (None, ENCRYPTED),
            None => return Ok(None),
        };
        local.or_else(|| smudged(git?, path, self)).map(Some).ok_or(ReadError::Withheld(cause))
    }

    /// As `read`, for what the file at `path` stands for.
    pub fn content(&self, git: Option<&Git>, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        let bytes = self.read(git, limit)?;
        self.original(git, path, &bytes)?.map_or(Ok(bytes), |file| file.read(git, limit))
    }

    /// As `stream`, likewise.
    pub fn streamed_content(
        &self,
        git: Option<&Git>,
        path: &str,
        limit: u64,
    ) -> Result<Box<dyn BufRead>, ReadError> {
        let mut input = self.stream(git, limit)?;
        let original = self.original(git, path, input.fill_buf()?)?;
        original.map_or(Ok(input), |file| file.stream(git, limit))
    }
}
