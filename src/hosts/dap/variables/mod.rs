//! What the editor shows as variables: BASIC's, the registers and flags, the paging and the AY.

mod fields;
mod value;
mod watching;

use anyhow::{Context, Result, bail};
use serde_json::{Value as Json, json};

use fields::{Field, PAGING, SOUND};
use value::{Location, scope_of};

use super::protocol::{
    EvaluateResponse, SetExpressionArguments, SetVariableArguments, Variable, VariablesArguments,
};
use crate::basic::variables;
use crate::debug::{Expression, Value};
use crate::firmware::sysvars;
use crate::hardware::machine::Latch;
use crate::session::Session;

#[rustfmt::skip]
const REGISTERS: [&str; 25] = [
    "PC", "SP", "A", "BC", "DE", "HL", "IX", "IY", "F", "B", "C", "D", "E", "H", "L", "AF",
    "AF'", "BC'", "DE'", "HL'", "I", "R", "IM", "IFF1", "IFF2",
];
const FLAGS: [&str; 6] = ["SF", "ZF", "HF", "PF", "NF", "CF"];

/// A scope or an array, which the editor can expand to show its variables.
#[derive(Clone, PartialEq)]
enum Container {
    Basic,
    /// A BASIC array's name, and the leading subscripts that select part of it (none for the whole
    /// array).
    Array(String, Vec<usize>),
    Registers(&'static [&'static str]),
    Latches(&'static [Field]),
}

/// One row inside a container.
enum Child {
    Value(Location),
    Container(Container),
}

#[derive(Default)]
pub struct Variables {
    /// Every container that the editor has been given. A container's `variablesReference` is its
    /// index plus 1.
    containers: Vec<Container>,
}

/// The expression for a BASIC variable, or for one element or row of an array.
fn element(name: &str, subscripts: &[usize]) -> String {
    match subscripts {
        [] => format!("var:{name}"),
        _ => {
            format!("{name}({})", Vec::from_iter(subscripts.iter().map(usize::to_string)).join(","))
        }
    }
}

impl Variables {
    /// The `variablesReference` for a container, which gets a new one if it has none yet.
    fn reference(&mut self, container: Container) -> i64 {
        let index = self.containers.iter().position(|known| *known == container);
        let index = index.unwrap_or_else(|| {
            self.containers.push(container);
            self.containers.len() - 1
        });
        index as i64 + 1
    }

    fn container(&self, reference: i64) -> Result<Container> {
        let index = usize::try_from(reference).ok().and_then(|it| it.checked_sub(1));
        let container = index.and_then(|index| self.containers.get(index));
        container.cloned().context("there are no such variables")
    }

    pub fn scopes(&mut self, is_in_basic: bool, session: &Session) -> Vec<Json> {
        let machine = session.emulator().machine();
        let has_basic =
            is_in_basic || variables::all(sysvars::variables(machine.memory())).next().is_some();
        let mut all = vec![
            ("Registers", Container::Registers(&REGISTERS), true),
            ("Flags", Container::Registers(&FLAGS), true),
            ("Paging", Container::Latches(&PAGING), PAGING.iter().any(|it| it.is_in(machine))),
            ("AY", Container::Latches(&SOUND), machine.latch(Latch::Sound(0)).is_some()),
        ];
        all.insert(if is_in_basic { 0 } else { all.len() }, ("BASIC", Container::Basic, has_basic));
        let scope = |(name, container, _): (&str, Container, bool)| json!({ "name": name, "variablesReference": self.reference(container), "expensive": false });
        all.into_iter().filter(|(.., is_there)| *is_there).map(scope).collect()
    }

    /// The rows inside a container, each with its name.
    fn children(container: &Container, session: &Session) -> Vec<(String, Child)> {
        let memory = session.emulator().machine().memory();
        let all = || variables::all(sysvars::variables(memory));
        // The dimensions to expand. A character array's last dimension is left out, since it is the
        // length of its strings.
        let dimensions = |variable: &variables::Variable| match &variable.value {
            variables::Value::Array { sizes, holds_numbers, .. } => {
                sizes[..sizes.len().saturating_sub((!holds_numbers).into())].to_vec()
            }
            _ => Vec::new(),
        };
        match container {
            Container::Basic => Vec::from_iter(all().map(|variable| {
                if dimensions(&variable).is_empty() {
                    let location = Location::Named(element(&variable.name, &[]));
                    (variable.name, Child::Value(location))
                } else {
                    let name = format!("{}()", variable.name);
                    (name, Child::Container(Container::Array(variable.name, Vec::new())))
                }
            })),
            Container::Array(name, picked) => {
                let sizes = all()
                    .filter(|it| it.name == *name)
                    .map(|it| dimensions(&it))
                    .find(|it| !it.is_empty())
                    .unwrap_or_default();
                Vec::from_iter((1..=sizes.get(picked.len()).copied().unwrap_or(0)).map(|index| {
                    let picked = [&picked[..], &[index]].concat();
                    let text = element(name, &picked);
                    let child = if picked.len() == sizes.len() {
                        Child::Value(Location::Named(text.clone()))
                    } else {
                        Child::Container(Container::Array(name.clone(), picked))
                    };
                    (text, child)
                }))
            }
            Container::Registers(names) => Vec::from_iter(names.iter().map(|name| {
                (name.to_string(), Child::Value(Location::Named(format!("machine:{name}"))))
            })),
            Container::Latches(fields) => fields
                .iter()
                .filter(|field| field.is_in(session.emulator().machine()))
                .map(|&field| (field.name.to_owned(), Child::Value(Location::Field(field))))
                .collect(),
        }
    }

