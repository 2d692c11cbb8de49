//! Says what is wrong with an expression, or why it has the value that it has.

use anyhow::{Error, Result, anyhow};

use super::Scope;
use super::evaluation::Fault;
use crate::basic::stored;
use crate::debug::expression::{Expression, Namespace, Unary};
use crate::debug::functions;
use crate::debug::stopwatch;
use crate::firmware::sysvars;

/// Whether BASIC could have an array or a string of this name, which is one letter.
fn can_be_array(name: &str) -> bool {
    name.trim_end_matches('$').len() == 1
}

impl Scope<'_> {
    pub(super) fn explain(&self, fault: Fault) -> Error {
        match fault {
            Fault::Unknown(Expression::Element(name, _)) if !can_be_array(name) => {
                anyhow!("there is no function `{name}`")
            }
            Fault::Unknown(Expression::Name(name)) if functions::needs_running(name) => {
                anyhow!("`{name}` cannot be worked out without running the program")
            }
            Fault::Unknown(Expression::Name(name)) if stopwatch::NAMES.contains(&name.as_str()) => {
                match self.stopwatch {
                    Some(_) => anyhow!("the stopwatch has not measured `{name}`"),
                    None => anyhow!(
                        "`{name}` needs a stopwatch that has been started, and cannot be used in a break"
                    ),
                }
            }
            Fault::Operand(call) => anyhow!("BASIC would give an error for `{call}`"),
            Fault::Brackets(address) => anyhow!(
                "round brackets only group, so `({address})` does not read memory; write `[{address}]` \
                 for the byte there, or `(0+{address})` for the address"
            ),
            Fault::Unknown(Expression::Element(name, _)) => {
                anyhow!("BASIC has no array or string `{name}`")
            }
            Fault::Unknown(Expression::Qualified(Namespace::Variable, name)) => {
                anyhow!("BASIC has no variable `{name}`")
            }
            Fault::Unknown(name) => {
                let suggestion = crate::debug::suggestion(&name.to_string(), self.labels.names());
                anyhow!(
                    "there is no label or register called `{name}`{}",
                    suggestion.unwrap_or_default()
                )
            }
            Fault::Subscript(element) => anyhow!("a subscript is wrong in `{element}`"),
            Fault::NotANumber(part) => anyhow!(
                "`{part}` has the wrong type (number, string or array) for the way it is used"
            ),
        }
    }

    /// Fails if the expression has a plain name that is not a label, a register or a built-in name,
    /// even if a BASIC variable has that name. An unknown name after `label:` or `machine:` also
    /// fails.
    pub fn check(&self, expression: &Expression) -> Result<()> {
        let is_unknown = |part: &&Expression| match part {
            Expression::Name(name) => self.label_or_register(name).is_none(),
            Expression::Qualified(Namespace::Label | Namespace::Machine, _) => {
                self.evaluate(part).is_err()
            }
            _ => false,
        };
        let unknown = expression.parts().into_iter().find(is_unknown);
        let is_misread = |inner: &&Expression| self.seems_to_be_read(inner);
        let mut bracketed = expression.parts().into_iter().filter_map(|part| match part {
            Expression::Bracketed(inner) => Some(&**inner),
            _ => None,
        });
        let fault = unknown.map(Fault::Unknown).or(bracketed.find(is_misread).map(Fault::Brackets));
        fault.map_or(Ok(()), |fault| Err(self.explain(fault)))
    }

    /// Fails if a condition could not be worked out whatever BASIC's variables came to hold. With
    /// `knows_program`, that includes a name that the program in memory never mentions.
    pub fn check_condition(&self, condition: &Expression, knows_program: bool) -> Result<()> {
        let may_be_variable = |name: &str| {
            let can_be_one = name.starts_with(char::is_alphabetic) && !name.contains(['.', '_']);
            let is_keyword = functions::needs_running(name);
            can_be_one && (self.is_in_program(name) || !knows_program && !is_keyword)
        };
        for part in condition.parts() {
            match (part, self.evaluate(part)) {
                (_, Err(fault @ Fault::Unknown(Expression::Element(name, _))))
                    if !can_be_array(name) =>
                {
                    return Err(self.explain(fault));
                }
                (_, Err(fault @ Fault::Unknown(unknown))) => match unknown {
                    Expression::Name(name)
                        if self.stopwatch.is_some()
                            && stopwatch::NAMES.contains(&name.as_str()) => {}
                    Expression::Name(name)
                    | Expression::Element(name, _)
                    | Expression::Qualified(Namespace::Variable, name)
                        if may_be_variable(name) => {}
                    Expression::Name(name) if self.is_basic && !functions::needs_running(name) => {
                        return Err(anyhow!("the BASIC program has no variable `{name}`"));
                    }
                    _ => return Err(self.explain(fault)),
                },
                (Expression::Bracketed(inner), Err(Fault::Brackets(_)))
                    if self.prefers_basic && inner.pointer().is_some_and(may_be_variable) => {}
                (Expression::Bracketed(_), Err(fault @ Fault::Brackets(_)))
                | (_, Err(fault @ Fault::NotANumber(_))) => return Err(self.explain(fault)),
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the BASIC program in memory, or the variables that it has made, have this name.
    pub fn is_in_program(&self, name: &str) -> bool {
        let has_name = |line: stored::StoredLine| {
            let codes: Vec<u8> =
                stored::syntax(line.body()).map(|it| it.1).filter(|&it| it != b' ').collect();
            let mut words = codes.split(|code| !code.is_ascii_alphanumeric() && *code != b'$');
            words.any(|word| word.eq_ignore_ascii_case(name.as_bytes()))
        };
        self.has_variable(name)
            || stored::lines(sysvars::program(self.machine.memory())).any(has_name)
    }

    /// Lists the values that a condition depends on, as in `a = 5, [hl] = 0`. If the condition
    /// cannot be evaluated, says why.
    pub fn explanation(&self, condition: &Expression) -> String {
        if let Err(fault) = self.number(condition) {
            return self.explain(fault).to_string();
        }
        let mut shown: Vec<String> = Vec::new();
        for part in condition.parts() {
            use Expression::{Element, Function, Name, Qualified, Unary as Applied};
            let is_read = matches!(part, Name(_) | Qualified(..) | Element(..) | Function(..))
                || matches!(part, Applied(Unary::Peek | Unary::PeekWord, _));
            if is_read && let Ok(value) = self.evaluate(part) {
                let text = format!("{part} = {value}");
                if !shown.contains(&text) {
                    shown.push(text);
                }
            }
        }
        shown.join(", ")
    }
}
