//! The extension that `spectris generate vscode` writes.

use serde_json::Value;

use crate::support::Folder;

#[test]
fn the_extension_for_vs_code_is_a_zip_whose_manifest_names_its_files_and_this_program() {
    let vsix = Folder::new().command(&["generate", "vscode"], "").output().unwrap().stdout;
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(vsix)).unwrap();
    let manifest: Value =
        serde_json::from_reader(zip.by_name("extension/package.json").unwrap()).unwrap();
    for file in [&manifest["main"], &manifest["contributes"]["languages"][0]["configuration"]] {
        assert!(zip.by_name(&format!("extension/{}", file.as_str().unwrap())).is_ok());
    }
    let paths = [manifest["spectrisProgram"].as_str().unwrap(), env!("CARGO_BIN_EXE_spectris")];
    let [named, built] = paths.map(|path| std::fs::canonicalize(path).unwrap());
    assert_eq!(named, built);
}
