; The computer as a player. It only presses keys, and knows no more than the screen shows.
;
; While one piece waits over its place, the computer plans the next, a few steps in each frame. So it
; can steer that from its first frame, which it must once pieces fall at once.

EASY            equ 1
MEDIUM          equ 2
HARD            equ 3

; Each row is a mind's members from REACTION to BLUR.
strengths:
        db 20, 10, 70, 1 << SOFT_DROP, 1, 0, 31
        db 10, 6, 50, 1 << HARD_DROP, 1, 7, 7
        db 0, 3, 0, 1 << HARD_DROP, 2, 12, 0

strength_texts: db "easy  ", 0, "medium", 0, "hard  ", 0

; A piece that is not in its place after this many taps is left where it is.
MOST_TAPS       equ 12
; Steps of thought. Each piece that is redrawn in a frame takes the time of one.
STEPS_A_FRAME   equ 7
; A landing, an entry or a move of rows fills its own frame and the one that draws it.
BUSY_TIME       equ 2

busy_frames:    db 0
steps_left:     db 0

; Prints the name of strength A at DE.
print_strength:
        dec a
        ld hl, strength_texts
        jp print_choice

; Keeps the computer from thinking until there is time again. Keeps all but HL, with the flags.
note_busy_frame:
        ld hl, busy_frames
        ld (hl), BUSY_TIME
        ret

; Points IY at this player's mind.
use_mind:
        ld a, ixh
        add a, HIGH PLAYER_SIZE
        ld iyh, a
        ld iyl, 0
        ret

; HL = IY + L. Keeps BC and DE.
in_mind:
        ld a, iyh
        ld h, a
        ret

set_thought macro routine
        ld (iy + THOUGHT), LOW routine
        ld (iy + THOUGHT + 1), HIGH routine
        endm

; Makes this player the computer, at strength A.
start_opponent:
        ld (ix + STRENGTH), a
        ld b, a
        call use_mind
        ld hl, strengths - STRENGTH_SIZE
        ld de, STRENGTH_SIZE
_row:   add hl, de
        djnz _row
        ld d, iyh
        ld e, STRENGTH_START
        ld c, STRENGTH_SIZE
        ldir
        ld (ix + HAS_LANDED), 1
        jp start_planning

; To be called at the end of each frame of play.
let_computers_think:
        ld hl, busy_frames
        ld a, (hl)
        srl (hl)
        or a
        ret nz
        ld hl, think
        jp for_each_player

think:
        ld a, (ix + STRENGTH)
        or a
        ret z
        call use_mind
_step:  ld a, (iy + THOUGHT + 1)
        or a
        ret z
        ld hl, steps_left
        dec (hl)
        ret m
        ld h, a
        ld l, (iy + THOUGHT)
        call jump_to_hl
        jr _step

; A = the actions whose keys the computer has down in this frame.
opponent_actions:
        call use_mind
        inc (iy + AGE)
        jr nz, _has_aged
        dec (iy + AGE)
_has_aged:
        bit 0, (iy + IS_STEERING)
        jr nz, steer_to_plan
        ld a, (iy + THOUGHT + 1)
        or a
        jr nz, no_actions
        bit 0, (ix + HAS_LANDED)
        jr nz, _await_piece
        ld a, (iy + AGE)
        cp (iy + DWELL)
        jr c, no_actions
        ld a, (iy + DROP_ACTION)
        ret
_await_piece:
        ld de, falling
        call is_in_state
        jr nz, no_actions
        xor a
        ld (ix + HAS_LANDED), a
        ld (iy + AGE), a
        ld (iy + LAST_PLACE), -1
        ld (iy + IS_STEERING), 1
        ld (iy + TAPS_LEFT), MOST_TAPS
        ld a, (iy + REACTION)
        ld (iy + TAP_WAIT), a
; A = the next tap on the way to the planned place, if one is due.
steer_to_plan:
        bit 0, (ix + HAS_LANDED)
        jr nz, stop_steering
        call actions_for_plan
        jr z, stop_steering
        ld c, a
        dec (iy + TAP_WAIT)
        jp p, no_actions
        ld a, (iy + PACE)
        dec a
        ld (iy + TAP_WAIT), a
        ld (iy + PLAN_HOLDS), 0
        ld a, c
        bit HOLD, a
        ret nz
        ; A piece that the last tap did not move is stuck.
        ld a, (ix + BOX_X)
        add a, a
        add a, a
        add a, (ix + TURN)
        cp (iy + LAST_PLACE)
        ld (iy + LAST_PLACE), a
        jr z, stop_steering
        dec (iy + TAPS_LEFT)
        ld a, c
        ret nz
stop_steering:
        call start_planning
no_actions:
        xor a
        ret

; A = the actions that bring the piece nearer to the plan, with Z if it is there.
actions_for_plan:
        ld a, 1 << HOLD
        bit 0, (iy + PLAN_HOLDS)
        ret nz
        ld c, 0
        ld a, (iy + PLAN_TURN)
        sub (ix + TURN)
        and 3
        jr z, _move
        ld c, 1 << TURN_RIGHT
        cp 3
        jr nz, _move
        ld c, 1 << TURN_LEFT
_move:  ld a, (iy + PLAN_X)
        sub (ix + BOX_X)
        jr z, _done
        ld a, 1 << GO_RIGHT
        jr nc, _done
        ld a, 1 << GO_LEFT
_done:  or c
        ret
