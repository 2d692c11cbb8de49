; Copies the canvas to the screen. Nothing else writes there.
;
; It starts at the interrupt and goes from the top down, so it keeps ahead of the beam and each
; picture is whole. It has time for one well to change entirely, but not for two.

LEFT_HALF       equ 1
RIGHT_HALF      equ 2
BOTH_HALVES     equ LEFT_HALF | RIGHT_HALF

; The routine for the next frame. It returns with carry if the scene is to wait for it.
display:        dw 0

clear_screen:
        xor a
        ld hl, BITMAP
        ld bc, ATTRIBUTES + CELLS - BITMAP
        call fill
        ld a, ' '
        ld hl, shown
        ld bc, CELLS
        jp fill

draw_changes:
        ld de, canvas
        ld hl, shown
        exx
        ld hl, touched
        ld b, ROWS
draw_row:
        ld a, (hl)
        ld (hl), 0
        inc l
        exx
        or a
        jr z, skip_row
        rrca
        push af
        call draw_half_row
        pop af
        rrca
        call draw_half_row
row_is_drawn:
        exx
        djnz draw_row
        or a
        ret

skip_row:
        ld bc, COLUMNS
        add hl, bc
        ex de, hl
        add hl, bc
        ex de, hl
        exx
        djnz draw_row
        or a
        ret

; Has what is now on the canvas drawn a row each frame. That is for more words than could be drawn
; ahead of the beam.
unroll_changes:
        ld hl, draw_one_row
        ld (display), hl
        ret

draw_one_row:
        ld hl, touched
        ld b, ROWS
        xor a
_find:  cp (hl)
        jr nz, _found
        inc l
        djnz _find
        ld hl, draw_changes
        ld (display), hl
        ret
_found: push hl
        ld a, l
        ld e, 0
        ld h, HIGH canvas
        call grid_cell
        ex de, hl
        ld hl, shown - canvas
        add hl, de
        exx
        pop hl
        ld b, 1
        call draw_row
        scf
        ret

; Moves DE and HL on by half a row, and with carry draws the cells in which they differ.
draw_half_row:
        jr c, _compare
        ld bc, COLUMNS / 2
        add hl, bc
        ex de, hl
        add hl, bc
        ex de, hl
        ret
_compare:
        ld b, HIGH tile_colours
        rept COLUMNS / 2 - 1
        ld a, (de)
        cp (hl)
        call nz, draw_cell
        inc e
        inc l
        endm
        ld a, (de)
        cp (hl)
        call nz, draw_cell
        inc de
        inc hl
        ret

; Tile A at HL in `shown`, whose address differs by one bit from the attribute's. B is the page of
; the colours. Keeps B, DE and HL.
draw_cell:
        ld c, a
        or (hl)
        cp ODD_TILES
        ld (hl), c
        ld a, (bc)
        res 7, h
        ld (hl), a
        set 7, h
        ret c
; Only the pattern, of tile C.
draw_pattern:
        push hl
        ld a, h
        and 3                           ; the third of the screen
        add a, a
        add a, a
        add a, a
        or HIGH BITMAP
        ld h, a
        rept 8
        inc b
        ld a, (bc)
        ld (hl), a
        inc h
        endm
        ld b, HIGH tile_colours
        pop hl
        ret

; A whole new screen takes several frames, and so is drawn in black.
DARK_CELLS      equ 128                 ; in each frame
dark_place:     dw 0

go_dark:
        xor a
        ld hl, ATTRIBUTES
        ld bc, CELLS
        call fill
        ld hl, canvas
        ld (dark_place), hl
        ld hl, draw_in_the_dark
        ld (display), hl
        scf
        ret

draw_in_the_dark:
        ld de, (dark_place)
        ld hl, shown - canvas
        add hl, de
        ld b, HIGH tile_colours
_cell:  ld a, (de)
        cp (hl)
        ld (hl), a
        ld c, a
        call nz, draw_pattern
        inc de
        inc hl
        ld a, e
        and DARK_CELLS - 1
        jr nz, _cell
        ld (dark_place), de
        ld a, d
        cp HIGH (canvas + CELLS)
        ret c
        ld hl, light_up
        ld (display), hl
        scf
        ret

light_up:
        ld de, shown
        ld hl, ATTRIBUTES
        ld b, HIGH tile_colours
_cell:  ld a, (de)
        ld c, a
        ld a, (bc)
        ld (hl), a
        inc e
        inc l
        jp nz, _cell
        inc d
        inc h
        ld a, h
        cp HIGH (ATTRIBUTES + CELLS)
        jr nz, _cell
        ld hl, touched
        ld bc, ROWS
        xor a
        call fill
        ld hl, draw_changes
        ld (display), hl
        scf
        ret
