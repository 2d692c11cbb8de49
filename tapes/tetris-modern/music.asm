; Plays the tune on a 128K's AY. Channel A has the bass, B the melody, and C chords off the beat.

QUAVER_TIME     equ 10                  ; frames
BAR_QUAVERS     equ 8

MUSIC_ON        equ 0
MUSIC_OFF       equ 1
NO_AY           equ 2
music_setting:  db NO_AY
; The scenes stop the tune for a pause, and at the end of a game.
is_tune_wanted: db 0

; The AY's first registers, in their order. In the mixer a 0 turns a sound on.
TONES_ONLY      equ %00111000
TONES_AND_HISS  equ %00011000           ; with noise on channel C
ay_registers:
bass_period:    dw 0
melody_period:  dw 0
chord_period:   dw 0
noise_period:   db 3
mixer:          db TONES_ONLY
bass_volume:    db 0
melody_volume:  db 0
chord_volume:   db 0
AY_REGISTERS    equ $ - ay_registers

; A note's volume in each frame. The melody's last one holds until the note is about to end.
bass_shape:     db 13, 13, 12, 12, 11, 11, 10, 10, 9, 9
bass_tail:      db 8, 8, 7, 7, 6, 5, 4, 0, 0, 0
chord_shape:    db 10, 10, 9, 9, 8, 7, 6, 5, 3, 0
MELODY_ATTACK   equ 14
MELODY_SUSTAIN  equ 11

; The AY's clock is 1,773,450 Hz, and a period is that over 16 times the pitch.
lowest_periods: dw 1695, 1600, 1510, 1425, 1345, 1270, 1198, 1131, 1068, 1008, 951, 898

tune_place:     dw tune
quaver_frame:   db 0
bar_quaver:     db 0
note_quavers:   db 0                    ; how many the melody's note has yet to start
chord:          db 0

; Only an AY gives back what is written to it. Two values are tried, since an empty bus may hold one.
find_ay:
        ld d, 0x55
        call ay_echoes
        ret nz
        ld d, 0xAA
        call ay_echoes
        ret nz
        ld a, MUSIC_ON
        ld (music_setting), a
        ret

; Z if its first register keeps D.
ay_echoes:
        ld bc, AY_SELECT_PORT
        xor a
        out (c), a
        ld b, HIGH AY_DATA_PORT
        out (c), d
        ld b, HIGH AY_SELECT_PORT
        in a, (c)
        cp d
        ret

restart_tune:
        ld hl, tune
        ld (tune_place), hl
        xor a
        ld (quaver_frame), a
        ld (bar_quaver), a
        ld (note_quavers), a
resume_tune:
        ld a, 1
        ld (is_tune_wanted), a
        ret

stop_tune:
        xor a
        ld (is_tune_wanted), a
        ret

toggle_music:
        ld hl, music_setting
        ld a, (hl)
        cp NO_AY
        ret z
        xor MUSIC_ON XOR MUSIC_OFF
        ld (hl), a
        ret

music_texts:    db "on  ", 0, "off ", 0, "none", 0

; Prints the setting at DE.
draw_music_setting:
        ld a, (music_setting)
        ld hl, music_texts
        jp print_choice

; To be called every frame.
play_music:
        ld a, (music_setting)
        cp NO_AY
        ret z
        ld hl, 0
        ld (bass_volume), hl
        ld hl, chord_volume
        ld (hl), 0
        cp MUSIC_OFF
        jr z, _send
        ld a, (is_tune_wanted)
        or a
        call nz, advance_tune
_send:  ld hl, ay_registers
        ld c, LOW AY_SELECT_PORT
        xor a
_register:
        ld b, HIGH AY_SELECT_PORT
        out (c), a
        ld b, HIGH AY_DATA_PORT + 1     ; OUTI takes one off
        outi
        inc a
        cp AY_REGISTERS
        jr nz, _register
        ret

; The volume of the melody's note.
melody_level:   db 0

advance_tune:
        ld a, (quaver_frame)
        or a
        call z, start_quaver
        call play_melody
        call play_accompaniment
        ld hl, quaver_frame
        inc (hl)
        ld a, (hl)
        sub QUAVER_TIME
        ret nz
        ld (hl), a
        ld hl, bar_quaver
        ld a, (hl)
        inc a
        and BAR_QUAVERS - 1
        ld (hl), a
        ret

; Reads the chord if a bar is starting, and the melody's next note if the last has ended.
start_quaver:
        ld hl, note_quavers
        dec (hl)
        ret p
        ld hl, (tune_place)
        ld a, (bar_quaver)
        or a
        jr nz, _note
        ld a, (hl)
        cp END_OF_TUNE
        jr nz, _chord
        ld hl, tune
_chord: ld a, (hl)
        ld (chord), a
        inc hl
_note:  ld a, (hl)
        rlca
        rlca
        rlca
        and 7
        ld (note_quavers), a
        ld a, (hl)
        inc hl
        ld (tune_place), hl
        and MELODY_BITS
        ld (melody_level), a
        ret z
        add a, MELODY_BASE
        call period_of
        ld (melody_period), hl
        ld a, MELODY_ATTACK
        ld (melody_level), a
        ret

; A note fades a little, and is cut a frame short so that a repeated one is heard as two.
play_melody:
        ld hl, melody_level
        ld a, (quaver_frame)
        ld b, a
        ld a, (note_quavers)
        or a
        jr nz, _sounds
        ld a, b
        cp QUAVER_TIME - 1
        ret z
_sounds:
        ld a, (hl)
        ld (melody_volume), a
        cp MELODY_SUSTAIN + 1
        ret c
        bit 0, b
        ret z
        dec (hl)
        ret

; The bass takes the root and the fifth in turn, on the beats. Between them channel C runs through
; the chord, a note every two frames, after a frame of hiss for a drum.
play_accompaniment:
        ld a, TONES_ONLY
        ld (mixer), a
        ld a, (chord)
        res MINOR_BIT, a
        ld c, a
        ld a, (bar_quaver)
        rrca
        jr c, _off_beat
        rrca
        ld a, c
        jr nc, _bass
        add a, FIFTH
_bass:  call period_of
        ld (bass_period), hl
        ld hl, bass_shape
        call volume_in_shape
        ld (bass_volume), a
        ret
_off_beat:
        ld hl, bass_tail
        call volume_in_shape
        ld (bass_volume), a
        ld hl, chord_shape
        call volume_in_shape
        ld (chord_volume), a
        ld a, (quaver_frame)
        or a
        jr nz, _tone
        ld hl, mixer
        ld (hl), TONES_AND_HISS
_tone:  srl a
        ld hl, chord
        bit MINOR_BIT, (hl)
        ld hl, major_steps
        jr z, _step
        ld hl, minor_steps
_step:  call add_a_to_hl
        ld a, (hl)
        add a, c
        add a, 2 * OCTAVE
        call period_of
        ld (chord_period), hl
        ret

major_steps:    db 4, FIFTH, OCTAVE, FIFTH, 4
minor_steps:    db 3, FIFTH, OCTAVE, FIFTH, 3

; A = this frame's volume in the shape at HL. Keeps C.
volume_in_shape:
        ld a, (quaver_frame)
        call add_a_to_hl
        ld a, (hl)
        ret

; HL = the period of pitch A, to the nearest.
period_of:
        ld b, 0
_octave:
        inc b
        sub OCTAVE
        jr nc, _octave
        add a, OCTAVE
        ld hl, lowest_periods
        call word_in_table
        add hl, hl
_halve: srl h
        rr l
        djnz _halve
        ret nc
        inc hl
        ret
