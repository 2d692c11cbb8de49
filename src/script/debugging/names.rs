//! Decides what a name means if it could mean two things, and tells the user of the other meaning.

use anyhow::anyhow;

use crate::debug::{BUILT_IN, Expression, Labels, Register, Scope, Target};
use crate::hardware::machine::AccessKind;
use crate::session::Reports;

/// The keywords of the `break` and `watch` steps. In those steps, a label with one of these names
/// must be written as `label:name`.
const KEYWORDS: [&str; 8] = ["error", "line", "read", "write", "access", "in", "out", "port"];
const MAX_WARNINGS: usize = 5;

/// Warns of each new label (one in `labels` but not in `old`) that has the name of a register, a
/// built-in value, or a keyword of `break` or `watch`.
pub fn warn_of_shared(labels: &Labels, old: &Labels, reports: &mut Reports) {
    let warning = |name: &str| {
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(name));
        if Register::named(name).is_some() || is_among(&BUILT_IN) {
            Some(anyhow!(
                "the label `{name}` hides a register or built-in name; write `machine:{name}` for the built-in one, or `label:{name}` for the label"
            ))
        } else {
            is_among(&KEYWORDS).then(|| {
                anyhow!("the label `{name}` is also a keyword of `break` or `watch`; in those steps, write it as `label:{name}`")
            })
        }
    };
    let new = labels.own_names().into_iter().filter(|name| old.exactly(name).is_none());
    new.filter_map(warning).take(MAX_WARNINGS).for_each(|warning| reports.warn(warning));
}

/// Turns a watch on one byte into a watch on a BASIC variable, if its name can only be a
/// variable's. A variable that does not exist yet counts if its name appears in the program.
pub fn watched(target: Target, scope: &Scope, reports: &mut Reports) -> Target {
    let Target::Access([AccessKind::Write], address, 1) = &target else { return target };
    let is_known = match address {
        Expression::Name(name) => scope.stored(address).is_ok() || scope.is_in_program(name),
        _ => true,
    };
    if scope.is_only_basic(address) && is_known {
        return Target::Variable(address.clone());
    }
    note_hidden_variable(address, scope, reports);
    target
}

/// Tells the user to write `var:name` if a name was read as a register or a label, and BASIC also
/// has a variable of that name.
pub fn note_hidden_variable(expression: &Expression, scope: &Scope, reports: &mut Reports) {
    if let Expression::Name(name) = expression
        && scope.has_variable(name)
    {
        let kind = if scope.registers_in(expression).count() > 0 { "register" } else { "label" };
        reports.note(format_args!("`{name}` is the {kind}; BASIC's variable is `var:{name}`"));
    }
}

/// Whether the target of a `set` step is the plain name of a register or a flag.
pub fn is_register(target: &Expression) -> bool {
    matches!(target, Expression::Name(name) if Register::named(name).is_some())
}
