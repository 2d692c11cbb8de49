//! Packs the extension for VS Code, whose files are beside this one.

use std::io::{Cursor, Write};

use anyhow::Result;
use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::emulator::names::MACHINES;

const VERSION: &str = env!("CARGO_PKG_VERSION");

const CONTENT_TYPES: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"#;

/// Builds the VS Code extension as a `.vsix` file. The extension records this executable's path,
/// and runs the executable from there for as long as that path exists.
pub fn extension() -> Result<Vec<u8>> {
    let mut package: Value = serde_json::from_str(include_str!("manifest.json"))?;
    package["version"] = VERSION.into();
    let launch = &mut package["contributes"]["debuggers"][0]["configurationAttributes"]["launch"];
    launch["properties"]["machine"]["enum"] = MACHINES.iter().map(|row| row.name).collect();
    package["spectrisProgram"] = std::env::current_exe()?.to_string_lossy().into();
    let manifest = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="spectris" Version="{VERSION}" Publisher="spectris"/>
    <DisplayName>spectris</DisplayName>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>
"#
    );
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("[Content_Types].xml", CONTENT_TYPES),
        ("extension.vsixmanifest", &manifest),
        ("extension/package.json", &format!("{package:#}")),
        ("extension/extension.js", include_str!("extension.js")),
        ("extension/connection.js", include_str!("connection.js")),
        ("extension/language.js", include_str!("language.js")),
        ("extension/basic.json", include_str!("basic.json")),
    ] {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
