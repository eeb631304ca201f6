//! What searches on a GPU share.

mod box_layout;
mod paced;
mod rule_kernel;
pub mod split;
mod stepped;
mod tables;
mod tuned;
mod upload;
mod walk;

pub use box_layout::{BoxLayout, Boxes};
pub use paced::Paced;
pub use rule_kernel::{RuleKernel, with_interpreter, with_rules};
pub use stepped::{Stepped, SteppedKernel, Stepper};
pub use tables::{COPIES, with_tables};
pub use tuned::{Tunable, tuned, tuned_path, variants};
pub use upload::{Lanes, Upload, batch_source};
pub use walk::{WalkKernel, Walked, walk_source};
