; Drawing on the canvas. A place is a row in D and a column in E.

; The halves of the screen that are being drawn in.
halves:         db 0

; Empties it, for the scene at HL.
new_screen:
        ld (scene), hl
        ld hl, draw_in_the_dark
        ld (display), hl
        ld hl, canvas
        ld bc, CELLS
        ld a, ' '
        jp fill

; HL = the cell at DE, with B rows from there marked as changing. Keeps C and DE.
touch:
        push de
        ld h, HIGH touched
        ld l, d
        ld a, (halves)
        ld e, a
_row:   ld a, (hl)
        or e
        ld (hl), a
        inc l
        djnz _row
        pop de
        ld a, d
        ld h, HIGH canvas
; HL = row A and column E of the grid that starts at page H. Keeps BC and DE.
grid_cell:
        rrca
        rrca
        rrca
        ld l, a
        and 3
        add a, h
        ld h, a
        ld a, l
        and 0xE0
        or e
        ld l, a
        ret

; B cells of tile C, from DE to the right. Keeps C and DE.
draw_across:
        push bc
        ld b, 1
        call touch
        pop bc
_cell:  ld (hl), c
        inc l
        djnz _cell
        ret

; Puts tile C at each square of the shape DE, with the top left of its box at HL.
stamp:
        ex de, hl
_row:   ld a, h
        or l
        ret z
        ld a, c
        rept 4
        add hl, hl
        jr nc, $ + 3
        ld (de), a
        inc de
        endm
        ld a, COLUMNS - 4
        add a, e
        ld e, a
        jr nc, _row
        inc d
        jr _row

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

text    macro row, column, words
        db row, column, words, 0
        endm
END_OF_TEXTS equ 255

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
