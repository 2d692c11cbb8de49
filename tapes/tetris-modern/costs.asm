; How much the computer dislikes a place for a piece.

; Each style is a mind's members from STEP_COSTS to CLIFF_COST. Beside them, a square costs 2 for each
; row of its height. `benches/opponent.py` shows what a change to them does.

; Clears rows as soon as it can, and digs down to holes.
tidy_style:
        db 33, 28, 20, 8, 1, 8, 13, 18, 22      ; steps, from four down to four up
        db 58, 39, 26, 16, 3, 5, 7, 9, 11       ; steps at an edge
        db 56, 14, 26                           ; a gap, each row of it, and blocking
        db 52, 46, 14, 8, 10                    ; clearing 0 to 4 rows
        db 34, 12                               ; an I, and each row of a cliff
; Keeps the middle high, since a piece that falls at once can only slide down to the walls.
hurried_style:
        db 41, 36, 26, 11, 2, 18, 24, 36, 40
        db 80, 60, 39, 17, 2, 8, 10, 12, 22
        db 72, 18, 24
        db 80, 70, 40, 36, 18
        db 17, 18
; Fills nine columns, and keeps the last one and an I for a tetris.
building_style:
        db 34, 30, 18, 4, 1, 5, 12, 17, 23
        db 66, 54, 29, 19, 1, 8, 11, 14, 28
        db 118, 24, 85
        db 101, 124, 110, 97, 15
        db 27, 12

; DE += A.
add_cost macro
        add a, e
        ld e, a
        jr nc, $ + 3
        inc d
        endm

; With HL at that column in TRIAL_HEIGHTS, which it moves on.
cost_of_column macro column
        local is_clear
        ld a, (iy + DEPTHS + column)
        or a
        jr z, is_clear
        ld b, (iy + TOPS + column)
        call cover_column
is_clear:
        inc l
        endm

; Counts in B that row of the box, if it would be full. HL is at its count, and moves down.
count_if_full macro row
        ld a, (iy + ROW_SQUARES + row)
        add a, (hl)
        cp WIDTH
        jr nz, $ + 3
        inc b
        dec l
        endm

; For two columns of the field, from 0.
cost_of_step macro outer, inner
        ld a, (iy + TRIAL_HEIGHTS + WALL_WIDTH + outer)
        sub (iy + TRIAL_HEIGHTS + WALL_WIDTH + inner)
        call add_step_cost
        endm

; DE = the cost of the piece at TRY_X, with the top of its box in row C. Keeps C.
cost_of_place:
        call stir_luck
        ld a, l
        and (iy + BLUR)
        push af
        push bc
        ld l, HEIGHTS + WALL_WIDTH
        call in_mind
        ld d, h
        ld e, TRIAL_HEIGHTS + WALL_WIDTH
        rept WIDTH
        ldi
        endm
        pop bc

        ld a, c
        add a, a
        add a, a
        sub (iy + ROW_SUM)
        add a, a
        ld e, a
        ld d, 0
        pop af
        add_cost
        call tried_piece
        cp I_PIECE
        ld a, (iy + I_COST)
        call z, add_to_cost

        ld a, (iy + TRY_X)
        add a, TRIAL_HEIGHTS
        ld l, a
        cost_of_column 0
        cost_of_column 1
        cost_of_column 2
        cost_of_column 3

        ld a, c
        add a, ROW_COUNTS
        ld l, a
        ld b, CLEAR_COSTS
        count_if_full 0
        count_if_full 1
        count_if_full 2
        count_if_full 3
        ld l, b
        ld a, (hl)
        add_cost

        ld b, STEP_COSTS
        cost_of_step 1, 2
        cost_of_step 2, 3
        cost_of_step 3, 4
        cost_of_step 5, 4
        cost_of_step 6, 5
        cost_of_step 7, 6
        ; When the last column is kept for a tetris, the one before it is the edge.
        bit 0, (iy + IS_BUILDING)
        jr nz, _is_building
        cost_of_step 8, 7
        ld b, EDGE_STEP_COSTS
        cost_of_step 9, 8
        jr _left_edge
_is_building:
        ld b, EDGE_STEP_COSTS
        cost_of_step 8, 7
_left_edge:
        cost_of_step 0, 1
        ret

; Adds to DE the cost of step A, from the table at B in the page H.
add_step_cost:
        add a, STEEPEST
        cp 2 * STEEPEST + 1
        jr c, _is_in_table
        ld l, 2 * STEEPEST
        sub l
        jp p, _is_cliff
        add a, l
        neg
        ld l, 0
_is_cliff:
        push bc
        ld b, a
_row:   ld a, (iy + CLIFF_COST)
        add_cost
        djnz _row
        pop bc
        ld a, l
_is_in_table:
        add a, b
        ld l, a
        ld a, (hl)
add_to_cost:
        add_cost
        ret

; Raises the trial height at HL over a column of the piece with depth A and top B, whose box is in row
; C. Adds to DE the costs of using that column and of any gap. Keeps C and HL.
cover_column:
        add a, (hl)
        push af
        ld a, c
        sub b
        ld (hl), a
        ld b, l
        ld a, l
        sub TRIAL_HEIGHTS - COLUMN_COSTS
        ld l, a
        ld a, (hl)
        ld l, b
        add_cost
        pop af
        sub c
        ret z
        neg
        ld b, a
_row:   ld a, (iy + GAP_ROW_COST)
        add_cost
        djnz _row
        ld a, (iy + GAP_COST)
        jr add_to_cost
