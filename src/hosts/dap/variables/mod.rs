//! What the editor shows as variables: BASIC's, the registers and flags, the paging and the AY.

mod fields;
mod place;
mod watching;

use anyhow::{Context, Result, bail};
use emmy_dap_types::requests::{SetExpressionArguments, SetVariableArguments, VariablesArguments};
use emmy_dap_types::responses::{EvaluateResponse, SetVariableResponse};
use emmy_dap_types::types::{self, Variable};

use fields::{Field, PAGING, SOUND};
use place::{Place, change, scope_of, shown};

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

/// A thing that has variables inside it.
#[derive(Clone, PartialEq)]
enum Holder {
    Basic,
    /// An array's name, and the subscripts that pick some rows of it.
    Array(String, Vec<usize>),
    Registers(&'static [&'static str]),
    Latches(&'static [Field]),
}

#[derive(Default)]
pub struct Variables {
    /// A holder's `variablesReference` is its place here, from 1.
    holders: Vec<Holder>,
}

fn element(name: &str, subscripts: &[usize]) -> String {
    match subscripts {
        [] => format!("var:{name}"),
        _ => {
            format!("{name}({})", Vec::from_iter(subscripts.iter().map(usize::to_string)).join(","))
        }
    }
}

impl Variables {
    fn reference(&mut self, holder: Holder) -> i64 {
        let place = self.holders.iter().position(|known| *known == holder).unwrap_or_else(|| {
            self.holders.push(holder);
            self.holders.len() - 1
        });
        place as i64 + 1
    }

    fn holder(&self, reference: i64) -> Result<Holder> {
        let place = usize::try_from(reference).ok().and_then(|it| it.checked_sub(1));
        place
            .and_then(|place| self.holders.get(place))
            .cloned()
            .context("there are no such variables")
    }

    pub fn scopes(&mut self, is_in_basic: bool, session: &Session) -> Vec<types::Scope> {
        let machine = session.emulator.machine();
        let has_basic =
            is_in_basic || variables::all(sysvars::variables(machine.memory())).next().is_some();
        let mut all = vec![
            ("Registers", Holder::Registers(&REGISTERS), true),
            ("Flags", Holder::Registers(&FLAGS), true),
            ("Paging", Holder::Latches(&PAGING), machine.latch(Latch::Paging).is_some()),
            ("AY", Holder::Latches(&SOUND), machine.latch(Latch::Sound(0)).is_some()),
        ];
        all.insert(if is_in_basic { 0 } else { all.len() }, ("BASIC", Holder::Basic, has_basic));
        let scope = |(name, holder, _): (&str, Holder, bool)| types::Scope {
            name: name.to_owned(),
            variables_reference: self.reference(holder),
            ..types::Scope::default()
        };
        all.into_iter().filter(|(.., is_there)| *is_there).map(scope).collect()
    }

    /// The names in a holder, each with its place or with the holder that it is.
    fn contents(holder: &Holder, session: &Session) -> Vec<(String, Result<Place, Holder>)> {
        let memory = session.emulator.machine().memory();
        let all = || variables::all(sysvars::variables(memory));
        // The last size of an array of characters is the length of its strings.
        let dimensions = |variable: &variables::Variable| match &variable.value {
            variables::Value::Array { sizes, holds_numbers, .. } => {
                sizes[..sizes.len().saturating_sub((!holds_numbers).into())].to_vec()
            }
            _ => Vec::new(),
        };
        match holder {
            Holder::Basic => Vec::from_iter(all().map(|it| match dimensions(&it).is_empty() {
                true => (it.name.clone(), Ok(Place::Named(element(&it.name, &[])))),
                false => (format!("{}()", it.name), Err(Holder::Array(it.name, Vec::new()))),
            })),
            Holder::Array(name, picked) => {
                let sizes = all()
                    .filter(|it| it.name == *name)
                    .map(|it| dimensions(&it))
                    .find(|it| !it.is_empty())
                    .unwrap_or_default();
                Vec::from_iter((1..=sizes.get(picked.len()).copied().unwrap_or(0)).map(|index| {
                    let picked = [&picked[..], &[index]].concat();
                    let whole = element(name, &picked);
                    (
                        whole.clone(),
                        if picked.len() == sizes.len() {
                            Ok(Place::Named(whole))
                        } else {
                            Err(Holder::Array(name.clone(), picked))
                        },
                    )
                }))
            }
            Holder::Registers(names) => Vec::from_iter(
                names.iter().map(|it| (it.to_string(), Ok(Place::Named(format!("machine:{it}"))))),
            ),
            Holder::Latches(fields) => {
                let own = fields.iter().filter(|field| field.is_in(session.emulator.machine()));
                own.map(|&field| (field.name.to_owned(), Ok(Place::Field(field)))).collect()
            }
        }
    }

