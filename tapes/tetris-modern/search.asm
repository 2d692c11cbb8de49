; The computer's search for the cheapest place. For each piece that it can have and each turn, it goes
; left and then right from where pieces appear, until the stack or a wall would be in the way.

; With no place at all, the plan is to leave the piece as it appears.
start_search:
        xor a
        ld (iy + TRY_CHOICE), a
        ld (iy + TRY_TURN), a
        ld (iy + PLAN_HOLDS), a
        ld (iy + PLAN_TURN), a
        ld (iy + PLAN_X), SPAWN_X
        ld (iy + LEAST_COST + 1), 255
        set_thought outline_piece
        ret

; A = the piece that is being tried.
tried_piece:
        ld a, (iy + CHOICES)
        bit 0, (iy + TRY_CHOICE)
        ret z
        ld a, (iy + CHOICES + 1)
        ret

outline_square macro column
        local is_empty, has_top
        add hl, hl
        jr nc, is_empty
        ld a, (iy + DEPTHS + column)
        or a
        jr nz, has_top
        ld (iy + TOPS + column), c
has_top:
        call count_square
        ld (iy + DEPTHS + column), a
is_empty:
        endm

; Counts a square in row C, whose count is at DE. A = C + 1.
count_square:
        ex de, hl
        inc (hl)
        ex de, hl
        ld a, (iy + ROW_SUM)
        add a, c
        ld (iy + ROW_SUM), a
        ld a, c
        inc a
        ret

; A step. It works out the members from DEPTHS to ROW_SUM.
outline_piece:
        ld l, OUTLINE_START
        call in_mind
        ld bc, OUTLINE_SIZE
        xor a
        call fill
        call tried_piece
        ld c, (iy + TRY_TURN)
        call shape_of
        ex de, hl
        ld d, iyh
        ld e, ROW_SQUARES
        ld bc, 4 * 256
_row:   call outline_row
        inc e
        inc c
        djnz _row
        set_thought try_next_place
        ld (iy + TRY_WAY), -1
        ld (iy + TRY_X), SPAWN_X
        ld (iy + TRY_Y), SPAWN_ROW
        ret

; The same for row C, which is in the top bits of HL.
outline_row:
        outline_square 0
        outline_square 1
        outline_square 2
        outline_square 3
        ret

rest_on_column macro column
        local is_clear
        ld a, (iy + DEPTHS + column)
        or a
        jr z, is_clear
        add a, (hl)
        cp c
        jr c, is_clear
        ld c, a
is_clear:
        inc l
        endm

; C = the row of the top of the piece's box, once it has dropped at TRY_X.
landing_row:
        ld l, (iy + TRY_X)
        call in_mind
        ld c, 0
        rest_on_column 0
        rest_on_column 1
        rest_on_column 2
        rest_on_column 3
        ret

; A step.
try_next_place:
        call landing_row
        ld a, (iy + TRY_Y)
        cp c
        jr c, _is_blocked
        call cost_of_place
        call keep_if_cheapest
; Moves on by a tap. Meanwhile the piece falls, but not below row C.
_move_on:
        ld a, (iy + TRY_Y)
        cp SPAWN_ROW
        jr nz, _fall
        dec a                           ; every piece falls a row as soon as it has appeared
_fall:  sub (iy + TAP_FALL)
        jr c, _rests
        cp c
        jr nc, _is_lowered
_rests: ld a, c
_is_lowered:
        ld (iy + TRY_Y), a
        ld a, (iy + TRY_X)
        add a, (iy + TRY_WAY)
        ld (iy + TRY_X), a
        ret
_is_blocked:
        bit 7, (iy + TRY_WAY)
        jr z, next_turn
        ld (iy + TRY_WAY), 1
        ld (iy + TRY_X), SPAWN_X
        ld (iy + TRY_Y), SPAWN_ROW
        call landing_row
        ld a, SPAWN_ROW
        cp c
        jr nc, _move_on
; Goes on to the next turn or the next piece, or ends the search.
next_turn:
        set_thought outline_piece
        inc (iy + TRY_TURN)
        bit 2, (iy + TRY_TURN)
        ret z
        ld (iy + TRY_TURN), 0
        inc (iy + TRY_CHOICE)
        ld a, (iy + TRY_CHOICE)
        cp (iy + CHOICE_COUNT)
        ret c
        set_thought 0
        ret

; Makes the place that is being tried the plan, if its cost DE is the least so far. Keeps C.
keep_if_cheapest:
        ld a, e
        sub (iy + LEAST_COST)
        ld a, d
        sbc a, (iy + LEAST_COST + 1)
        ret nc
        ld (iy + LEAST_COST), e
        ld (iy + LEAST_COST + 1), d
        ld a, (iy + TRY_CHOICE)
        ld (iy + PLAN_HOLDS), a
        ld a, (iy + TRY_TURN)
        ld (iy + PLAN_TURN), a
        ld a, (iy + TRY_X)
        ld (iy + PLAN_X), a
        ret
