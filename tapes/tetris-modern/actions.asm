; Turns a player's keys into actions, with their auto-repeat.

BOTH_WAYS       equ (1 << GO_LEFT) | (1 << GO_RIGHT)
BOTH_TURNS      equ (1 << TURN_LEFT) | (1 << TURN_RIGHT)
ALL_ACTIONS     equ (1 << ACTIONS) - 1
; These wait for the next piece if they are pressed while there is none. So does a move, if its
; key stays down.
KEPT_ACTIONS    equ BOTH_TURNS | (1 << HOLD)

FIRST_REPEAT    equ 8                   ; frames
NEXT_REPEAT     equ 2

; A = the actions whose keys are down.
actions_down:
        ld a, (ix + STRENGTH)
        or a
        jp nz, opponent_actions
        load_word d, e, KEY_TABLE
        ld bc, ACTIONS * 256
_key:   ld a, (de)
        call half_row_of
        ld hl, matrix
        call add_a_to_hl
        ld a, (de)
        and (hl)
        add a, 255                      ; carry, if it is down
        rr c
        inc de
        djnz _key
        srl c
        ld a, (de)
        call stick_actions
        or c
        ld c, a
        dec de
        ld a, (de)
        cp NO_KEY
        ld a, c
        ret nz
        cpl
        and BOTH_TURNS
        ld a, c
        ret nz
        set HOLD, a
        ret

; The action for each key of a Sinclair joystick's half-row, from bit 0 up.
sinclair_2_actions:
        db 1 << GO_LEFT, 1 << GO_RIGHT, 1 << SOFT_DROP, 1 << TURN_RIGHT, 1 << HARD_DROP
sinclair_1_actions:
        db 1 << HARD_DROP, 1 << TURN_RIGHT, 1 << SOFT_DROP, 1 << GO_RIGHT, 1 << GO_LEFT

; A = the actions of joystick A. Keeps C and DE.
stick_actions:
        sub NO_STICK
        ret z
        cp SINCLAIR_2 - NO_STICK
        ld a, (kempston)
        ret c
        ld a, (matrix + SINCLAIR_2 / HALF_ROW)
        ld hl, sinclair_2_actions
        jr z, _is_known
        ld a, (matrix + SINCLAIR_1 / HALF_ROW)
        ld hl, sinclair_1_actions
_is_known:
        ld b, a
        xor a
_key:   srl b
        jr c, _is_down
        ret z
        jr _next
_is_down:
        or (hl)
_next:  inc hl
        jr _key

; To be called every frame, piece or no piece, so that a held direction is ready for the next one.
follow_keys:
        call actions_down
        ld c, a
        ld a, (ix + KEYS)
        ld (ix + KEYS), c
        cpl
        and c
        ld b, a                         ; newly down
        ld a, c
        and BOTH_WAYS
        or KEPT_ACTIONS
        and (ix + PRESSED)
        or b
        ld (ix + PRESSED), a

        ; The newer direction wins, and the older takes over again when that is let go.
        ld a, b
        call direction_of
        jr nz, _start
        ld a, (ix + DIRECTION)
        dec a
        ld a, 1 << GO_RIGHT
        jr z, _is_still_down
        ld a, 1 << GO_LEFT
_is_still_down:
        and c
        jr z, _change
        ld a, (ix + DIRECTION)
        or a
        jr z, _change
        ld a, (ix + REPEAT_WAIT)
        or a
        ret z
        dec (ix + REPEAT_WAIT)
        ret
_change:
        ld a, c
        call direction_of
_start: ld (ix + DIRECTION), a
        ld (ix + REPEAT_WAIT), FIRST_REPEAT
        ret

; Turns actions in A into -1, 0 or 1, with Z for 0.
direction_of:
        and BOTH_WAYS
        bit GO_LEFT, a
        jr z, _done
        ld a, -1
_done:  or a
        ret

; A = the way to move in this frame, with Z if there is none.
wanted_move:
        ld a, (ix + PRESSED)
        call direction_of
        ret nz
        cp (ix + REPEAT_WAIT)
        jr nz, _wait
        ld (ix + REPEAT_WAIT), NEXT_REPEAT
        or (ix + DIRECTION)
        ret
_wait:  xor a
        ret
