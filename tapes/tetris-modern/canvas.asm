; Drawing on the canvas. A place is a row in D and a column in E.

; The halves of the screen that are being drawn in.
halves:         db 0

; Empties it, for the scene at HL.
new_screen:
        ld (scene), hl
        ld hl, go_dark
        ld (display), hl
        ld hl, canvas
        ld bc, CELLS
        ld a, ' '
        call fill
; Lets what follows be drawn anywhere.
use_both_halves:
        ld a, BOTH_HALVES
        ld (halves), a
        ret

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

; The same for A rows, from DE down. Keeps BC and DE.
draw_block:
        push de
_row:   push af
        push bc
        call draw_across
        pop bc
        pop af
        inc d
        dec a
        jr nz, _row
        pop de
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
