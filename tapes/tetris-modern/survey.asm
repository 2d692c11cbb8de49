; The start of the computer's plan: what the stack will be like when the next piece comes.

SURVEY_ROWS     equ 3                   ; in each step
WALL_HEIGHT     equ 40
; A piece that falls this many rows between taps is too quick to build with.
HURRIED_FALL    equ 2

; Notes the field as it will be once any falling piece has dropped, and the pieces that can come next.
start_planning:
        ld (iy + IS_STEERING), 0
        set_thought start_survey
        ld a, (ix + QUEUE)
        ld (iy + CHOICES), a
        ld a, (ix + HELD)
        or a
        jr nz, _has_held
        ld a, (ix + QUEUE + 1)
_has_held:
        ld (iy + CHOICES + 1), a
        ld l, MASKS
        call in_player
        ld d, iyh
        ld e, FORESEEN
        ld bc, FORESEEN_SIZE
        ldir
        bit 0, (ix + HAS_LANDED)
        ret nz
        call current_shape
        call spread
        ld a, (ix + SHADOW_Y)
        call box_mask
        call in_mind
        jp add_box_rows

; A step.
start_survey:
        ld l, HEIGHTS
        call in_mind
        ld bc, MIND_COLUMNS
        ld a, WALL_HEIGHT
        call fill
        ld l, HEIGHTS + WALL_WIDTH
        ld c, WIDTH
        xor a
        call fill
        ld l, COLUMN_COSTS
        ld c, MIND_COLUMNS
        call fill
        ld l, ROW_COUNTS - FLOOR_ROWS
        ld c, FLOOR_ROWS + TOP_ROW + 1
        call fill
        ld (iy + STACK_HEIGHT), a
        ld (iy + HOLE_ROOF), a
        ld (iy + NEXT_MASK), FORESEEN + 2 * FLOOR_ROWS
        set_thought survey_rows
        ret

; A step. It goes up the stack and passes over full rows. For now, COLUMN_COSTS gets the row that
; is over each column's highest hole.
survey_rows:
        rept SURVEY_ROWS - 1
        call survey_row
        ret z
        endm
; Z at the top of the stack.
survey_row:
        ld l, (iy + NEXT_MASK)
        call in_mind
        ld e, (hl)
        inc l
        ld d, (hl)
        inc l
        ld (iy + NEXT_MASK), l
        ld a, d
        and e
        inc a
        jr z, _goes_on
        ld hl, -EMPTY_ROW
        add hl, de
        ld a, h
        or l
        jr nz, _has_squares
        set_thought choose_style
        ret
_has_squares:
        inc (iy + STACK_HEIGHT)
        ld c, (iy + STACK_HEIGHT)
        ex de, hl
        rept WALL_WIDTH
        add hl, hl
        endm
        ld d, iyh
        ld e, HEIGHTS + WALL_WIDTH
        ld b, 0                         ; the squares in this row
_column:
        add hl, hl
        jr nc, _next
        inc b
        ex de, hl
        ld a, (hl)
        ld (hl), c
        inc a
        cp c
        jr z, _is_noted
        ld (iy + HOLE_ROOF), c
        set 4, l                        ; from HEIGHTS to COLUMN_COSTS
        ld (hl), c
        res 4, l
_is_noted:
        ex de, hl
_next:  inc e
        ld a, e
        cp HEIGHTS + WALL_WIDTH + WIDTH
        jr nz, _column
        ld a, c
        add a, ROW_COUNTS
        ld e, a
        ld a, b
        ld (de), a
_goes_on:
        or 1
        ret

; A step. It takes the costs that suit the stack and the speed.
choose_style:
        load_word d, e, SPEED
        ld hl, 192                      ; a quarter of a row counts as a whole one
        ld b, (iy + PACE)
_frame: add hl, de
        djnz _frame
        ld (iy + TAP_FALL), h
        ld (iy + IS_BUILDING), b
        ld a, h
        cp HURRIED_FALL
        ld hl, hurried_style
        jr nc, _is_chosen
        ld hl, tidy_style
        ld a, (iy + HOLE_ROOF)
        or a
        jr nz, _is_chosen
        ld a, (iy + STACK_HEIGHT)
        cp (iy + BUILDS_BELOW)
        jr nc, _is_chosen
        inc (iy + IS_BUILDING)
        ld hl, building_style
_is_chosen:
        ld d, iyh
        ld e, STYLE_START
        ld c, STYLE_SIZE
        ldir

        ; The columns to keep open are those over the highest holes, or else the one for a tetris.
        ld c, (iy + BLOCKING_COST)
        ld h, d
        ld l, COLUMN_COSTS + WALL_WIDTH
        ld a, (iy + HOLE_ROOF)
        or a
        jr z, _has_no_holes
        ld b, WIDTH
_column:
        cp (hl)
        ld (hl), 0
        jr nz, _next
        ld (hl), c
_next:  inc l
        djnz _column
_has_no_holes:
        bit 0, (iy + IS_BUILDING)
        jp z, start_search
        ld (iy + COLUMN_COSTS + WALL_WIDTH + WIDTH - 1), c
        jp start_search
