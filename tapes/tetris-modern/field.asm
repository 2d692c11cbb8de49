; The fixed squares: testing a piece against them, adding one, and moving rows.

LAST_X          equ 12

; The rows of a box, as words that line up with the field's, from the bottom up.
box_rows:       ds 8

; For each column and each row of four squares, works out that word.
make_spreads:
        ld de, spreads
_entry: ld a, e
        and 0x0F
        ld l, a
        ld h, 0
        ld a, e
_shift: cp LAST_X * 16
        jr nc, _store
        add hl, hl
        add a, 16
        jr _shift
_store: ex de, hl
        ld (hl), e
        inc h
        ld (hl), d
        dec h
        ex de, hl
        inc e
        jr nz, _entry
        ret

spread_row macro half, is_upper, row
        ld a, half
        if is_upper
        rrca
        rrca
        rrca
        rrca
        endif
        and 0x0F
        or b
        ld l, a
        ld h, HIGH spreads
        ld a, (hl)
        inc h
        ld h, (hl)
        ld l, a
        ld (box_rows + 2 * row), hl
        endm

; Sets `box_rows` to the shape DE in column B.
spread:
        ld a, b
        add a, a
        add a, a
        add a, a
        add a, a
        ld b, a
        spread_row e, 0, 0
        spread_row e, 1, 1
        spread_row d, 0, 2
        spread_row d, 1, 3
        ret

; HL = the mask of row A. Keeps BC and DE.
row_mask:
        add a, FLOOR_ROWS - 1
; HL = the mask of the bottom row of a box whose top is in row A. Keeps BC and DE.
box_mask:
        add a, a
        add a, MASKS
        ld l, a
        ld a, ixh
        ld h, a
        ret

; HL = the tile in column a of row A. Keeps BC.
row_colours:
        ld e, WALL_WIDTH
; The same for E, counted as BOX_X is.
field_cell:
        cpl
        add a, TOP_ROW + 1
        ld d, ixh
        ld h, d
        inc h
        jp grid_cell

; NZ if `box_rows`, with its top in row A, meets anything. Keeps BC.
hits:
        call box_mask
        ld de, box_rows
        rept 8
        ld a, (de)
        and (hl)
        ret nz
        inc de
        inc l
        endm
        xor a
        ret

; Moves the piece to column B, turn C and row D, with Z, if it fits there.
try_place:
        ld a, LAST_X
        cp b
        ret c
        push bc
        push de
        ld a, (ix + PIECE)
        call shape_of
        call spread
        pop af
        push af
        call hits
        pop de
        pop bc
        ret nz
        ld (ix + BOX_X), b
        ld (ix + TURN), c
        ld (ix + BOX_Y), d
        ret

find_shadow:
        call current_shape
        call spread
        ; Empty rows are passed quickly. The floor is not one.
        ld a, (ix + BOX_Y)
        ld c, a
        call row_mask
        ld de, EMPTY_ROW
_empty: ld a, (hl)
        cp e
        jr nz, _is_near
        inc l
        ld a, (hl)
        cp d
        jr nz, _is_near
        dec l
        dec l
        dec l
        dec c
        jr _empty
_is_near:
        ; The box can go down until it stands on row C.
        ld a, c
        add a, 4
        ld c, (ix + BOX_Y)
        cp c
        jr nc, _lower
        ld c, a
_lower: dec c
        ld a, c
        call hits
        jr z, _lower
        inc c
        ld (ix + SHADOW_Y), c
        ret

; Makes the piece part of the field. A = the rows that it has filled.
fix_piece:
        ld a, (ix + BOX_Y)
        ld e, (ix + BOX_X)
        call field_cell
        push hl
        call current_shape
        pop hl
        push de
        ld c, (ix + PIECE)
        call stamp
        pop de
        call spread
        ld a, (ix + BOX_Y)
        call box_mask
        call add_box_rows

        ld c, b
        ld b, 4
_row:   call is_box_row_full
        jr nz, _next
        inc c
_next:  djnz _row
        ld a, c
        ret

; Adds `box_rows` to the masks at HL. B = 0.
add_box_rows:
        ld de, box_rows
        ld b, 8
_byte:  ld a, (de)
        or (hl)
        ld (hl), a
        inc de
        inc l
        djnz _byte
        ret

; Z if row B of the piece's box, from 1 at the top, is full and is not the floor. A = that row's
; number. Keeps BC.
is_box_row_full:
        ld a, (ix + BOX_Y)
        sub b
        ret c
        inc a
; The same for row A.
is_row_full:
        ld e, a
        call row_mask
        ld a, (hl)
        inc l
        and (hl)
        inc a
        ld a, e
        ret

; Gives row C the mask DE. HL = its tiles. Keeps BC.
put_mask:
        ld a, c
        call row_mask
        ld (hl), e
        inc l
        ld (hl), d
        ld a, c
        jp row_colours

; Copies row B to row C. Keeps BC.
copy_row:
        push bc
        ld a, b
        call row_mask
        ld e, (hl)
        inc l
        ld d, (hl)
        call put_mask
        push hl
        ld a, b
        call row_colours
        pop de
        rept WIDTH
        ldi
        endm
        pop bc
        ret

; Gives row C the mask DE, and tile B throughout. Keeps BC.
set_row:
        call put_mask
        rept WIDTH
        ld (hl), b
        inc l
        endm
        ret

; The tiles must be empty already.
make_field:
        ld l, MASKS
        call in_player
        ld bc, 2 * FLOOR_ROWS
        ld a, 0xFF
        call fill
        ex de, hl
        ld b, MASK_ROWS - FLOOR_ROWS
_row:   ld (hl), LOW EMPTY_ROW
        inc l
        ld (hl), HIGH EMPTY_ROW
        inc l
        djnz _row
        ret

remove_full_rows:
        ld bc, 0x0101                   ; from row B to row C
_row:   ld a, b
        call is_row_full
        jr z, _next
        cp c
        call nz, copy_row
        inc c
_next:  inc b
        ld a, b
        cp TOP_ROW + 1
        jr nz, _row
        ld b, EMPTY
_empty: ld a, TOP_ROW
        cp c
        ret c
        ld de, EMPTY_ROW
        call set_row
        inc c
        jr _empty

; Raises the waiting garbage, all with its hole in one column. NZ if squares have been pushed above
; the hidden rows.
raise_garbage:
        ld a, SPAWN_ROW + 1
        sub (ix + GARBAGE)
        call row_mask
        ; A stack may hang over a gap, so every row up to the top has to be looked at.
        ld b, (ix + GARBAGE)
        inc b
        ld c, 0
_spill: ld a, (hl)
        xor LOW EMPTY_ROW
        or c
        ld c, a
        inc l
        ld a, (hl)
        xor HIGH EMPTY_ROW
        or c
        ld c, a
        inc l
        djnz _spill
        or c
        push af

        ld c, SPAWN_ROW
        ld a, c
        sub (ix + GARBAGE)
        ld b, a
_move:  call copy_row
        dec c
        djnz _move

        call stir_luck
        ld b, WIDTH
        call scale
        ld (hole_column), a
        ld b, a
        ld hl, ~(0x8000 >> WALL_WIDTH)
        inc b
        jr _shifted
_shift: scf
        rr h
        rr l
_shifted:
        djnz _shift
        ld b, GREY
_row:   push hl
        ex de, hl
        call set_row
        ld a, (hole_column)
        add a, l
        sub WIDTH
        ld l, a
        ld (hl), EMPTY
        pop hl
        dec c
        jr nz, _row
        ld (ix + GARBAGE), c
        pop af
        ret

hole_column:    db 0
