; Printing words and numbers on the canvas. A place is a row in D and a column in E.

; Prints the text at HL, which ends with 0, at DE. Leaves HL after it. What is between stars is
; stressed, and after # the digits 1 to 7 are the pieces' tiles.
print:
        push hl
        ld b, 1
        call touch
        ex de, hl
        pop hl
        ld c, b
_next:  ld a, (hl)
        inc hl
        or a
        ret z
        ld b, STRESSED
        cp '*'
        jr z, _switch
        ld b, I_PIECE - '1'
        cp '#'
        jr z, _switch
        cp ' '
        jr z, _put
        add a, c
_put:   ld (de), a
        inc de
        jr _next
_switch:
        ld a, c
        xor b
        ld c, a
        jr _next

; The same for text number A of those that start at HL.
print_choice:
        or a
        jr z, print
        push af
        call skip_text
        pop af
        dec a
        jr print_choice

; Moves HL past the end of a text. Keeps BC and DE.
skip_text:
        ld a, (hl)
        inc hl
        or a
        jr nz, skip_text
        ret

; Prints the text at HL in the middle of the B columns from DE.
print_centred:
        push hl
_count: ld a, (hl)
        inc hl
        cp '*'
        jr z, _count
        dec b
        or a
        jr nz, _count
        pop hl
        inc b
        srl b
        ld a, e
        add a, b
        ld e, a
        jr print

text    macro row, column, words
        db row, column, words, 0
        endm
END_OF_TEXTS equ 255

; Prints the `text`s at HL.
print_texts:
        ld a, (hl)
        cp END_OF_TEXTS
        ret z
        ld d, a
        inc hl
        ld e, (hl)
        inc hl
        call print
        jr print_texts

; Prints A, which is below 100, in the two columns from DE.
print_small_number:
        or a
        jr z, _print
        ld b, a
        xor a
_count: add a, 1
        daa
        djnz _count
_print: ld hl, small_number
        ld (hl), a
        ld c, 2
        jr print_number

small_number:   db 0

; Prints the BCD figure of four bytes at HL from DE, with no spaces in front.
print_flush_left:
        push hl
        ld c, 8
_pair:  ld a, (hl)
        cp 0x10
        jr nc, _print
        dec c
        or a
        jr nz, _print
        inc hl
        dec c
        jr nz, _pair
        inc c
_print: pop hl
        inc hl
        inc hl
        inc hl
; Prints at DE the last C digits of the BCD number that ends at HL, with no leading zeros.
print_number:
        push hl
        ld b, 1
        call touch
        ld a, c
        dec a
        call add_a_to_hl
        pop de
        ld b, c
_pair:  ld a, (de)
        call put_digit
        jr z, _trim
        ld a, (de)
        rrca
        rrca
        rrca
        rrca
        dec de
        call put_digit
        jr nz, _pair
_trim:  dec c
        ret z
        inc hl
        ld a, (hl)
        cp '0'
        ret nz
        ld (hl), ' '
        jr _trim

; Moves HL to the left, with Z once B digits are done.
put_digit:
        and 0x0F
        or '0'
        ld (hl), a
        dec hl
        dec b
        ret
