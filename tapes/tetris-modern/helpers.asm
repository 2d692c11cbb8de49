; Small things that the Z80 lacks.

jump_to_hl:
        jp (hl)

add_a_to_hl:
        add a, l
        ld l, a
        ret nc
        inc h
        ret

; HL = word number A of the table at HL. Keeps BC and DE.
word_in_table:
        add a, a
        call add_a_to_hl
        ld a, (hl)
        inc hl
        ld h, (hl)
        ld l, a
        ret

; Adds the step C, which is -1 or 1, to the byte at HL, and keeps that from 1 to B by going round.
step_round:
        ld a, (hl)
        add a, c
        ld (hl), b
        ret z
        ld (hl), a
        dec a
        cp b
        ret c
        ld (hl), 1
        ret

; Compares the BCD figures of four bytes at DE and HL, as CP compares A with its operand.
compare_figures:
        ld b, 4
_byte:  ld a, (de)
        cp (hl)
        ret nz
        inc de
        inc hl
        djnz _byte
        ret

; Fills BC bytes from HL with A. There must be at least two.
fill:
        ld (hl), a
        ld d, h
        ld e, l
        inc de
        dec bc
        ldir
        ret

; HL = IX + L. Keeps the rest.
in_player:
        push de
        ld d, ixh
        ld h, d
        pop de
        ret

load_word macro high_byte, low_byte, place
        ld low_byte, (ix + place)
        ld high_byte, (ix + place + 1)
        endm

store_word macro place, high_byte, low_byte
        ld (ix + place), low_byte
        ld (ix + place + 1), high_byte
        endm

; The next of 65,535 values of HL, by xorshift with shifts of 7, 9 and 8.
scramble:
        ld a, h
        rra
        ld a, l
        rra
        ld b, a
        ld a, 0
        rra
        xor l
        ld l, a
        ld a, b
        xor h
        ld h, a
        srl a
        xor l
        ld l, a
        xor h
        ld h, a
        ret

; A = B * HL / 65536: for a random HL, a number below B.
scale:
        ex de, hl
        xor a
        ld h, a
        ld l, a
_add:   add hl, de
        adc a, 0
        djnz _add
        ret
