//! One test for each fix in `errata.rs`. The values are worked from Sean Young's "The
//! Undocumented Z80 Documented" and the later findings on MEMPTR, Q and block instructions.

use super::*;

#[test]
fn scf_and_ccf_keep_bits_5_and_3_unless_the_flags_were_just_set() {
    let start = Registers { af: 0x0028, ..zeroed() };
    assert_eq!(after(1, &[0x37], start).0.f(), 0x29);
    assert_eq!(after(1, &[0x3F], start).0.f(), 0x29);
    // CP 0x28 sets both bits, and Q with them; a NOP clears Q; a prefix does not.
    assert_eq!(after(2, &[0xFE, 0x28, 0x37], zeroed()).0.f() & 0x28, 0x00);
    assert_eq!(after(3, &[0xFE, 0x28, 0x00, 0x37], zeroed()).0.f() & 0x28, 0x28);
    assert_eq!(after(2, &[0xFE, 0x28, 0xDD, 0x37], zeroed()).0.f() & 0x28, 0x00);
}

#[test]
fn between_passes_the_flags_and_memptr_show_pc() {
    for opcode in [0xB0, 0xB8, 0xB1, 0xB9, 0xB2, 0xBA, 0xB3, 0xBB] {
        for pc in [0x2800, 0x2000, 0x0800, 0x8000] {
            let start =
                Registers { pc, af: 0x0100, bc: 0x0202, hl: 0x9000, de: 0xA000, ..zeroed() };
            let (end, _) = after(1, &[0xED, opcode], start);
            let expected = (pc, pc + 1, (pc >> 8) as u8 & 0x28);
            assert_eq!((end.pc, end.memptr, end.f() & 0x28), expected, "ED {opcode:02X}");
        }
    }
}

#[test]
fn ldir_that_overwrites_itself_keeps_the_flags_of_its_last_pass() {
    let start = Registers { pc: 0x2800, bc: 9, hl: 0x9000, de: 0x2800, ..zeroed() };
    let (mut cpu, mut bench) = set_up(&[0xED, 0xB0], start);
    cpu.run(&mut bench, 25, AddressSet::empty());
    assert_eq!((cpu.pc(), cpu.registers().bc, cpu.registers().f()), (0x2801, 8, 0x2C));
}

#[test]
fn inir_adjusts_half_carry_and_parity_between_passes() {
    // INI alone gives: for 0x01, no carry and P/V set; for 0x7F, H and C and no P/V; for 0xFF,
    // N as well. B + 1 then carries out of 0x0F, and B - 1 does not borrow.
    for (byte, flags) in [(0x01, 0x00), (0x7F, 0x11), (0xFF, 0x03)] {
        let start = Registers { bc: 0x1081, hl: 0x9000, ..zeroed() };
        let (mut cpu, mut bench) = set_up(&[0xED, 0xB2], start);
        bench.inputs.push_back(byte);
        bench.execute(&mut cpu);
        assert_eq!(cpu.registers().f(), flags, "{byte:02X}");
    }
}

#[test]
fn cpir_and_cpdr_end_with_memptr_as_cpi_and_cpd_leave_it() {
    let start = Registers { bc: 1, hl: 0x9000, memptr: 0x1234, ..zeroed() };
    assert_eq!(after(1, &[0xED, 0xB1], start).0.memptr, 0x1235);
    assert_eq!(after(1, &[0xED, 0xB9], start).0.memptr, 0x1233);
}

#[test]
fn outi_addresses_the_port_after_decrementing_b() {
    for opcode in [0xA3, 0xAB, 0xB3, 0xBB] {
        let (_, bench) =
            after(1, &[0xED, opcode], Registers { bc: 0xC0FD, hl: 0x9000, ..zeroed() });
        assert!(bench.events.contains(&(12, Event::Output(0xBFFD, 0))));
    }
}

#[test]
fn outd_takes_its_flags_from_the_decremented_l() {
    // 0xED + 0x12 does not carry; 0xED + 0x14 would.
    let start = Registers { pc: 0x13, bc: 0x0100, hl: 0x13, ..zeroed() };
    let (end, _) = after(1, &[0xED, 0xAB], start);
    assert_eq!((end.f(), end.memptr), (0x42, 0xFFFF));
}

#[test]
fn in_r_c_copies_bits_5_and_3_and_sets_memptr() {
    for opcode in [0x40, 0x50, 0x70, 0x78] {
        let (end, _) = after(1, &[0xED, opcode], Registers { bc: 0x28FF, ..zeroed() });
        assert_eq!((end.f(), end.memptr), (0x2C, 0x2900));
    }
}

#[test]
fn ld_a_i_and_ld_a_r_copy_bits_5_and_3() {
    let start = Registers { i: 0x28, r: 0x26, ..zeroed() };
    assert_eq!(after(1, &[0xED, 0x57], start).0.af, 0x2828);
    assert_eq!(after(1, &[0xED, 0x5F], start).0.af, 0x2828);
}

#[test]
fn index_loads_set_memptr_and_index_jumps_do_not() {
    let start = Registers { ix: 0x5555, iy: 0x5555, memptr: 7, ..zeroed() };
    for prefix in [0xDD, 0xFD] {
        assert_eq!(after(1, &[prefix, 0x22, 0xFF, 0x90], start).0.memptr, 0x9100);
        assert_eq!(after(1, &[prefix, 0x2A, 0xFF, 0x90], start).0.memptr, 0x9100);
        assert_eq!(after(1, &[prefix, 0xE9], start).0.memptr, 7);
    }
}

#[test]
fn reti_copies_iff2_to_iff1() {
    assert!(after(1, &[0xED, 0x4D], Registers { iff2: true, ..zeroed() }).0.iff1);
}

#[test]
fn undefined_ed_opcodes_take_eight_t_states_and_two_select_im_0() {
    for (opcode, mode) in [(0x00, 2), (0x77, 2), (0xA4, 2), (0xFF, 2), (0x4E, 0), (0x6E, 0)] {
        let (end, bench) = after(1, &[0xED, opcode], Registers { interrupt_mode: 2, ..zeroed() });
        assert_eq!((bench.now, end.pc, end.r, end.interrupt_mode), (8, 2, 2, mode));
    }
}

#[test]
fn memory_full_of_prefixes_just_takes_time() {
    let (mut cpu, mut bench) = (Cpu::new(&zeroed()), Bench::filled(&[0xDD, 0xFD]));
    cpu.run(&mut bench, 400_000, AddressSet::empty());
    assert_eq!((bench.now, cpu.pc()), (400_000, (100_000 % 0x10000) as u16));
}
