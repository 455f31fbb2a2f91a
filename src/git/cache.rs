//! What earlier runs worked out, kept in `reqgate/cache` of the git directory.
//!
//! A run that learns something writes one segment: its entries, a sorted table of their keys, and their
//! count. A segment appears by a rename and never changes, so runs need no lock. Each entry has a
//! checksum, and one that is cut off or damaged is a miss. No failure here is ever an error.

use std::cell::RefCell;
use std::fs;
use std::hash::Hash;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use gix::ObjectId;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::{File, Git};

/// Past this size, the oldest segments are deleted.
const LIMIT: u64 = 128 << 20;
/// A run adds no more than this, so that a long `audit` leaves room for the rest.
const SEGMENT_LIMIT: u64 = LIMIT / 2;
/// Each run opens every segment. With more than this many, the smaller half is merged.
const MOST_SEGMENTS: usize = 12;
/// A segment that is still unfinished after this long belongs to a run that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);
const UNFINISHED: &str = "unfinished-";

static IS_OFF: AtomicBool = AtomicBool::new(false);

type EntryKey = [u8; 16];
/// A key, then the offset, the length and the checksum of its value.
type TableEntry = [u8; 32];

pub struct Cache {
    /// Its folder, and the prefix of the segments that this build of the program wrote.
    place: Option<(PathBuf, String)>,
    segments: OnceLock<Vec<Segment>>,
    /// `None` once writing has failed.
    draft: OnceLock<Mutex<Option<NewSegment>>>,
}

/// The bytes that something was worked out from.
#[derive(Clone, Copy)]
pub struct ContentKey {
    pub id: ObjectId,
    /// Unknown for a blob. A checkout may differ from its blob, as with CRLF, and its size shows that.
    size: Option<u64>,
}

impl Cache {
    /// For `--no-cache`.
    pub fn turn_off() {
        IS_OFF.store(true, Ordering::Relaxed);
    }

    pub fn open(git: Option<&Git>) -> Self {
        let place = || {
            let dir = git.filter(|_| !IS_OFF.load(Ordering::Relaxed))?.common_dir();
            let program = std::env::current_exe().and_then(fs::metadata).ok()?;
            let build =
                fingerprint(&(env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?));
            // What git-crypt protects must not be left readable once it locks the work tree again.
            let is_allowed = !dir.join("git-crypt").exists();
            is_allowed.then(|| (dir.join("reqgate/cache"), format!("{build:032x}-")))
        };
        Self::at(place())
    }

    fn at(place: Option<(PathBuf, String)>) -> Self {
        Self { place, segments: OnceLock::new(), draft: OnceLock::new() }
    }

    pub fn is_on(&self) -> bool {
        self.place.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.segments().is_empty()
    }

    fn segments(&self) -> &[Segment] {
        let Some((folder, build)) = &self.place else { return &[] };
        let open =
            |own: &CacheFile| own.name.starts_with(build).then(|| Segment::open(&own.path))?;
        self.segments.get_or_init(|| list(folder).iter().filter_map(open).collect())
    }

    pub fn get<T: DeserializeOwned>(&self, name: &impl Hash) -> Option<T> {
        let key = key(name);
        thread_local! {
            /// Fresh memory for each entry would cost more than reading it.
            static BUFFER: RefCell<Vec<u8>> = RefCell::default();
        }
        BUFFER.with_borrow_mut(|buffer| {
            let mut segments = self.segments().iter();
            segments.find_map(|segment| postcard::from_bytes(segment.get(&key, buffer)?).ok())
        })
    }

    pub fn put(&self, name: &impl Hash, value: &impl Serialize) {
        let Some((folder, _)) = &self.place else { return };
        let draft = self.draft.get_or_init(|| Mutex::new(NewSegment::new(folder).ok()));
        if let Ok(Bounded(bytes)) = postcard::to_io(value, Bounded(Vec::new())) {
            draft.lock().take_if(|draft| draft.add(key(name), &bytes).is_err());
        }
    }

    pub fn get_or<T: Serialize + DeserializeOwned, E>(
        &self,
        name: &impl Hash,
        work_out: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.get(name).map_or_else(|| work_out().inspect(|value| self.put(name, value)), Ok)
    }

