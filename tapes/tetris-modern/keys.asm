; The keyboard and the joystick, as each player's actions.

; Bits. The first five are a Kempston joystick's right, left, down, up and fire.
GO_RIGHT        equ 0
GO_LEFT         equ 1
SOFT_DROP       equ 2
TURN_RIGHT      equ 3
HARD_DROP       equ 4
TURN_LEFT       equ 5
HOLD            equ 6
ACTIONS         equ 7
STICK_BITS      equ 0x1F
BOTH_WAYS       equ (1 << GO_LEFT) | (1 << GO_RIGHT)
BOTH_TURNS      equ (1 << TURN_LEFT) | (1 << TURN_RIGHT)
; These wait for the next piece if they are pressed while there is none. So does a move, if its
; key stays down.
KEPT_ACTIONS    equ BOTH_TURNS | (1 << HOLD)

FIRST_REPEAT    equ 8                   ; frames
NEXT_REPEAT     equ 2

; A key is its half-row times 32, and its bit there.
KEY_BITS        equ 0x1F
key     macro name, half_row, place
name    equ half_row * 32 + (1 << place)
        endm

        key KEY_X, 0, 2
        key KEY_C, 0, 3
        key KEY_S, 1, 1
        key KEY_F, 1, 3
        key KEY_Q, 2, 0
        key KEY_W, 2, 1
        key KEY_E, 2, 2
        key KEY_1, 3, 0
        key KEY_2, 3, 1
        key KEY_0, 4, 0
        key KEY_7, 4, 3
        key KEY_P, 5, 0
        key KEY_O, 5, 1
        key KEY_I, 5, 2
        key KEY_U, 5, 3
        key KEY_Y, 5, 4
        key KEY_ENTER, 6, 0
        key KEY_L, 6, 1
        key KEY_K, 6, 2
        key KEY_SPACE, 7, 0
        key KEY_M, 7, 2
NO_KEY  equ 0

; Keys that join half-rows and columns in a ring make each other's ghosts. Twelve is the most that
; need make no ring, so two players hold by pressing both turns.
solo_keys:      db KEY_P, KEY_O, KEY_L, KEY_S, KEY_SPACE, KEY_Q, KEY_X
left_keys:      db KEY_E, KEY_Q, KEY_W, KEY_F, KEY_2, KEY_C, NO_KEY
right_keys:     db KEY_I, KEY_Y, KEY_U, KEY_K, KEY_7, KEY_M, NO_KEY

matrix:         ds 8
stick:          db 0
; A key that is down by itself cannot be a ghost. Any other is ignored by the menus.
lone_key:       db 0
new_lone_key:   db 0

read_keys:
        ; With no interface the port reads 255, as long as the beam is in the border.
        xor a
        in a, (KEMPSTON_PORT)
        cp STICK_BITS + 1
        jr c, _has_stick
        xor a
_has_stick:
        ld (stick), a

        ld hl, matrix
        ld bc, 0xFE00 + ULA_PORT
        ld de, 0                        ; D is the half-row's part of a key, and E the lone key
_half_row:
        in a, (c)
        cpl
        and KEY_BITS
        ld (hl), a
        jr z, _next
        or d
        inc e
        dec e
        ld e, a
        jr z, _next
        ld e, KEY_BITS                  ; no single key is this
_next:  inc hl
        rlc b
        ld a, d
        add a, 32
        ld d, a
        jr nc, _half_row

        ld hl, lone_key
        ld a, e
        cp (hl)
        ld (hl), a
        jr nz, _is_new
        xor a
_is_new:
        ld (new_lone_key), a
        ret

; A = the actions whose keys are down.
actions_down:
        load_word d, e, KEY_TABLE
        ld bc, ACTIONS * 256
_key:   ld a, (de)
        rlca
        rlca
        rlca
        and 7
        ld hl, matrix
        call add_a_to_hl
        ld a, (de)
        and (hl)
        add a, 255                      ; carry, if it is down
        rr c
        inc de
        djnz _key
        srl c
        ld a, (stick)
        and (ix + STICK_MASK)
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
