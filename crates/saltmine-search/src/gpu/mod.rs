//! What searches on a GPU share.

mod box_layout;
mod paced;
mod rule_kernel;
pub mod split;
mod tuned;
mod upload;

pub use box_layout::{BoxLayout, Boxes};
pub use paced::Paced;
pub use rule_kernel::{RuleKernel, with_interpreter, with_rules};
pub use tuned::{Tunable, tuned};
pub use upload::{Lanes, Upload, batch_source};
