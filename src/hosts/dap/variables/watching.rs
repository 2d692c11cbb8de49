//! What a data breakpoint can be set on.

use anyhow::Result;
use emmy_dap_types::responses::DataBreakpointInfoResponse;
use emmy_dap_types::types::DataBreakpointAccessType;
use serde_json::{Value as Json, from_value};

use super::Variables;
use super::place::{Place, scope_of};
use crate::debug::Expression;
use crate::session::Session;

impl Variables {
    /// Says what a data breakpoint on a variable would watch. On a register, that is the memory to
    /// which it points now.
    pub fn what_to_watch(
        &self,
        arguments: &Json,
        session: &Session,
    ) -> Result<DataBreakpointInfoResponse> {
        use DataBreakpointAccessType::{Read, ReadWrite, Write};
        let refusal = |reason: String| {
            Ok(DataBreakpointInfoResponse { description: reason, ..Default::default() })
        };
        let name: String = from_value(arguments["name"].clone())?;
        let text = match arguments["variablesReference"]
            .as_i64()
            .filter(|&it| it > 0)
            .map(|it| self.place(it, &name, session))
            .transpose()?
        {
            None => name.clone(),
            Some(Ok(Place::Named(text))) => text,
            Some(Ok(Place::Field(_))) => {
                return refusal("In the console, `watch out PORT` watches a port".to_owned());
            }
            Some(Err(_)) => return refusal("Watch one of its elements".to_owned()),
        };
        let (expression, scope) = (Expression::parse(&text)?, scope_of(session, false));
        let count = arguments["bytes"].as_u64().unwrap_or(1).clamp(1, u32::MAX.into());
        let is_register = scope.register(&expression);
        let (data_id, description, access_types) = match scope.address(&expression, count as usize)
        {
            _ if scope.is_only_basic(&expression) => (text, name, vec![Write]),
            _ if is_register.is_some_and(|it| it.largest() < u16::MAX) => {
                return refusal(
                    "Only memory can be watched, and this register is no address".to_owned(),
                );
            }
            Ok(address) if is_register.is_some() => (
                format!("bytes {count} {address}"),
                format!("the memory at {address}"),
                vec![Write, Read, ReadWrite],
            ),
            Ok(_) => (format!("bytes {count} {text}"), name, vec![Write, Read, ReadWrite]),
            Err(error) => return refusal(error.to_string()),
        };
        Ok(DataBreakpointInfoResponse {
            data_id: Some(data_id),
            description,
            access_types: Some(access_types),
            can_persist: Some(is_register.is_none()),
        })
    }
}
