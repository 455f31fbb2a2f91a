pub struct Place;
impl Place {
    pub fn of(_: &str) -> Option<Self> {
        None
    }
}
