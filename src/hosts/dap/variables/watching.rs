//! What a data breakpoint can be set on.

use anyhow::Result;
use serde_json::{Value as Json, from_value, json};

use super::value::{Location, scope_of};
use super::{Child, Variables};
use crate::debug::Expression;
use crate::hosts::dap::protocol::DataBreakpointAccessType::{Read, ReadWrite, Write};
use crate::session::Session;

/// The `dataBreakpointInfo` response which says that no data breakpoint can be set, and why.
fn refusal(reason: &str) -> Json {
    json!({ "dataId": null, "description": reason })
}

impl Variables {
    /// Answers `dataBreakpointInfo`, which asks what a data breakpoint on a variable would watch.
    /// For a register, that is the memory to which the register now points.
    pub fn data_breakpoint_info(&self, arguments: &Json, session: &Session) -> Result<Json> {
        let name: String = from_value(arguments["name"].clone())?;
        let text = match arguments["variablesReference"].as_i64() {
            Some(reference @ 1..) => match self.child(reference, &name, session)? {
                Child::Value(Location::Named(text)) => text,
                Child::Value(Location::Field(_)) => {
                    return Ok(refusal("In the console, `watch out PORT` watches a port"));
                }
                Child::Container(_) => return Ok(refusal("Watch one element, not a whole array")),
            },
            _ => name.clone(),
        };
        let expression = Expression::parse(&text)?;
        let scope = scope_of(session, false);
        let count = arguments["bytes"].as_u64().unwrap_or(1).clamp(1, u32::MAX.into());
        let register = scope.register(&expression);
        let any_access = vec![Write, Read, ReadWrite];
        let (id, description, access_types) = match scope.address(&expression, count as usize) {
            _ if scope.is_only_basic(&expression) => (text, name, vec![Write]),
            _ if register.is_some_and(|register| register.largest() < u16::MAX) => {
                let reason = "Only memory can be watched, and this register cannot hold an address";
                return Ok(refusal(reason));
            }
            Ok(address) if register.is_some() => {
                (format!("bytes {count} {address}"), format!("the memory at {address}"), any_access)
            }
            Ok(_) => (format!("bytes {count} {text}"), name, any_access),
            Err(error) => return Ok(refusal(&error.to_string())),
        };
        Ok(json!({
            "dataId": id,
            "description": description,
            "accessTypes": access_types,
            "canPersist": register.is_none(),
        }))
    }
}
