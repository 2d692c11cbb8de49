//! The library, dropped files and the focus, in a real window.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::*;
use x11rb::wrapper::ConnectionExt as _;

use crate::desk::{Desk, Spectris, eventually};
use crate::support::TETRIS;

fn await_title(desk: &Desk, spectris: &Spectris, name: &str) {
    eventually(name, || {
        desk.xdotool(&format!("getwindowname {}", spectris.window)).starts_with(name).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_folder_opens_as_the_library_and_is_remembered() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.folder.path("games/b")).unwrap();
    desk.folder.put("games/b/BombJack.tap", TETRIS);
    desk.folder.put("games/b/Booty.tap", TETRIS);
    for (arguments, search, name) in
        [(&["games"][..], "bomb jack\n", "BombJack"), (&[], "booty\n", "Booty")]
    {
        let mut spectris = desk.open(arguments);
        if arguments.is_empty() {
            spectris.run("wait 5");
            desk.xdotool("key F3");
        }
        desk.type_text(search);
        await_title(&desk, &spectris, name);
        spectris.run("wait-for 0 OK");
        desk.xdotool("key F10");
        assert_eq!(spectris.ending().0, Some(0));
    }
}

/// Plays the part of a file manager, as version 5 of the XDND specification describes it.
#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_dropped_file_opens() {
    let desk = Desk::new();
    desk.folder.put("my game.tap", TETRIS);
    let mut spectris = desk.open(&[]);
    spectris.run("wait 5");
    let (x, screen) = x11rb::connect(Some(&desk.display)).unwrap();
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let property = |window, name| {
        let reply = x.get_property(false, window, atom(name), AtomEnum::ANY, 0, 1).unwrap().reply();
        reply.unwrap().value32().unwrap().next().unwrap()
    };
    let window = spectris.window.parse().unwrap();
    let proxy = property(window, "XdndProxy");
    assert_eq!([property(proxy, "XdndProxy"), property(proxy, "XdndAware")], [proxy, 5]);
    let source = x.generate_id().unwrap();
    let root = x.setup().roots[screen].root;
    x.create_window(
        0,
        source,
        root,
        0,
        0,
        1,
        1,
        0,
        WindowClass::INPUT_ONLY,
        0,
        &Default::default(),
    )
    .unwrap();
    x.set_selection_owner(source, atom("XdndSelection"), 0u32).unwrap();
    let send = |name, data: [u32; 5]| {
        let message = ClientMessageEvent::new(32, window, atom(name), data);
        x.send_event(false, proxy, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };
    let next_event = || eventually("an answer", || x.poll_for_event().unwrap());
    let expect_acceptance = |name| {
        let Event::ClientMessage(message) = next_event() else { panic!("no {name}") };
        assert_eq!((message.type_, &message.data.as_data32()[..2]), (atom(name), &[window, 1][..]));
    };

    send("XdndEnter", [source, 5 << 24, atom("text/uri-list"), 0, 0]);
    send("XdndPosition", [source, 0, 0, 0, atom("XdndActionCopy")]);
    expect_acceptance("XdndStatus");
    send("XdndDrop", [source, 0, 0, 0, 0]);
    let Event::SelectionRequest(SelectionRequestEvent {
        requestor,
        selection,
        target,
        property,
        time,
        ..
    }) = next_event()
    else {
        panic!("the file's name was not asked for")
    };
    let uri = format!("file://{}\r\n", desk.folder.path("my%20game.tap").display());
    x.change_property8(PropMode::REPLACE, requestor, property, target, uri.as_bytes()).unwrap();
    let answer = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time,
        requestor,
        selection,
        target,
        property,
    };
    x.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap().check().unwrap();
    expect_acceptance("XdndFinished");
    await_title(&desk, &spectris, "my game.tap");
}
