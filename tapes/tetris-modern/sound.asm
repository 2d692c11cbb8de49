; Beeper effects, played while there is nothing else to do.

; A byte for each frame, and then 0. A byte is half a cycle, in units of 16 T-states: 125 gives
; about 840 Hz. No effect cuts short one that comes after it here.
move_sound:     db 90, 0
turn_sound:     db 62, 0
hold_sound:     db 125, 83, 0
count_sound:    db 125, 125, 125, 125, 0
go_sound:       db 62, 62, 62, 62, 62, 62, 62, 62, 0
land_sound:     db 200, 250, 0
rise_sound:     db 250, 240, 250, 220, 250, 200, 0
clear_sound:    db 105, 105, 83, 83, 70, 70, 52, 52, 0
feat_sound:     db 105, 83, 70, 52, 83, 70, 52, 41, 70, 52, 41, 34, 34, 34, 0
level_sound:    db 70, 70, 70, 52, 52, 52, 41, 41, 41, 34, 34, 34, 25, 25, 25, 25, 0
win_sound:      db 105, 105, 105, 83, 83, 83, 70, 70, 70, 52, 52, 52, 70, 70, 70
                db 52, 52, 52, 52, 52, 52, 52, 52, 0
end_sound:      db 105, 105, 105, 105, 125, 125, 125, 125, 157, 157, 157, 157
                db 210, 210, 210, 210, 220, 230, 240, 250
silence:        db 0

next_note:      dw silence

; Starts the effect at HL, unless the player is the computer. Keeps BC.
player_sound:
        ld a, (ix + STRENGTH)
        or a
        ret nz
; Starts the effect at HL. Keeps BC.
start_sound:
        ld de, (next_note)
        ld a, (de)
        or a
        jr z, _start
        ; Only a later effect starts beyond where this one has got to.
        push hl
        sbc hl, de
        pop hl
        ret c
_start: ld (next_note), hl
        ret

; Only the next interrupt ends it.
play_sound:
        ld hl, (next_note)
        ld a, (hl)
        or a
        jr z, _rest
        ld c, a
        inc hl
        ld (next_note), hl
        xor a
_flip:  xor SPEAKER
        out (ULA_PORT), a
        ld b, c
_wait:  dec b
        jr nz, _wait
        jr _flip
_rest:  halt
        jr _rest
