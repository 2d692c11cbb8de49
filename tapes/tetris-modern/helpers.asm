; Small things that the Z80 lacks.

jump_to_hl:
        jp (hl)

add_a_to_hl:
        add a, l
        ld l, a
        ret nc
        inc h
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