    /// The digest of a file that need not be opened for it.
    pub fn digest_of(&self, file: &File) -> Option<ContentKey> {
        let id = self.place.as_ref().and(file.id())?;
        let size = if let File::Disk(_, known) = file { known.map(|(_, size)| size) } else { None };
        Some(ContentKey { id, size })
    }

    /// Entries are stored only under this, so a file that changes while it is read misleads no later run.
    pub fn digest(&self, git: Option<&Git>, bytes: &[u8]) -> Option<ContentKey> {
        let id = self.place.as_ref().and(git)?.hash(bytes)?;
        Some(ContentKey { id, size: Some(bytes.len() as u64) })
    }

    pub fn get_for<T: DeserializeOwned>(
        &self,
        digest: Option<ContentKey>,
        name: &impl Hash,
    ) -> Option<T> {
        let (size, value): (Option<u64>, T) = self.get(&(digest?.id, name))?;
        (digest?.size.is_none() || digest?.size == size).then_some(value)
    }

    pub fn put_for(&self, digest: Option<ContentKey>, name: &impl Hash, value: &impl Serialize) {
        digest.inspect(|digest| self.put(&(digest.id, name), &(digest.size, value)));
    }

    fn save(&mut self) -> Option<()> {
        let (folder, build) = self.place.as_ref()?;
        let mut draft = self.draft.take()?.into_inner()?;
        let mut segments = self.segments.take().unwrap_or_default();
        segments.sort_by_key(|segment| segment.size);
        let is_crowded = segments.len() >= MOST_SEGMENTS;
        segments.truncate(if is_crowded { segments.len() - MOST_SEGMENTS / 2 } else { 0 });
        let mut buffer = Vec::new();
        for segment in &segments {
            for key in segment.table().iter().filter_map(|entry| entry.first_chunk()) {
                if let Some(value) = segment.get(key, &mut buffer) {
                    draft.add(*key, value).ok()?;
                }
            }
        }
        draft.finish(build).ok()?;
        segments.into_iter().for_each(|merged| drop(fs::remove_file(merged.path)));
        trim(folder, LIMIT);
        Some(())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.save();
    }
}

/// Stands for a long name in the names of entries.
pub fn fingerprint(name: &impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    name.hash(&mut hasher);
    hasher.digest128()
}

fn key(name: &impl Hash) -> EntryKey {
    fingerprint(name).to_le_bytes()
}

fn checksum(key: &EntryKey, value: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(value, u128::from_le_bytes(*key) as u64).to_le_bytes()
}

/// A buffer that refuses a very large entry. A YAML file's aliases can stand for far more than the file holds.
struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let fits = (self.0.len() + bytes.len()) as u64 <= SEGMENT_LIMIT / 4;
        if fits { self.0.write(bytes) } else { Ok(0) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct CacheFile {
    path: PathBuf,
    name: String,
    size: u64,
    written: SystemTime,
}

/// The files of the cache, newest first.
fn list(folder: &Path) -> Vec<CacheFile> {
    let listed = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        let (name, written) = (entry.file_name().into_string().ok()?, metadata.modified().ok()?);
        Some(CacheFile { path: entry.path(), name, size: metadata.len(), written })
    };
    let mut all: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(listed).collect();
    all.sort_by_key(|own| std::cmp::Reverse(own.written));
    all
}

fn trim(folder: &Path, limit: u64) {
    let mut total = 0;
    for own in list(folder) {
        total += own.size;
        let is_abandoned = own.name.starts_with(UNFINISHED)
            && own.written.elapsed().is_ok_and(|age| age > ABANDONED);
        if total > limit || is_abandoned {
            let _ = fs::remove_file(own.path);
        }
    }
}

struct Segment {
    path: PathBuf,
    file: fs::File,
    size: u64,
    slots: Vec<u8>,
}

impl Segment {
    fn open(path: &Path) -> Option<Self> {
        let file = fs::File::open(path).ok()?;
        let size = file.metadata().ok()?.len();
        let mut segment = Self { path: path.into(), file, size, slots: Vec::new() };
        let table_end = size.checked_sub(4)?;
        let mut slots = Vec::new();
        let length =
            number(segment.read(table_end, 4, &mut slots)?)? * size_of::<TableEntry>() as u64;
        segment.read(table_end.checked_sub(length)?, length, &mut slots)?;
        segment.slots = slots;
        Some(segment)
    }