    pub fn list(&mut self, wanted: VariablesArguments, session: &Session) -> Result<Vec<Variable>> {
        let contents = Self::contents(&self.holder(wanted.variables_reference)?, session);
        let count = wanted.count.filter(|&count| count > 0).map_or(usize::MAX, |it| it as usize);
        let part = contents.into_iter().skip(wanted.start.unwrap_or(0) as usize).take(count);
        let variable = |(name, place)| {
            let shown = match place {
                Ok(place) => shown(&place, false, session),
                Err(holder) => Ok(self.array(holder, session)),
            };
            Variable {
                name,
                ..shown.unwrap_or_else(|error| Variable {
                    value: format!("<{error}>"),
                    ..Variable::default()
                })
            }
        };
        Ok(part.map(variable).collect())
    }

    /// An array, or some rows of one, as a variable that expands.
    fn array(&mut self, holder: Holder, session: &Session) -> Variable {
        const LONGEST: usize = 80;
        let stored = match &holder {
            Holder::Array(name, picked) if !picked.is_empty() => {
                Expression::parse(&element(name, picked))
                    .ok()
                    .and_then(|it| scope_of(session, true).value(&it).ok())
            }
            Holder::Array(name, _) => {
                crate::debug::Stored::find(name, true, session.emulator.machine().memory())
                    .map(|it| it.value())
            }
            _ => None,
        };
        let whole = stored.map(|value| value.to_string()).unwrap_or_default();
        let value = String::from_iter(whole.chars().take(LONGEST))
            + if whole.chars().count() > LONGEST { "..." } else { "" };
        let indexed_variables = Some(Self::contents(&holder, session).len() as i64);
        Variable {
            value,
            indexed_variables,
            variables_reference: self.reference(holder),
            ..Variable::default()
        }
    }

    fn place(
        &self,
        reference: i64,
        name: &str,
        session: &Session,
    ) -> Result<Result<Place, Holder>> {
        let mut contents = Self::contents(&self.holder(reference)?, session).into_iter();
        Ok(contents
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .with_context(|| format!("there is no `{name}` here"))?
            .1)
    }

    pub fn set(
        &mut self,
        wanted: SetVariableArguments,
        session: &mut Session,
    ) -> Result<SetVariableResponse> {
        let Ok(place) = self.place(wanted.variables_reference, &wanted.name, session)? else {
            bail!("`{}` is an array; set one of its elements", wanted.name)
        };
        let is_basic =
            matches!(self.holder(wanted.variables_reference)?, Holder::Basic | Holder::Array(..));
        change(&place, &wanted.value, is_basic, session)
    }

    pub fn assign(
        &mut self,
        wanted: SetExpressionArguments,
        is_in_basic: bool,
        session: &mut Session,
    ) -> Result<SetVariableResponse> {
        change(&Place::Named(wanted.expression), &wanted.value, is_in_basic, session)
    }

    pub fn evaluate(
        &mut self,
        text: &str,
        is_in_basic: bool,
        session: &Session,
    ) -> Result<EvaluateResponse> {
        let name = text.trim().to_ascii_lowercase();
        let array = Self::contents(&Holder::Basic, session).into_iter().find_map(|(own, place)| {
            place.err().filter(|_| own == name || own == format!("{name}()"))
        });
        let value =
            Expression::parse(text).and_then(|it| scope_of(session, is_in_basic).value(&it));
        let variable = match (array, value) {
            (Some(array), Ok(Value::Array(_)) | Err(_)) => self.array(array, session),
            _ => shown(&Place::Named(text.to_owned()), is_in_basic, session)?,
        };
        let Variable {
            value: result,
            variables_reference,
            indexed_variables,
            memory_reference,
            ..
        } = variable;
        Ok(EvaluateResponse {
            result,
            variables_reference,
            indexed_variables,
            memory_reference,
            ..EvaluateResponse::default()
        })
    }
}
