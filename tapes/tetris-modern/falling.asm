; A piece, from when it appears until it lands.

SPAWN_X         equ 6
SOFT_SPEED      equ 128
LOCK_DELAY      equ 25                  ; frames
MOST_RESTARTS   equ 15

; A state: the next piece appears once TIMER has run out.
entering:
        dec (ix + TIMER)
        ret nz
        ld (ix + HAS_HELD), 0
spawn_next:
        call take_next
        push af
        call draw_queue
        pop af
; Piece A appears, unless there is no room.
spawn:
        ld (ix + PIECE), a
        call note_busy_frame
        ld bc, SPAWN_X * 256
        ld d, SPAWN_ROW
        call try_place
        jp nz, lose
        ld hl, falling
        store_word STATE, h, l
        ld (ix + HAS_TURNED), 0
        ; It enters the well in the next frame, however slow the level is.
        ld (ix + FALLEN), 255
        call note_lowest
        call find_shadow
        jp update_piece

hold_piece:
        ld (ix + HAS_HELD), 1
        ld hl, hold_sound
        call player_sound
        call erase_piece
        ld a, (ix + HELD)
        push af
        ld a, (ix + PIECE)
        ld (ix + HELD), a
        call draw_held
        pop af
        or a
        jr z, spawn_next
        jr spawn

; A state.
falling:
        call steer
        ld (ix + PRESSED), 0
        ret

steer:
        bit HOLD, (ix + PRESSED)
        jr z, _keep
        bit 0, (ix + HAS_HELD)
        jr z, hold_piece
_keep:  xor a
        ld (has_moved), a
        call turn_piece
        call move_piece
        ld a, (has_moved)
        or a
        call nz, find_shadow
        bit HARD_DROP, (ix + PRESSED)
        jr nz, drop_hard
        call fall
        call update_piece
        ld a, (ix + BOX_Y)
        cp (ix + SHADOW_Y)
        ret nz
        inc (ix + RESTED)
        ld a, (ix + RESTED)
        cp LOCK_DELAY
        ret c
        jp land

drop_hard:
        ld a, MASK_ROWS
        call lower
        ld e, 2
        call nz, score_drop
        call update_piece
        jp land

fall:
        load_word h, l, SPEED
        bit SOFT_DROP, (ix + KEYS)
        jr z, _speed_known
        ld a, l
        and -SOFT_SPEED
        or h
        jr nz, _soft_speed_known
        ld l, SOFT_SPEED
_soft_speed_known:
        bit SOFT_DROP, (ix + PRESSED)
        jr z, _speed_known
        ld (ix + FALLEN), 256 - SOFT_SPEED
_speed_known:
        ld e, (ix + FALLEN)
        ld d, 0
        add hl, de
        ld (ix + FALLEN), l
        ld a, h
        call lower
        ret z
        bit SOFT_DROP, (ix + KEYS)
        ret z
        ld e, 1
        jp score_drop

; By up to A rows. A = how many, with Z for none.
lower:
        ld b, a
        ld a, (ix + BOX_Y)
        sub (ix + SHADOW_Y)
        cp b
        jr nc, _has_room
        ld b, a
_has_room:
        ld a, b
        or a
        ret z
        ld (ix + HAS_TURNED), 0
        ld a, (ix + BOX_Y)
        sub b
        ld (ix + BOX_Y), a
        cp (ix + LOWEST_Y)
        call c, note_lowest
        ld a, b
        or a
        ret

; A piece that is lower than it has been gets all its time on the ground again. Keeps B.
note_lowest:
        ld a, (ix + BOX_Y)
        ld (ix + LOWEST_Y), a
        ld (ix + RESTED), 0
        ld (ix + RESTARTS), MOST_RESTARTS
        ret

move_piece:
        call wanted_move
        ret z
        add a, (ix + BOX_X)
        ld b, a
        ld c, (ix + TURN)
        ld d, (ix + BOX_Y)
        call try_place
        ret nz
        ld (ix + HAS_TURNED), 0
        ld hl, move_sound
; With its sound at HL.
note_move:
        call player_sound
        ld a, 1
        ld (has_moved), a
        xor a
        cp (ix + RESTED)
        ret z
        cp (ix + RESTARTS)
        ret z
        dec (ix + RESTARTS)
        ld (ix + RESTED), a
        ret

turn_piece:
        ld a, (ix + PRESSED)
        and BOTH_TURNS
        ret pe                          ; neither, or both
        bit TURN_RIGHT, a
        ld a, (ix + TURN)
        jr z, _left
        ld c, a
        inc c
        res 2, c
        ld e, 0
        jr _try_all
_left:  dec a
        and 3
        ld c, a
        ld e, -1
; C is the new turn, and E has all its bits set if the offsets are to be negated.
_try_all:
        call twists_from
        ld b, TWIST_TRIES
_try:   push bc
        push de
        ld a, (hl)
        xor e
        sub e
        add a, (ix + BOX_X)
        ld b, a
        inc hl
        ld a, (hl)
        xor e
        sub e
        add a, (ix + BOX_Y)
        ld d, a
        inc hl
        push hl
        call try_place
        pop hl
        pop de
        pop bc
        jr z, _has_turned
        djnz _try
        ret
_has_turned:
        ld (ix + HAS_TURNED), 1
        ld hl, turn_sound
        jr note_move

has_moved:      db 0