    fn read<'b>(&self, offset: u64, length: u64, bytes: &'b mut Vec<u8>) -> Option<&'b [u8]> {
        bytes.resize((offset + length <= self.size).then_some(length as usize)?, 0);
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(&self.file, bytes, offset);
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(&self.file, bytes, offset);
        (read.ok()? == bytes.len()).then_some(bytes)
    }

    fn table(&self) -> &[TableEntry] {
        self.slots.as_chunks().0
    }

    fn get<'b>(&self, key: &EntryKey, buffer: &'b mut Vec<u8>) -> Option<&'b [u8]> {
        let slots = self.table();
        let slot = &slots[slots.binary_search_by(|slot| slot[..16].cmp(key)).ok()?];
        let value = self.read(number(&slot[16..])?, number(&slot[20..])?, buffer)?;
        (checksum(key, value) == slot[24..]).then_some(value)
    }
}

fn number(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.first_chunk()?).into())
}

/// The segment that this run is writing.
struct NewSegment {
    file: BufWriter<NamedTempFile>,
    size: u64,
    slots: Vec<TableEntry>,
}

impl NewSegment {
    fn new(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let file =
            BufWriter::with_capacity(1 << 16, NamedTempFile::with_prefix_in(UNFINISHED, folder)?);
        Ok(Self { file, size: 0, slots: Vec::new() })
    }

    fn add(&mut self, key: EntryKey, value: &[u8]) -> io::Result<()> {
        if self.size + ((self.slots.len() + 1) * size_of::<TableEntry>() + value.len()) as u64
            > SEGMENT_LIMIT
        {
            return Ok(());
        }
        let [offset, length] = [self.size as u32, value.len() as u32].map(u32::to_le_bytes);
        let slot = [&key[..], &offset, &length, &checksum(&key, value)].concat();
        self.slots.extend(slot.first_chunk());
        self.size += value.len() as u64;
        self.file.write_all(value)
    }

    fn finish(mut self, build: &str) -> io::Result<()> {
        self.slots.sort_unstable();
        self.file.write_all(self.slots.as_flattened())?;
        self.file.write_all(&(self.slots.len() as u32).to_le_bytes())?;
        let file = self.file.into_inner()?;
        let name = file.path().file_name().unwrap_or_default().to_string_lossy();
        let path = file.path().with_file_name(name.replace(UNFINISHED, build));
        Ok(file.persist(path).map(drop)?)
    }
}

/// For `#[serde(with)]` on an object's ID.
pub mod stored_id {
    use gix::ObjectId;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(id: &ObjectId, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(id.as_bytes())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ObjectId, D::Error> {
        <&[u8]>::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cache(folder: &Path, build: &str) -> Cache {
        Cache::at(Some((folder.into(), build.into())))
    }

    #[test]
    fn segments_are_merged_and_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        for run in 0..40 {
            let cache = cache(folder.path(), "a-");
            assert!((0..run).all(|earlier| cache.get(&earlier) == Some(earlier * 2)));
            assert_eq!(cache.get::<i32>(&run), None);
            cache.put(&run, &(run * 2));
        }
        assert!(list(folder.path()).len() <= MOST_SEGMENTS);
        assert_eq!(cache(folder.path(), "b-").get::<i32>(&1), None);
    }

    #[test]
    fn past_the_limit_the_oldest_go_and_so_do_abandoned_drafts() {
        let folder = tempfile::tempdir().unwrap();
        for (name, hours) in [
            ("a-new", 0),
            ("unfinished-1", 0),
            ("unfinished-2", 2),
            ("b-older", 3),
            ("a-oldest", 4),
        ] {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_len(10).unwrap();
            file.set_modified(SystemTime::now() - ABANDONED * hours).unwrap();
        }
        trim(folder.path(), 45);
        let mut left: Vec<_> = list(folder.path()).into_iter().map(|own| own.name).collect();
        left.sort();
        assert_eq!(left, ["a-new", "b-older", "unfinished-1"]);
    }
}