    pub fn list(
        &mut self,
        arguments: VariablesArguments,
        session: &Session,
    ) -> Result<Vec<Variable>> {
        let children = Self::children(&self.container(arguments.variables_reference)?, session);
        let count = arguments.count.filter(|&count| count > 0).map_or(usize::MAX, |it| it as usize);
        let page = children.into_iter().skip(arguments.start.unwrap_or(0) as usize).take(count);
        let variable = |(name, child)| {
            let variable = match child {
                Child::Value(location) => value::read(&location, false, session),
                Child::Container(array) => Ok(self.array(array, session)),
            };
            match variable {
                Ok(variable) => Variable { name, ..variable },
                Err(error) => Variable { name, value: format!("<{error}>"), ..Variable::default() },
            }
        };
        Ok(page.map(variable).collect())
    }

    /// An array, or some rows of one, as a variable that expands.
    fn array(&mut self, container: Container, session: &Session) -> Variable {
        const LONGEST: usize = 80;
        let stored = match &container {
            Container::Array(name, picked) if !picked.is_empty() => {
                Expression::parse(&element(name, picked))
                    .ok()
                    .and_then(|it| scope_of(session, true).value(&it).ok())
            }
            Container::Array(name, _) => {
                crate::debug::Stored::find(name, true, session.emulator().machine().memory())
                    .map(|it| it.value())
            }
            _ => None,
        };
        let whole = stored.map(|value| value.to_string()).unwrap_or_default();
        let value = String::from_iter(whole.chars().take(LONGEST))
            + if whole.chars().count() > LONGEST { "..." } else { "" };
        let indexed_variables = Some(Self::children(&container, session).len() as i64);
        Variable {
            value,
            indexed_variables,
            variables_reference: self.reference(container),
            ..Variable::default()
        }
    }

    /// The row with this name, in the container with this `variablesReference`.
    fn child(&self, reference: i64, name: &str, session: &Session) -> Result<Child> {
        let mut children = Self::children(&self.container(reference)?, session).into_iter();
        let found = children.find(|(own, _)| own.eq_ignore_ascii_case(name));
        let (_, child) =
            found.with_context(|| format!("this list has no variable called `{name}`"))?;
        Ok(child)
    }

    /// Carries out `setVariable`, and returns the new value as the editor shows it.
    pub fn set(
        &mut self,
        arguments: SetVariableArguments,
        session: &mut Session,
    ) -> Result<String> {
        let SetVariableArguments { variables_reference, name, value } = arguments;
        let Child::Value(location) = self.child(variables_reference, &name, session)? else {
            bail!("`{name}` is an array; set one of its elements")
        };
        let is_basic =
            matches!(self.container(variables_reference)?, Container::Basic | Container::Array(..));
        value::write(&location, &value, is_basic, session)
    }

    /// Carries out `setExpression`, and returns the new value as the editor shows it.
    pub fn assign(
        &mut self,
        arguments: SetExpressionArguments,
        is_in_basic: bool,
        session: &mut Session,
    ) -> Result<String> {
        value::write(&Location::Named(arguments.expression), &arguments.value, is_in_basic, session)
    }

    pub fn evaluate(
        &mut self,
        text: &str,
        is_in_basic: bool,
        session: &Session,
    ) -> Result<EvaluateResponse> {
        let name = text.trim().to_ascii_lowercase();
        let mut variables = Self::children(&Container::Basic, session).into_iter();
        let array = variables.find_map(|(own, child)| match child {
            Child::Container(array) if own == name || own == format!("{name}()") => Some(array),
            _ => None,
        });
        let value =
            Expression::parse(text).and_then(|it| scope_of(session, is_in_basic).value(&it));
        let variable = match (array, value) {
            (Some(array), Ok(Value::Array(_)) | Err(_)) => self.array(array, session),
            _ => value::read(&Location::Named(text.to_owned()), is_in_basic, session)?,
        };
        let Variable {
            value: result,
            variables_reference,
            indexed_variables,
            memory_reference,
            ..
        } = variable;
        Ok(EvaluateResponse { result, variables_reference, indexed_variables, memory_reference })
    }
}
