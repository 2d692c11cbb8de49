; Draws a player's well.

; The screen's row for the field's row 0, which is the floor.
FLOOR_LINE      equ 22

; DE = the place of column a of the field's row A. Keeps BC.
well_place:
        cpl
        add a, FLOOR_LINE + 1
        ld d, a
        ld e, (ix + WELL_COLUMN)
        ret

draw_ground:
        ld de, FLOOR_LINE * 256
        ld bc, COLUMNS * 256 + GROUND
        jp draw_across

; With the field between them.
draw_walls:
        ld a, VISIBLE_ROWS
        call well_place
        dec e
        ld bc, 1 * 256 + LEFT_WALL
        ld a, VISIBLE_ROWS
        call draw_block
        ld a, e
        add a, WIDTH + 1
        ld e, a
        ld c, RIGHT_WALL
        ld a, VISIBLE_ROWS
        call draw_block
draw_field:
        ld a, DRAWN_ROWS
        ld b, a
        call row_colours
        push hl
        ld a, b
        call well_place
        call touch
        ex de, hl
        pop hl
        ld a, DRAWN_ROWS
_row:   rept WIDTH
        ldi
        endm
        ld bc, COLUMNS - WIDTH
        add hl, bc
        ex de, hl
        add hl, bc
        ex de, hl
        dec a
        jr nz, _row
        ret

; Cuts from the shape DE, whose top is in row A, the rows that are off the screen. A = its new
; top, and Z if nothing is left. Keeps BC.
drawn_part:
        ex de, hl
_cut:   cp DRAWN_ROWS + 1
        jr c, _done
        add hl, hl
        add hl, hl
        add hl, hl
        add hl, hl
        dec a
        jr _cut
_done:  ex de, hl
        ld l, a
        ld a, d
        or e
        ld a, l
        ret

; Draws the shape that was last noted, in tile C, with its top in row A.
draw_in_well:
        load_word d, e, DRAWN_SHAPE
        call drawn_part
        ret z
        push de
        call well_place
        ld a, (ix + DRAWN_X)
        add a, e
        sub WALL_WIDTH
        ld e, a
        ld b, 4
        call touch
        pop de
        jp stamp

; Draws the piece and its shadow, if they have moved.
update_piece:
        call current_shape
        load_word h, l, DRAWN_SHAPE
        or a
        sbc hl, de
        jr nz, redraw_piece
        ld a, b
        cp (ix + DRAWN_X)
        jr nz, redraw_piece
        ld a, (ix + BOX_Y)
        cp (ix + DRAWN_Y)
        ret z
redraw_piece:
        ld hl, steps_left
        dec (hl)
        call erase_piece
        call current_shape
        store_word DRAWN_SHAPE, d, e
        ld (ix + DRAWN_X), b
        ld a, (ix + SHADOW_Y)
        ld (ix + DRAWN_SHADOW_Y), a
        ld c, SHADOW
        call draw_in_well
        ld a, (ix + BOX_Y)
        ld (ix + DRAWN_Y), a
        ld c, (ix + PIECE)
        jp draw_in_well

erase_piece:
        ld c, EMPTY
        ld a, (ix + DRAWN_SHADOW_Y)
        call draw_in_well
        ld a, (ix + DRAWN_Y)
        call draw_in_well
; It stays on the canvas, as part of the field.
forget_piece:
        xor a
        store_word DRAWN_SHAPE, a, a
        ret

; Draws tile C across each full row, but for B cells at each end.
draw_in_full_rows:
        ld h, b
        ld b, 4
_row:   push bc
        push hl
        call is_box_row_full
        pop hl
        push hl
        call z, draw_in_row
        pop hl
        pop bc
        djnz _row
        ret

; The same for row A, with the margin in H.
draw_in_row:
        cp DRAWN_ROWS + 1
        ret nc
        call well_place
        ld a, e
        add a, h
        ld e, a
        ld a, WIDTH
        sub h
        sub h
        ld b, a
        jp draw_across

; Turns the squares of row A grey.
fade_row:
        call well_place
        ld b, 1
        call touch
        ld b, WIDTH
_cell:  ld a, (hl)
        cp EMPTY
        jr z, _next
        ld (hl), GREY
_next:  inc l
        djnz _cell
        ret

; One wall shows the garbage that is waiting. It follows by a cell a frame.
update_meter:
        ld a, (ix + DRAWN_GARBAGE)
        cp (ix + GARBAGE)
        ret z
        jr c, _grow
        dec (ix + DRAWN_GARBAGE)
        ld c, (ix + METER_WALL)
        jr _draw
_grow:  inc a
        ld (ix + DRAWN_GARBAGE), a
        ld c, (ix + METER_WALL)
        rept AS_METER
        inc c
        endm
_draw:  call well_place
        ld e, (ix + METER_COLUMN)
        ld b, 1
        jp draw_across
