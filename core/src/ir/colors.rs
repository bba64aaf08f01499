//! Which draw buffer each declared output of a fragment stage goes to.

use super::{Module, VariableId};
use crate::language::{LayoutName, Storage};

impl Module {
    /// Each output with its first location. An output without `layout(location)` takes the lowest
    /// free ones, in the order of declaration. Drivers do the same if the application binds none.
    pub fn color_locations(&self) -> Vec<(VariableId, u32)> {
        let mut outputs = self.interface();
        outputs.retain(|&id| !self[id].is_builtin());
        outputs.retain(|&id| matches!(self[id].storage, Storage::Output | Storage::Framebuffer));
        let stated = |id: VariableId| Some(self[id].layout_value(LayoutName::Location)? as u32);
        let range = |id: VariableId, first: u32| {
            first..first.saturating_add(self.types.locations(self[id].ty))
        };
        let mut taken: Vec<_> = (outputs.iter())
            .filter_map(|&id| Some(range(id, stated(id)?)))
            .collect();
        let mut locations = Vec::new();
        for id in outputs {
            let mut used = range(id, stated(id).unwrap_or(0));
            while stated(id).is_none()
                && let Some(other) =
                    (taken.iter()).find(|o| o.start < used.end && used.start < o.end)
            {
                used = range(id, other.end);
            }
            locations.push((id, used.start));
            taken.push(used);
        }
        locations
    }
}
